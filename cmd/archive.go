package cmd

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/files"
)

// archiveFlag is --archive.
type archiveFlag struct{ folder string }

func (f *archiveFlag) define(command *cobra.Command, usage string) {
	command.Flags().StringVar(&f.folder, "archive", "", usage)
	_ = command.MarkFlagDirname("archive") // the flag exists
}

// named returns the archive that the flag names, or nil.
func (f *archiveFlag) named() (compact.Archive, error) {
	if f.folder == "" {
		return nil, nil
	}
	return archiveIn(f.folder)
}

// orDefault returns the archive that the flag names, or else the one in the user's data folder.
func (f *archiveFlag) orDefault() (compact.Archive, error) {
	if f.folder != "" {
		return f.named()
	}
	data, err := files.DataFolder()
	if err != nil {
		return nil, fmt.Errorf("%w; name an archive with --archive DIR", err)
	}
	return archiveIn(filepath.Join(data, "archive"))
}

// forCompacting returns the archive to save to, if any. Replacing a file always needs one.
func (f *archiveFlag) forCompacting(inPlace, dryRun bool) (compact.Archive, error) {
	if f.folder == "" && !inPlace {
		return nil, nil
	}
	archive, err := f.orDefault()
	if dryRun {
		archive = dryRunArchive{archive}
	}
	return archive, err
}

// dryRunArchive saves nothing, but has placeholders hold the paths, and so the sizes, of a real run.
type dryRunArchive struct{ compact.Archive }

func (dryRunArchive) Put(string, func(io.Writer) error) error { return nil }

func archiveIn(folder string) (compact.Archive, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	if strings.ContainsAny(folder, "\r\n") || !utf8.ValidString(folder) {
		return nil, fmt.Errorf("the archive's path, %q, cannot stand in a placeholder; name another with --archive DIR", folder)
	}
	if files.IsFile(folder) {
		return nil, fmt.Errorf("--archive takes a folder, and %s is a file", folder)
	}
	cleanUpOnInterrupt()
	return compact.ArchiveIn(folder), nil
}
