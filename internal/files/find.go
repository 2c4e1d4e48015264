package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/winnow/winnow/internal/source"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// ErrBrokenLink is the Err of a link that was found under a transcript's name, and leads nowhere or in a circle.
var ErrBrokenLink = errors.New("the link leads to no file")

// NamedLikeTranscript reports whether a file's extension is one that histories are saved under, compressed or not.
func NamedLikeTranscript(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	if strings.HasPrefix(name, "._") || strings.HasPrefix(name, ".#") { // what macOS and Emacs put beside a file
		return false
	}
	name = source.WithoutCompressionSuffix(name)
	return slices.Contains([]string{".json", ".jsonl", ".ndjson", ".traj"}, filepath.Ext(name))
}

// Input is one input.
type Input struct {
	Path string
	// Relative is its path below the folder or glob that it was found by, and otherwise its base name.
	Relative string
	// SessionName is set for a client's log that was asked for by a name, such as @last, and is the name that will stay its own.
	SessionName string
	// Conversation is set where one of a file's conversations was named, as in runs.json#29.3.
	Conversation string
	// Found says that it came from a folder, a glob or a list of sessions, so that it need not be a transcript.
	Found bool
	Size  int64
	Err   error // why it cannot be read
}

// Expand lists the files that the inputs name, in order and each once. Folders are
// searched recursively, through links but never in circles, and without the files of an archive.
func Expand(named []Input, isArchived func(path string) bool) []Input {
	w := walker{isArchived: isArchived, seen: map[string]bool{}}
	for _, input := range named {
		path := input.Path
		_, err := os.Lstat(path)
		if err != nil {
			input.Path, input.Conversation = splitConversation(path)
		}
		switch {
		case path == Stdin:
			if w.firstVisit(Stdin) {
				w.files = append(w.files, Input{Path: Stdin, Relative: "stdin.json"})
			}
		case input.Conversation != "":
			w.visit(input, Resolve(input.Path)+"#"+input.Conversation)
		case err != nil && strings.ContainsAny(path, "*?[{"):
			w.glob(path)
		default:
			w.visit(input, Resolve(path))
		}
	}
	return w.files
}

// splitConversation parts FILE#NAME at the first # that has a file before it. Either part may hold a # of its own.
func splitConversation(path string) (file, conversation string) {
	for i := range len(path) - 1 {
		if path[i] != '#' {
			continue
		}
		if info, err := os.Stat(path[:i]); err == nil && !info.IsDir() {
			return path[:i], path[i+1:]
		}
	}
	return path, ""
}

type walker struct {
	isArchived func(path string) bool
	files      []Input
	seen       map[string]bool // by resolved path
}

func (w *walker) firstVisit(resolved string) bool {
	seen := w.seen[resolved]
	w.seen[resolved] = true
	return !seen
}

func (w *walker) glob(pattern string) {
	matches, err := doublestar.FilepathGlob(pattern, doublestar.WithNoFollow())
	if err == nil && len(matches) == 0 {
		err = errors.New("no file matches")
	}
	if err != nil {
		w.files = append(w.files, Input{Path: pattern, Err: err})
	}
	slices.Sort(matches)
	base, _ := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(pattern)))
	for _, match := range matches {
		relative, err := filepath.Rel(filepath.FromSlash(base), match)
		if err != nil || !filepath.IsLocal(relative) {
			relative = filepath.Base(match)
		}
		w.visit(Input{Path: match, Relative: relative, Found: true}, Resolve(match))
	}
}

func (w *walker) visit(file Input, resolved string) {
	info, err := os.Stat(file.Path)
	switch {
	case file.Found && (w.isArchived(file.Path) || Unfinished(file.Path)): // they hold copies of histories
	case file.Found && err != nil && !errors.Is(err, fs.ErrPermission):
		if NamedLikeTranscript(file.Path) {
			file.Err = ErrBrokenLink
			w.files = append(w.files, file)
		}
	case err != nil:
		file.Err = err
		w.files = append(w.files, file)
	case !w.firstVisit(resolved):
	case info.IsDir():
		w.folder(file, resolved)
	case info.Mode().IsRegular() || !file.Found: // reading a pipe that merely lies in a folder could block for good
		file.Size = info.Size()
		if file.Relative == "" {
			file.Relative = filepath.Base(file.Path)
		}
		w.files = append(w.files, file)
	}
}

func (w *walker) folder(folder Input, resolved string) {
	entries, err := os.ReadDir(folder.Path)
	if err != nil {
		folder.Err = err
		w.files = append(w.files, folder)
	}
	for _, entry := range entries {
		name := entry.Name()
		if name == ".git" || name == "node_modules" {
			continue
		}
		child := Input{Path: filepath.Join(folder.Path, name), Relative: filepath.Join(folder.Relative, name), Found: true}
		if entry.Type()&fs.ModeSymlink != 0 {
			w.visit(child, Resolve(child.Path))
		} else {
			w.visit(child, filepath.Join(resolved, name))
		}
	}
}
