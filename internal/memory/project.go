package memory

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/transcript"
)

// WorkingProject names the project that winnow runs in, or is "".
func WorkingProject() string {
	folder, _ := os.Getwd() // without one there is no project
	return ProjectOf(folder)
}

// ProjectOfSession names the project that a session was started in, or the working one if it records no folder.
// It returns a reader of the session from its start.
func ProjectOfSession(r io.Reader, options format.Options) (project string, again io.Reader, err error) {
	session, ok := r.(io.ReadSeeker)
	if ok {
		_, err = session.Seek(0, io.SeekCurrent)
	}
	if !ok || err != nil { // a pipe
		data, err := io.ReadAll(r)
		if err != nil {
			return "", nil, err
		}
		session = bytes.NewReader(data)
	}
	options.Count, options.Counter = transcript.Chars4, nil // the quickest, since no count is used
	file, err := format.Open(session, options)
	if err != nil {
		return "", nil, err
	}
	project = WorkingProject()
	if folder := cmp.Or(file.Transcripts[0].Project, file.Transcripts[0].Folder); folder != "" {
		project = ProjectOf(folder)
	}
	_, err = session.Seek(0, io.SeekStart)
	return project, session, err
}

// ProjectOf names the project that a working folder belongs to: its repository if that is on this machine, or else the folder.
// A worktree belongs to its repository. A home folder and the like give "". The folder may be another system's.
func ProjectOf(folder string) string {
	if root := repositoryOf(folder); root != "" {
		folder = root
	}
	names := strings.FieldsFunc(folder, func(r rune) bool { return r == '/' || r == '\\' })
	if len(names) > 0 && strings.HasSuffix(names[0], ":") { // a drive
		names = names[1:]
	}
	for i := 1; i < len(names); i++ {
		if names[i] == ".worktrees" || slices.Equal(names[i:min(i+2, len(names))], []string{".claude", "worktrees"}) {
			names = names[:i]
		}
	}
	switch {
	case len(names) == 0,
		len(names) == 1 && (names[0] == "root" || names[0] == "tmp"),
		len(names) <= 2 && (names[0] == "home" || names[0] == "Users"):
		return ""
	}
	return names[len(names)-1]
}

// repositoryOf returns the main working tree of the git repository around a folder, or "".
func repositoryOf(folder string) string {
	home, _ := os.UserHomeDir() // a repository of dotfiles does not make one project of everything
	// A path that opens with two separators is another machine's, and looking at it would use the network.
	if !filepath.IsAbs(folder) || len(folder) > 1 && os.IsPathSeparator(folder[0]) && os.IsPathSeparator(folder[1]) {
		return ""
	}
	for ; folder != home && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		marker := filepath.Join(folder, ".git")
		info, err := os.Stat(marker)
		if err != nil {
			continue
		}
		if info.Mode().IsRegular() {
			link, _ := os.ReadFile(marker) // if it cannot be read, the worktree's own name will do
			if main, _, found := strings.Cut(filepath.ToSlash(strings.TrimPrefix(string(link), "gitdir: ")), "/.git/worktrees/"); found {
				return main
			}
		}
		return folder
	}
	return ""
}
