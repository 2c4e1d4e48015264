package report

import (
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/winnow/winnow/internal/clients/sessions"
	"github.com/winnow/winnow/internal/display"
)

// Session is one conversation that a client has saved.
type Session struct {
	ID      string    `json:"id"`
	ShortID string    `json:"short_id"` // a start of the id that no other session's has
	Client  string    `json:"client"`
	Title   string    `json:"title"`
	Project string    `json:"project"`
	Path    string    `json:"path"`
	Updated time.Time `json:"updated"`
	Tokens  int       `json:"tokens"` // the context as the client last recorded it; 0 if it has not
	Bytes   int64     `json:"bytes"`
}

// SessionsOptions say how to render sessions. The zero value is a plain table of one project's.
type SessionsOptions struct {
	Format      string // one of SessionsFormats
	AllProjects bool
	Color       bool
}

// SessionsFormats names the formats of WriteSessions, the default first.
func SessionsFormats() []string { return []string{"table", "json"} }

// WriteSessions writes a list of sessions in the order given.
func WriteSessions(w io.Writer, list []Session, options SessionsOptions) error {
	if err := checkFormat(options.Format, SessionsFormats()); err != nil {
		return err
	}
	if options.Format == "json" {
		return writeJSON(w, struct {
			Schema   int       `json:"schema"`
			Sessions []Session `json:"sessions"`
		}{schemaVersion, append([]Session{}, list...)})
	}
	if len(list) == 0 {
		return nil
	}
	const widestProject = 14
	t := newTable(words("name").in(cyan), words("updated"), words("client"), figure("tokens"), figure("file"),
		words("project"), clipped("title", clipEnd))
	for _, s := range list {
		tokens, project := "", ""
		if s.Tokens > 0 {
			tokens = display.Tokens(s.Tokens)
		}
		if options.AllProjects && s.Project != "" {
			project = clipEnd(filepath.Base(s.Project), widestProject)
		}
		t.add(sessions.Sign+s.ShortID, s.Updated.Local().Format(sessions.TimeLayout), s.Client, tokens, fileSize(s.Bytes), project, s.Title)
	}
	subject := list[0].Project
	if options.AllProjects {
		subject = "All projects"
	}
	p := &terminalPage{color: options.Color}
	p.title(subject, display.Plural(len(list), "session"), "tokens as last recorded")
	p.table(t)
	return writePage(w, p)
}

func fileSize(bytes int64) string {
	const kB, mB = 1000, 1000 * 1000
	if bytes < mB-kB {
		return fmt.Sprintf("%d kB", (bytes+kB-1)/kB)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/mB)
}
