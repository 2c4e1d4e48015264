// Package memory keeps what is worth knowing across sessions in one SQLite
// file, and finds it again. Package learn draws records from transcripts.
package memory

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/secret"
)

// A Kind says what a record is about.
type Kind string

// The kinds. A Note is whatever a person adds.
const (
	Note       Kind = "note"
	Problem    Kind = "problem"
	Attempt    Kind = "attempt"
	Outcome    Kind = "outcome"
	Preference Kind = "preference"
)

// A Scope ties a record to a project, a user or both. In a record, an empty
// field means that it holds for all. In a listing or a search, an empty field
// selects all, and a named one selects its own records and those that hold for all.
type Scope struct {
	Project string `json:"project,omitempty"`
	User    string `json:"user,omitempty"`
}

// A Record is one thing remembered.
type Record struct {
	ID     int64     `json:"id"` // set by the store, and never used again
	Text   string    `json:"text"`
	Kind   Kind      `json:"kind"`             // Note if empty
	Source string    `json:"source,omitempty"` // where it was learned
	Date   time.Time `json:"date"`             // now if zero; kept to the second, in UTC
	Scope
	// Root is the folder of the project that a log gave, by which Learn sets Project.
	Root string `json:"-"`
}

// The reasons for which a person's text is refused.
var (
	ErrBlank  = errors.New("the text is blank")
	ErrSecret = errors.New("the text holds a secret")
)

// tidy returns text as it is stored.
func tidy(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", " "))
}

// checkedText tidies text that a person gave, or refuses it.
func checkedText(text string) (string, error) {
	if text = tidy(text); text == "" {
		return "", ErrBlank
	}
	if kind, found := secret.Find(text); found {
		return "", fmt.Errorf("%w (%s), and secrets are never stored; say where it is kept instead", ErrSecret, kind)
	}
	return text, nil
}

// completed fills in the defaults of all but the text.
func (r Record) completed() (Record, error) {
	switch r.Kind {
	case "":
		r.Kind = Note
	case Note, Problem, Attempt, Outcome, Preference:
	default:
		return r, fmt.Errorf("unknown kind %q; use note, problem, attempt, outcome or preference", r.Kind)
	}
	if r.Date.IsZero() {
		r.Date = time.Now()
	}
	r.Date = r.Date.UTC().Truncate(time.Second)
	if year := r.Date.Year(); year < 0 || year > 9999 { // it could not be exported
		return r, fmt.Errorf("the date %s is out of range", r.Date)
	}
	r.Source = secret.Mask(tidy(r.Source))
	r.Scope = r.masked()
	return r, nil
}

// masked covers a project that is named by a URL with a password in it.
func (s Scope) masked() Scope {
	return Scope{secret.Mask(tidy(s.Project)), secret.Mask(tidy(s.User))}
}
