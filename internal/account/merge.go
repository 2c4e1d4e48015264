package account

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
)

// newList is the Status of a Todo that only says that the list starts anew.
const newList = "new list"

// mergeKey is equal for entries that are told as one.
type mergeKey struct {
	kind          Kind
	tool, subject string
	outcome       Outcome
}

// Merge tells each thing once, at the step where it last happened: a file by its net change, a repeated
// call by its last output, a task by its last state, and work in the background by how it ended.
func Merge(entries []Entry) []Entry {
	m := merger{same: map[mergeKey]int{}, files: map[string]int{}, running: map[string]int{}}
	for _, e := range entries {
		m.add(e)
	}
	merged := slices.DeleteFunc(m.entries, func(e Entry) bool { return e.Kind == "" })
	MarkOutdated(merged)
	return merged
}

type merger struct {
	entries []Entry // with no Kind where a later one has taken an entry in
	same    map[mergeKey]int
	files   map[string]int
	running map[string]int
	todos   []int
	movedAt int // the last command after which a file may not be as the edits left it, such as a merge
}

func (m *merger) take(at int) (e Entry) {
	e, m.entries[at] = m.entries[at], Entry{}
	return e
}

func (m *merger) add(e Entry) {
	if at, found := m.running[e.ID]; found && e.Kind != Todo {
		delete(m.running, e.ID)
		if started := &m.entries[at]; started.Kind == Ran && e.Kind == Ran {
			e.sources = append(m.take(at).sources, e.sources...)
		} else if started.Outcome = ""; started.Kind == Ran {
			started.Outcome = Unknown
		}
		if e.Kind == Ran && e.Outcome != Running {
			e.ID = ""
		}
	}
	key := mergeKey{e.Kind, e.Tool, e.Subject, e.Outcome}
	switch {
	case e.Outcome == Running:
		m.running[e.ID] = len(m.entries)
	case e.Kind == Todo:
		m.addTodo(e)
		return
	case e.Kind.IsChange():
		m.addChange(&e)
	case e.Kind == Goal, e.Kind == Reported: // a report may come in a result and again in a notice
		m.addRepeat(mergeKey{kind: e.Kind, subject: e.Text}, &e)
		e.Times = 1
	case e.Kind == Ran, e.Kind == Read:
		if !e.Looks && texts.ContainsAny(e.Subject, "git checkout", "git switch", "git merge", "git rebase", "git pull", "git reset", "git stash") {
			m.movedAt = len(m.entries)
		}
		key.tool = ""
		fallthrough
	case e.Kind == Called, e.Kind == Received && e.Output == "":
		if !e.HasEffect() || e.Output == "" || e.Outcome == Failed { // otherwise each time made something of its own
			m.addRepeat(key, &e)
		}
	}
	m.entries = append(m.entries, e)
}

func (m *merger) addRepeat(key mergeKey, e *Entry) {
	if at, found := m.same[key]; found {
		earlier := m.take(at)
		if e.Times += earlier.Times; e.Kind == Read || e.Kind == Received { // what an earlier run printed may no longer hold
			e.sources = append(earlier.sources, e.sources...)
		}
	}
	m.same[key] = len(m.entries)
}

func (m *merger) addChange(e *Entry) {
	if from, to, _ := strings.Cut(e.Subject, arrow); e.Kind == Moved { // earlier changes go with the file, or the folder
		for _, name := range slices.Sorted(maps.Keys(m.files)) {
			if rest, under := strings.CutPrefix(name, from); under && (rest == "" || rest[0] == '/') {
				at := m.files[name]
				delete(m.files, name)
				m.files[to+rest], m.entries[at].Subject = at, to+rest
			}
		}
		return
	}
	if e.Kind == Deleted || e.Kind == Restored { // of a folder, perhaps
		folder := strings.TrimPrefix(strings.TrimSuffix(e.Subject, "/")+"/", "./")
		for name, at := range m.files {
			if earlier := &m.entries[at]; strings.HasPrefix(name, folder) && (e.Kind == Deleted || earlier.Kind == Edited) {
				earlier.Kind, earlier.Text, earlier.Times, earlier.sources = e.Kind, "", 1, nil
			}
		}
	}
	if at, found := m.files[e.Subject]; found {
		if earlier := m.take(at); e.Kind == Edited && (earlier.Kind == Edited || earlier.Kind == Wrote) {
			e.Kind, e.Times, e.sources = earlier.Kind, earlier.Times+e.Times, append(earlier.sources, e.sources...)
			if e.removed = earlier.removed; e.removed == nil {
				e.removed = map[string]bool{}
			}
			for line := range strings.Lines(e.Text) {
				e.removed[strings.TrimSpace(line[1:])] = line[0] == '-'
			}
			if at < m.movedAt {
				e.Text = strings.TrimSpace(earlier.Text + "\n\n" + e.Text)
			} else {
				e.Text = netChange(earlier.Text, e.Text, e.Kind == Wrote)
				e.noteRewritten(earlier.Text)
			}
			e.Text = cutChanges(e.Text, 2*longestChange)
		}
	}
	m.files[e.Subject] = len(m.entries)
}

// noteRewritten counts as removed the added lines of an earlier text that an edit has changed in part.
func (e *Entry) noteRewritten(earlier string) {
	now := map[string]bool{}
	for line := range strings.SplitSeq(e.Text, "\n") {
		now[line] = true
	}
	for line := range strings.SplitSeq(earlier, "\n") {
		if _, known := e.removed[strings.TrimSpace(line[min(1, len(line)):])]; !known && !now[line] && strings.HasPrefix(line, "+") {
			e.removed[strings.TrimSpace(line[1:])] = true
		}
	}
}

// addTodo keeps each task in its place on the list.
func (m *merger) addTodo(e Entry) {
	const mostTasks = 200 // which are searched for an id
	if e.Status == newList {
		for _, at := range m.todos {
			m.take(at)
		}
		m.todos = nil
		return
	}
	for _, at := range m.todos[max(0, len(m.todos)-mostTasks):] {
		if old := &m.entries[at]; old.ID == e.ID && e.ID != "" {
			old.Step, old.Status, old.Subject, old.Text = e.Step, cmp.Or(e.Status, old.Status), cmp.Or(e.Subject, old.Subject), cmp.Or(e.Text, old.Text)
			if e.Status == agent.Deleted {
				m.take(at)
			}
			return
		}
	}
	if e.Subject != "" && e.Status == "" {
		e.Status = agent.Pending
	}
	m.todos, m.entries = append(m.todos, len(m.entries)), append(m.entries, e)
}

// MarkOutdated sets Entry.Outdated.
func MarkOutdated(entries []Entry) {
	later := map[mergeKey]bool{}
	for i := range slices.Backward(entries) {
		e := &entries[i]
		key := mergeKey{kind: e.Kind}
		switch e.Kind {
		case Ran:
			if key.subject = e.Subject; e.Purpose >= agent.Format {
				key.subject = commandKey(e.Command())
			}
		case Called:
			key.tool, key.subject = e.Tool, e.Subject
		case Replied:
			later[mergeKey{kind: Said}] = true
		case Planned, Summary, Said:
		default:
			continue
		}
		e.Outdated = later[key] && (!e.HasEffect() || e.Outcome == Failed) && e.Outcome != Refused
		later[key] = later[key] || e.Outcome != Refused
	}
}

// commandKey is equal for the scripts that do the same, however they shorten their output.
func commandKey(script string) string {
	var key []string
	for _, run := range agent.Invocations(script) {
		if run.Purpose >= agent.Format {
			key = append(key, run.Folder+" "+run.Text)
		} else if run.Purpose != agent.Look {
			return script
		}
	}
	return cmp.Or(strings.Join(key, "\n"), script)
}

// netChange returns the changed lines of two edits to one file, without what the second takes back of the first.
// If the first wrote the whole file, the lines stay in one place and none counts as removed.
func netChange(first, second string, whole bool) string {
	const leastPart = 12 // bytes; a shorter text could be in a line that is not known
	if first == "" || second == "" {
		return first + second
	}
	lines := strings.Split(first, "\n")
	if !whole {
		lines = append(lines, "")
	}
	alone := strings.Count(second, "\n") <= 1 // it replaces one piece of text
	at := len(lines)                          // where the second edit's next line goes
	for rest := strings.Split(second, "\n"); len(rest) > 0; rest = rest[1:] {
		line := rest[0]
		text := strings.TrimSpace(line[min(1, len(line)):])
		undone := slices.IndexFunc(lines, func(old string) bool {
			return old != "" && line != "" && old[0]+line[0] == '+'+'-' && strings.TrimSpace(old[1:]) == text
		})
		within := slices.IndexFunc(lines, func(old string) bool {
			return strings.HasPrefix(old, "+") && text != "" && (whole || len(text) >= leastPart) && strings.Contains(old[1:], text)
		})
		switch {
		case undone < 0 && within >= 0 && line[0] == '-': // an edit to part of a line, which applies wherever its text stands
			replacement := ""
			if len(rest) > 1 && strings.HasPrefix(rest[1], "+") {
				replacement, rest = strings.TrimSpace(rest[1][1:]), rest[1:]
			}
			for i := within; i < len(lines) && (i == within || alone); i++ {
				if strings.HasPrefix(lines[i], "+") {
					lines[i] = "+" + strings.ReplaceAll(lines[i][1:], text, replacement)
				}
			}
		case whole && undone < 0 && !strings.HasPrefix(line, "+"):
		case line == "":
			lines, at = append(lines, ""), len(lines)+1
		case undone < 0:
			lines, at = slices.Insert(lines, at, line), at+1
		case line[0] == '-':
			lines, at = slices.Delete(lines, undone, undone+1), undone
		default:
			if lines = slices.Delete(lines, undone, undone+1); undone < at {
				at--
			}
		}
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

func addedLines(changed string) string {
	var added strings.Builder
	for line := range strings.Lines(changed) {
		if line[0] == '+' {
			added.WriteString(line[1:])
		}
	}
	return added.String()
}
