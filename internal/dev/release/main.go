// Release writes what ships beside the binary: man pages, shell completions and
// third-party notices. GoReleaser runs it from the repository's root.
//
//	go run ./internal/dev/release -version VERSION -date YYYY-MM-DD FOLDER
package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/cmd"
)

const manFolder = "man"

// files maps a slash-separated path to its content.
type files map[string][]byte

func main() {
	var e edition
	flag.StringVar(&e.version, "version", "(devel)", "the `VERSION` in the man pages' footer")
	flag.StringVar(&e.date, "date", time.Now().Format(time.DateOnly), "the `DATE` in the man pages' footer")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: go run ./internal/dev/release [-version VERSION] [-date DATE] FOLDER")
		os.Exit(2)
	}
	if err := write(flag.Arg(0), e); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func write(folder string, e edition) error {
	all, err := completions(cmd.Root())
	if err != nil {
		return err
	}
	if all["THIRD_PARTY_NOTICES.txt"], err = notices("."); err != nil {
		return err
	}
	for name, page := range manPages(cmd.Root(), e) {
		if all[path.Join(manFolder, name+".1.gz")], err = compress(page); err != nil {
			return err
		}
	}

	// A page from an earlier run may be for a command that is gone.
	if err := os.RemoveAll(filepath.Join(folder, manFolder)); err != nil {
		return err
	}
	for name, content := range all {
		file := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

func completions(root *cobra.Command) (files, error) {
	var bash, zsh, fish, powerShell bytes.Buffer
	err := errors.Join(
		root.GenBashCompletionV2(&bash, true),
		root.GenZshCompletion(&zsh),
		root.GenFishCompletion(&fish, true),
		root.GenPowerShellCompletionWithDesc(&powerShell),
	)
	return files{
		"completions/winnow.bash": bash.Bytes(),
		"completions/_winnow":     zsh.Bytes(),
		"completions/winnow.fish": fish.Bytes(),
		"completions/winnow.ps1":  powerShell.Bytes(),
	}, err
}

func compress(text string) ([]byte, error) {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, err := w.Write([]byte(text))
	err = errors.Join(err, w.Close())
	return compressed.Bytes(), err
}
