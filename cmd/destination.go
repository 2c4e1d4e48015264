package cmd

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/settings"
)

// destination is the flags that say where a command writes.
type destination struct{ files.Destination }

// outputs is the flags that a command has for where it writes.
type outputs int

const (
	oneOutput   outputs = iota // -o
	oneInPlace                 // -o and -w
	manyOutputs                // -o, --out-dir and -w
)

func (d *destination) define(command *cobra.Command, n outputs) {
	flagGroup(command, "Writing", func(flags *pflag.FlagSet) {
		flags.StringVarP(&d.Output, "output", "o", "", "write to `FILE`, not standard output; .gz and .zst are compressed")
		settings.CommandLineOnly(command, "output")
		switch n {
		case oneOutput:
		case oneInPlace:
			flags.BoolVarP(&d.InPlace, "write", "w", false, "replace the file")
			settings.CommandLineOnly(command, "write")
		case manyOutputs:
			flags.StringVar(&d.OutDir, "out-dir", "", "write each file under `DIR`, in the folders that it was found in")
			flags.BoolVarP(&d.InPlace, "write", "w", false, "replace each file, and archive what winnow restore needs to undo that")
			settings.CommandLineOnly(command, "out-dir", "write")
		}
	})
}

// check refuses, before any work, files that cannot all be written safely.
func (d *destination) check(inputs []files.Input) error {
	cleanUpOnInterrupt()
	return d.Check(inputs)
}
