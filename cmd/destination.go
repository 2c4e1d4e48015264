package cmd

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/source"
)

// destination is where a command writes the histories that it makes.
type destination struct {
	output, outDir string
	inPlace        bool

	inputs   map[string]fs.FileInfo // by path, as check found them
	replacer *files.Replacer
}

// outputs is the flags that a command has for where it writes.
type outputs int

const (
	oneOutput   outputs = iota // -o
	oneInPlace                 // -o and -w
	manyOutputs                // -o, --out-dir and -w
)

func (d *destination) define(command *cobra.Command, n outputs) {
	flagGroup(command, "Writing", func(flags *pflag.FlagSet) {
		flags.StringVarP(&d.output, "output", "o", "", "write to `FILE`, not standard output; .gz and .zst are compressed")
		commandLineOnly(command, "output")
		switch n {
		case oneOutput:
		case oneInPlace:
			flags.BoolVarP(&d.inPlace, "write", "w", false, "replace the file")
			commandLineOnly(command, "write")
		case manyOutputs:
			flags.StringVar(&d.outDir, "out-dir", "", "write each file under `DIR`, in the folders that it was found in")
			flags.BoolVarP(&d.inPlace, "write", "w", false, "replace each file, and archive what winnow restore needs to undo that")
			commandLineOnly(command, "out-dir", "write")
		}
	})
}

// check refuses, before any work, files that cannot all be written safely. Call it once, before write.
func (d *destination) check(inputs []files.Input) error {
	switch {
	case d.output != "" && d.outDir != "", d.inPlace && d.output+d.outDir != "":
		return errors.New("give only one of -o, --out-dir and -w")
	case d.outDir != "" && isFile(d.outDir):
		return fmt.Errorf("--out-dir takes a folder, and %s is a file", d.outDir)
	case isFolder(d.output):
		return fmt.Errorf("-o takes a file, and %s is a folder", d.output)
	case len(inputs) > 1 && d.outDir == "" && !d.inPlace:
		return fmt.Errorf("%d files cannot go to one output; use --out-dir DIR, or -w to replace them", len(inputs))
	}
	d.inputs = map[string]fs.FileInfo{}
	for _, file := range inputs {
		info, err := statInput(file)
		if d.inPlace && (file.Path == files.Stdin || err == nil && file.Err == nil && !info.Mode().IsRegular()) {
			return errors.New("-w replaces files, and cannot replace standard input or a pipe; use -o FILE")
		}
		if d.inPlace && d.inputs[file.Path] != nil {
			return fmt.Errorf("%s is named twice; -w takes the whole file, or one conversation of it", file.Path)
		}
		if err == nil && info.Mode().IsRegular() {
			d.inputs[file.Path] = info
		}
	}
	if d.inPlace {
		d.replacer = files.NewReplacer(d.inputs)
		return nil
	}
	return d.checkShared(inputs)
}

func statInput(file files.Input) (fs.FileInfo, error) {
	if file.Path == files.Stdin {
		return os.Stdin.Stat()
	}
	return os.Stat(file.Path)
}

func (d *destination) checkShared(inputs []files.Input) error {
	writers := map[string]string{}
	for _, file := range inputs {
		if file.Err != nil {
			continue
		}
		key := files.Resolve(d.path(file))
		if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
			key = strings.ToLower(key)
		}
		if other, taken := writers[key]; taken {
			return fmt.Errorf("%s and %s would both be written to %s; name a folder that holds them both", other, file.Path, d.path(file))
		}
		writers[key] = file.Path
	}
	return nil
}

// path is where a file's output goes, or "" for standard output.
func (d *destination) path(file files.Input) string {
	switch {
	case d.outDir != "":
		return filepath.Join(d.outDir, file.Relative)
	case d.output == "-":
		return ""
	}
	return d.output
}

// write has fill write a file's output, whole or not at all; with -w, use replace. Both may
// be called from the workers of each: standard output is used only where there is one file.
func (d *destination) write(file files.Input, stdout io.Writer, fill func(io.Writer) error) error {
	compression := source.CompressionNamed(d.path(file))
	return d.writeExactly(file, stdout, func(w io.Writer) error { return compression.Pack(w, fill) })
}

// writeExactly is write with no compression, whatever the output's name.
func (d *destination) writeExactly(file files.Input, stdout io.Writer, fill func(io.Writer) error) error {
	path := d.path(file)
	if path == "" {
		return fill(stdout)
	}
	if d.outDir != "" {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
	}
	var options files.WriteOptions
	if input := d.inputs[file.Path]; input != nil {
		for _, others := range []fs.FileMode{0o070, 0o007} {
			if input.Mode()&others&0o444 == 0 {
				options.Deny |= others
			}
		}
	}
	return writeFile(path, options, fill)
}

// replace is write for -w, and keeps the file's compression. Input is what each opened the file as, and may be closed.
func (d *destination) replace(input io.Reader, fill func(io.Writer) error) error {
	compression := source.Uncompressed
	if file, ok := input.(io.ReaderAt); ok {
		compression = source.CompressionAt(file)
	}
	return d.replaceExactly(input, func(w io.Writer) error { return compression.Pack(w, fill) })
}

// replaceExactly is replace with no compression.
func (d *destination) replaceExactly(input io.Reader, fill func(io.Writer) error) error {
	file, ok := input.(*os.File)
	if !ok {
		return errors.New("-w replaces only files")
	}
	cleanUpOnInterrupt()
	return d.replacer.Replace(file, fill)
}

// written is the file that holds a file's output, or "" for standard output.
func (d *destination) written(file files.Input) string {
	if d.inPlace {
		return file.Path
	}
	return d.path(file)
}
