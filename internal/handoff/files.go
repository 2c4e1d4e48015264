package handoff

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
)

// fileLog holds the order in which paths were last used, and which of them are gone.
type fileLog struct {
	used    map[string]int
	deleted map[string]bool
	byBase  map[string][]string // the latest few paths with each base name
	clock   int
}

// find returns the path under which a file is known, or "". A relative path and an absolute one that ends in it are one file.
func (l *fileLog) find(name string) string {
	if l.used[name] > 0 {
		return name
	}
	for _, other := range slices.Backward(l.byBase[path.Base(name)]) {
		if l.used[other] > 0 && (isRelativeFormOf(name, other) || isRelativeFormOf(other, name)) {
			return other
		}
	}
	return ""
}

// use notes a path, in the longer of its two forms.
func (l *fileLog) use(name string, deleted bool) {
	const mostWithSameBase = 16
	if l.used == nil {
		l.used, l.deleted, l.byBase = map[string]int{}, map[string]bool{}, map[string][]string{}
	}
	name = strings.TrimPrefix(name, "./")
	if known := l.find(name); len(known) >= len(name) {
		name = known
	} else {
		delete(l.used, known)
		l.byBase[path.Base(name)] = last(append(l.byBase[path.Base(name)], name), mostWithSameBase)
	}
	l.clock++
	l.used[name], l.deleted[name] = l.clock, deleted
}

// isRelativeFormOf reports whether short is the relative form of an absolute path.
func isRelativeFormOf(short, long string) bool {
	return short != "" && path.IsAbs(long) && strings.HasSuffix(long, "/"+short)
}

// markDeleted marks the files that a removal took. A relative path starts in the working folder, if that is known.
func (h *Handoff) markDeleted(removed string) {
	for _, log := range []*fileLog{&h.changed, &h.read} {
		if path.IsAbs(removed) || h.Place.Folder == "" {
			log.markDeleted(removed, !strings.HasPrefix(removed, "*"))
		} else {
			log.markDeleted(removed, false)
			log.markDeleted(path.Join(h.Place.Folder, removed), false)
		}
	}
}

// markDeleted marks the files in a folder, or those that a pattern matches. Anywhere lets it match in the middle of an absolute path.
func (l *fileLog) markDeleted(removed string, anywhere bool) {
	const mostSearched = 2000 // paths; beyond that the work would not stay linear
	if len(l.used) > mostSearched {
		return
	}
	removed = strings.TrimSuffix(strings.TrimPrefix(removed, "./"), "/")
	depth := strings.Count(removed, "/") + 1
	for name := range l.used {
		parts := strings.Split(name, "/")
		for start := 0; start+depth <= len(parts) && (start == 0 || anywhere && path.IsAbs(name)); start++ {
			if matches, _ := path.Match(removed, strings.Join(parts[start:start+depth], "/")); matches { // a bad pattern matches nothing
				l.deleted[name] = true
			}
		}
	}
}

func (l *fileLog) paths() []string {
	return slices.SortedFunc(maps.Keys(l.used), func(a, b string) int { return l.used[a] - l.used[b] })
}

// noteFiles notes the files that a call reads or changes, unless it failed. It reports whether the call names any.
func (h *Handoff) noteFiles(tool string, arguments jsonspan.Value, failed bool) bool {
	files, command := agent.Files(tool, arguments), agent.Command(arguments)
	for _, file := range files {
		if !failed || file.Action != agent.Read && command != "" && !agent.IsPatch(command) { // a script can change a file and fail later
			h.useFile(file)
		}
	}
	return len(files) > 0
}

func (h *Handoff) useFile(file agent.Access) {
	name := oneLine(file.Path, longestResult)
	switch file.Action {
	case agent.Read:
		h.read.use(name, false)
		if h.readAt == nil {
			h.readAt = map[string]int{}
		}
		h.readAt[path.Base(name)] = h.Through
	case agent.Delete:
		if path.Ext(name) == "" { // it may be a folder
			h.markDeleted(name)
		}
		h.changed.use(name, true)
	default:
		h.changed.use(name, false)
	}
}

// listFiles sets Changed and Read. A file that was changed is not listed as read too.
func (h *Handoff) listFiles() {
	h.Changed.Paths = h.changed.paths()
	h.Changed.Deleted = slices.DeleteFunc(slices.Sorted(slices.Values(h.Changed.Paths)), func(name string) bool { return !h.changed.deleted[name] })
	h.Read.Paths = slices.DeleteFunc(h.read.paths(), func(name string) bool {
		return h.read.deleted[name] || h.changed.find(name) != ""
	})
}
