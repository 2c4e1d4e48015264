package sessions

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/files"
)

// The names that stand for sessions wherever a path goes. Any other is Sign and the start of an id.
const (
	Sign = "@"
	Last = "@last"
	All  = "@all"
)

// IsName reports whether an argument names sessions. A file of that name wins.
func IsName(argument string) bool {
	if len(argument) <= len(Sign) || !strings.HasPrefix(argument, Sign) || strings.ContainsAny(argument, `/\*?[{.`) {
		return false
	}
	_, err := os.Lstat(argument)
	return err != nil
}

// Named returns the one session that Last or the start of an id stands for.
func (x *Index) Named(name string) (Session, error) {
	if name == Last {
		return x.last()
	}
	start := strings.ToLower(strings.TrimPrefix(name, Sign))
	found := x.withID(func(id string) bool { return strings.HasPrefix(strings.ToLower(id), start) })
	if whole := slices.DeleteFunc(slices.Clone(found), func(s Session) bool { return !strings.EqualFold(s.ID, start) }); len(whole) > 0 {
		found = whole
	}
	switch {
	case len(found) == 0:
		return Session{}, fmt.Errorf("no session's id starts with %s; %s", start, x.Searched())
	case len(found) == 1:
		return found[0], nil
	}
	if own := inWorkingProject(found); len(own) == 1 && !slices.ContainsFunc(found, func(s Session) bool { return s.ID != own[0].ID }) {
		return own[0], nil // the others are its copies in other projects
	}
	return Session{}, ambiguous(name, found)
}

// withID returns the sessions whose id matches, subagents' included.
func (x *Index) withID(matches func(id string) bool) []Session {
	found := x.read(x.logsWhere(func(log Log) bool { return log.ID == "" || matches(log.ID) }), nil)
	return slices.DeleteFunc(found, func(s Session) bool { return !matches(s.ID) })
}

func inWorkingProject(sessions []Session) []Session {
	around := ancestorsOf(files.Absolute("."))
	return slices.DeleteFunc(slices.Clone(sessions), func(s Session) bool { return !around.includes(around.projectOf(s)) })
}

func ambiguous(name string, candidates []Session) error {
	const mostListed = 20
	lines := []string{"; name one of them:"}
	for _, s := range candidates[:min(len(candidates), mostListed)] {
		unique := Sign + s.ID
		if slices.ContainsFunc(candidates, func(other Session) bool { return other.ID == s.ID && other.Path != s.Path }) {
			unique = s.Path
		}
		lines = append(lines, fmt.Sprintf("%s  %s  %s  %s", unique, s.Updated.Local().Format(TimeLayout), s.Project, s.Title))
	}
	if len(candidates) > mostListed {
		lines = append(lines, fmt.Sprintf("and %d more, which winnow sessions --all lists", len(candidates)-mostListed))
	}
	return display.QuotingError{Summary: fmt.Sprintf("%s fits %d sessions", name, len(candidates)), Details: strings.Join(lines, "\n")}
}

// last returns the session that runs this process or, outside a client, the project's newest.
func (x *Index) last() (Session, error) {
	var running []string // several, where one client has started another
	for _, c := range x.clients {
		if c.running != "" {
			running = append(running, c.running)
		}
	}
	if path := os.Getenv("PI_SESSION_FILE"); path != "" { // pi can be given any file
		c := clientOf("pi")
		if found := x.read([]Log{{Path: path, client: c}}, nil); len(found) > 0 && len(running) <= 1 {
			return found[0], nil
		}
	}
	if len(running) > 0 {
		// The innermost client was the last to write. Another session must never stand in: the command may replace it.
		if found := x.withID(func(id string) bool { return slices.Contains(running, id) }); len(found) > 0 {
			return found[0], nil
		}
		return Session{}, fmt.Errorf("%s is the session that runs this command, %s, which has no log; %s", Last, strings.Join(running, " or "), x.Searched())
	}
	found, err := x.InProject()
	if err != nil {
		return Session{}, err
	}
	if len(found) == 0 {
		return Session{}, fmt.Errorf("%s: %s", Last, x.NoneInProject())
	}
	return found[0], nil
}

// NoneInProject words that InProject found nothing.
func (x *Index) NoneInProject() string {
	text := fmt.Sprintf("no sessions of %s or a folder above it; %s", files.Absolute("."), x.Searched())
	if len(x.Logs) > 0 {
		text += "; winnow sessions --all lists those of other projects"
	}
	return text
}
