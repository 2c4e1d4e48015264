package cmd

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/settings"
)

// outputFlags name a file to write. Every other flag that takes a FILE names one to read.
var outputFlags = []string{"output", "report"}

// overwriteGuard refuses, before any work, an output that would replace a file that the command reads, or another output.
type overwriteGuard struct {
	taken   files.Roles
	outputs []string
	outDir  string
}

// start takes in the files that the flags and the settings name, and checks the outputs against those.
func (g *overwriteGuard) start(command *cobra.Command, s *settings.Settings) error {
	flags := command.Flags()
	value := func(name string) string {
		if flag := flags.Lookup(name); flag != nil && flag.Value.String() != files.Stdin {
			return flag.Value.String()
		}
		return ""
	}
	dryRun := value("dry-run") == "true"
	if !dryRun {
		g.outDir = value("out-dir")
	}
	for _, name := range outputFlags {
		if path := value(name); path != "" && (!dryRun || name != "output") {
			g.outputs = append(g.outputs, path)
		}
	}
	if !g.writes() {
		return nil
	}
	for _, path := range s.Paths() {
		g.taken.Add(path, "the settings")
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		if kind, _ := pflag.UnquoteUsage(flag); kind == "FILE" && value(flag.Name) != "" && !slices.Contains(outputFlags, flag.Name) {
			g.taken.Add(value(flag.Name), "the file of --"+flag.Name)
		}
	})
	if flags.Lookup("store") != nil {
		store, _ := (&storeFlags{path: value("store")}).file() // with no data folder there is none to lose
		for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
			g.taken.Add(store+suffix, "the store")
			g.taken.Add(files.Resolve(store)+suffix, "the store")
		}
	}
	return g.check(g.outputs)
}

func (g *overwriteGuard) writes() bool { return len(g.outputs) > 0 || g.outDir != "" }

// checkInputs takes in the transcripts, and checks every output.
func (g *overwriteGuard) checkInputs(inputs []files.Input) error {
	const role = "an input"
	if !g.writes() {
		return nil
	}
	var mirrored []string
	for _, file := range inputs {
		switch {
		case file.Err != nil:
			continue
		case file.Path != files.Stdin:
			g.taken.Add(file.Path, role)
		default:
			if info, err := os.Stdin.Stat(); err == nil {
				g.taken.AddOpen(info, role)
			}
		}
		if g.outDir != "" {
			mirrored = append(mirrored, filepath.Join(g.outDir, file.Relative))
		}
	}
	for _, output := range g.outputs {
		if err := g.check([]string{output}); err != nil {
			return err
		}
		g.taken.Add(output, "another output")
	}
	return g.check(mirrored)
}

func (g *overwriteGuard) check(outputs []string) error {
	for _, output := range outputs {
		role := g.taken.Of(output)
		if archive.Owns(files.Resolve(output)) {
			role = "a part of an archive"
		}
		if role != "" {
			return fmt.Errorf("writing %s would overwrite %s; write somewhere else", output, role)
		}
	}
	return nil
}
