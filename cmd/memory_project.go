package cmd

import (
	"io"
	"os"

	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/memory"
)

// loggedProject names the project in which a client's log was started, or is "". The agent may have changed folders since.
func loggedProject(input files.Input) string {
	info, err := os.Stat(input.Path)
	if input.Path == files.Stdin || err != nil || !info.Mode().IsRegular() { // a pipe can be read only once
		return ""
	}
	file, err := os.Open(input.Path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var reader format.OverviewReader
	log := io.NewSectionReader(file, 0, info.Size())
	return memory.ProjectOf(format.ReadOverview(format.OfLog(log), &reader, log).Folder)
}
