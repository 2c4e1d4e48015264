package memory

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/texts"
)

const (
	// markdownMark opens each exported file, and tells it from the agent's own files.
	markdownMark   = "<!-- winnow memory export, version 1. The next export replaces this file. -->\n"
	markdownPrefix = "winnow-"
	// The memory tool cuts a view at 16,000 characters, with a number before each line.
	viewLimit, lineNumberWidth = 16_000, 8
	longestLine, longestName   = 4000, 60
)

// WriteMarkdown writes records into dir, the folder that Anthropic's memory tool
// maps to /memories, and returns the files' paths. Each scope gets its own files,
// each short enough to be viewed whole. The files of an earlier export are
// replaced or removed, so that deleted records go too; no other file is touched.
func WriteMarkdown(dir string, records []Record) ([]string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	earlier, err := exportedFiles(dir)
	if err != nil {
		return nil, err
	}
	byScope := map[Scope][]Record{}
	for _, r := range records {
		byScope[r.Scope] = append(byScope[r.Scope], r)
	}
	var paths []string
	numbers := map[string]int{}
	for _, scope := range slices.SortedFunc(maps.Keys(byScope), func(a, b Scope) int {
		return cmp.Or(cmp.Compare(a.Project, b.Project), cmp.Compare(a.User, b.User))
	}) {
		stem := fileStem(scope)
		for _, page := range markdownPages(scope, byScope[scope]) {
			var path string
			for free := false; !free; {
				numbers[stem]++
				path = filepath.Join(dir, fmt.Sprintf("%s.%d.md", stem, numbers[stem]))
				_, err := os.Lstat(path)
				free = err != nil || earlier[path]
			}
			if err := files.Write(path, files.WriteOptions{Deny: 0o077}, func(w io.Writer) error {
				_, err := io.WriteString(w, page)
				return err
			}); err != nil {
				return paths, err
			}
			delete(earlier, path)
			paths = append(paths, path)
		}
	}
	for path := range earlier {
		err = errors.Join(err, os.Remove(path))
	}
	return paths, err
}

// exportedFiles finds the files of earlier exports, and what one that was killed left unfinished.
func exportedFiles(dir string) (map[string]bool, error) {
	entries, err := os.ReadDir(dir)
	paths := map[string]bool{}
	for _, entry := range entries {
		name := entry.Name()
		if entry.Type().IsRegular() && (strings.HasPrefix(name, markdownPrefix) && strings.HasSuffix(name, ".md") || files.Unfinished(name)) {
			path := filepath.Join(dir, name)
			data, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			if strings.HasPrefix(string(data), markdownMark) {
				paths[path] = true
			}
		}
	}
	return paths, err
}

// fileStem keeps only letters and digits, and of a long path its end.
func fileStem(scope Scope) string {
	name := strings.Join(strings.FieldsFunc(strings.ToLower(scope.Project+" "+scope.User), func(r rune) bool { return !texts.InWord(r) }), "-")
	return markdownPrefix + cmp.Or(strings.ToValidUTF8(name[max(0, len(name)-longestName):], ""), "general")
}

func markdownPages(scope Scope, records []Record) []string {
	heading := markdownMark + "# Notes from earlier sessions\n"
	if scope.Project != "" {
		heading += fmt.Sprintf("\nProject: %.200q\n", scope.Project)
	}
	if scope.User != "" {
		heading += fmt.Sprintf("\nUser: %.200q\n", scope.User)
	}
	pages := []string{heading}
	room := viewLimit - viewSize(heading)
	add := func(text string, keepTogether int) {
		if last := pages[len(pages)-1]; keepTogether > room && last != heading || viewSize(text) > room {
			pages, room = append(pages, heading), viewLimit-viewSize(heading)
		}
		pages[len(pages)-1] += text
		room -= viewSize(text)
	}
	for _, r := range records {
		lines := markdownLines(r)
		add(lines[0], viewSize(strings.Join(lines, "")))
		for _, line := range lines[1:] {
			add(line, 0)
		}
	}
	return pages
}

// markdownLines gives a heading, and the text as a quotation so that it cannot forge one.
func markdownLines(r Record) []string {
	title := fmt.Sprintf("\n## %s %s %d", r.Date.Format(time.DateOnly), r.Kind, r.ID)
	if r.Source != "" {
		title += fmt.Sprintf(", from %.300q", r.Source)
	}
	lines := []string{title + "\n\n"}
	for line := range strings.SplitSeq(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(r.Text), "\n") {
		for piece := range slices.Chunk([]rune(cmp.Or(line, " ")), longestLine) {
			lines = append(lines, "> "+string(piece)+"\n")
		}
	}
	return lines
}

func viewSize(text string) int {
	return utf8.RuneCountInString(text) + lineNumberWidth*strings.Count(text, "\n")
}
