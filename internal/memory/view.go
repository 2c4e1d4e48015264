package memory

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// A view is the part of the store that a listing or a search sees.
type view struct {
	Scope
	// private makes an empty Project or User see only what holds for all, and not everyone's records.
	private bool
}

func (v view) limitsProject() bool { return v.Project != "" || v.private }

func (v view) limitsUser() bool { return v.User != "" || v.private }

func (v view) limited() bool { return v.limitsProject() || v.limitsUser() }

// inView is the condition on records that arguments fills in.
const inView = "(NOT :limitsProject OR project IN ('', :project)) AND (NOT :limitsUser OR user IN ('', :user))"

func (v view) arguments(more ...any) []any {
	return append(more, sql.Named("project", v.Project), sql.Named("user", v.User),
		sql.Named("limitsProject", v.limitsProject()), sql.Named("limitsUser", v.limitsUser()))
}

// narrow limits a full-text expression to the view. One list of scope terms is
// much cheaper to intersect with than two.
func (v view) narrow(expression string) string {
	which := byProjectAndUser
	switch {
	case !v.limited():
		return expression
	case !v.limitsProject():
		which = byUser
	case !v.limitsUser():
		which = byProject
	}
	var terms []string
	for _, scope := range []Scope{{}, {Project: v.Project}, {User: v.User}, v.Scope} {
		if term := scopeTerms(scope)[which]; !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	return expression + " AND (" + strings.Join(terms, " OR ") + ")"
}

// The places in scopeTerms.
const (
	byProject = iota
	byUser
	byProjectAndUser
)

// scopeTerms are indexed with a record's words. No word has a section sign.
func scopeTerms(s Scope) []string {
	term := func(parts ...string) string { return fmt.Sprintf("§%x", uint64(hash(parts...))) }
	return []string{byProject: term("p", s.Project), byUser: term("u", s.User), byProjectAndUser: term("pu", s.Project, s.User)}
}
