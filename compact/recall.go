package compact

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/recall"
	"github.com/winnow/winnow/internal/transcript"
)

// RecallOptions say where Recall searches, and how much it returns.
type RecallOptions struct {
	Input Input
	// Archive is the one that Compact was given. Without it, only what the history itself holds is searched.
	Archive Archive
	// MaxTokens is about how long the answer may be. It is 2,000 if 0.
	MaxTokens int
}

// Recalled is the answer to a query.
type Recalled struct {
	Matches []Match // the best first
	// Inexact says that the query looks like an exact string, and that only some of its words were found.
	Inexact  bool
	Warnings []string
}

// Match is the passages of one message, call or result that bear on a query. Secrets in it are masked.
type Match struct {
	ID   string `json:"id"` // the name that winnow show takes
	Step int    `json:"step"`
	From string `json:"from"` // who or what it came from
	Live bool   `json:"live"` // the next request would still hold it
	// SupersededAt is the last later step that made it out of date, and Superseded says how, such as "changed this file".
	SupersededAt int    `json:"superseded_at,omitempty"`
	Superseded   string `json:"superseded,omitempty"`
	Text         string `json:"text"` // with … where some is left out
}

// Recall searches all that a history ever held for plain words, a question or an exact string.
// As an agent's tool it should be called recall, so that it does not find its own earlier answers.
func Recall(r io.Reader, query string, options RecallOptions) (Recalled, error) {
	file, err := format.Open(r, format.Options(options.Input))
	if err != nil {
		return Recalled{}, err
	}
	session := recall.Open(file, format.Options(options.Input), options.Archive)
	matches, inexact, err := session.Search(query, cmp.Or(options.MaxTokens, recall.DefaultTokens))
	found := Recalled{Inexact: inexact, Warnings: session.Warnings}
	for _, m := range matches {
		found.Matches = append(found.Matches, Match(m))
	}
	return found, errors.Join(err, session.Close())
}

// String is the answer as an agent should read it.
func (r Recalled) String() string {
	if len(r.Matches) == 0 {
		return "Nothing in the session matches.\n"
	}
	text := ""
	if r.Inexact {
		text = "Nothing has that as written. These passages have some of its words.\n"
	}
	for _, m := range r.Matches {
		text += recall.Match(m).String()
	}
	return text
}

// recallWith fills in Options.RecallWith for one history.
func recallWith(t *transcript.Transcript, how string) string {
	const session = "{session}"
	if strings.Contains(how, session) && (!t.Rules.SavedByClient() || t.Session == "" || t.Parent != "") {
		return ""
	}
	return strings.ReplaceAll(how, session, t.Session)
}
