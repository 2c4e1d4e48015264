package cmd

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/settings"
)

// outputFlags name a file to write. Every other flag that takes a FILE names one to read.
var outputFlags = []string{"output", "report"}

// guardFlags protects the files that the flags and the settings name, and checks the outputs against those.
func guardFlags(g *files.Guard, command *cobra.Command, s *settings.Settings) error {
	g.IsArchived = archive.Owns
	flags := command.Flags()
	value := func(name string) string {
		if flag := flags.Lookup(name); flag != nil && flag.Value.String() != files.Stdin {
			return flag.Value.String()
		}
		return ""
	}
	dryRun := value("dry-run") == "true"
	if !dryRun {
		g.OutDir = value("out-dir")
	}
	for _, name := range outputFlags {
		if path := value(name); path != "" && (!dryRun || name != "output") {
			g.Outputs = append(g.Outputs, path)
		}
	}
	for _, path := range s.Paths() {
		g.Protect(path, "the settings")
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		if kind, _ := pflag.UnquoteUsage(flag); kind == "FILE" && value(flag.Name) != "" && !slices.Contains(outputFlags, flag.Name) {
			g.Protect(value(flag.Name), "the file of --"+flag.Name)
		}
	})
	if flags.Lookup("store") != nil {
		store, _ := (&storeFlags{path: value("store")}).file() // with no data folder there is none to lose
		for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
			g.Protect(store+suffix, "the store")
			g.Protect(files.Resolve(store)+suffix, "the store")
		}
	}
	return g.Check(g.Outputs...)
}
