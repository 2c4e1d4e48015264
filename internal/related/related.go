// Package related judges from words alone whether a request belongs to a session.
//
// Wrongly dropping a history costs far more than wrongly keeping it, and people ask about the same matter in new words.
// So sharing no words proves nothing. A request is unrelated only if it says so.
package related

import (
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/transcript"
)

// Relation is how a request stands to a session.
type Relation string

// The relations.
const (
	FollowUp  Relation = "follow-up" // it cannot be understood without the session
	Close     Relation = "related"
	Loose     Relation = "loosely related" // or nothing shows whether it is
	Unrelated Relation = "unrelated"
)

// The shares of a request's topic words that the session must have.
const closeShare, looseShare = 0.7, 0.45

// Judge returns the relation of a request to the live part of a session, and a sentence that says why.
func Judge(t *transcript.Transcript, text string) (Relation, string) {
	r := readRequest(text)
	s := readSession(t, r)
	share, shared := s.overlap(r)
	reference := r.reference()
	switch {
	case reference != "":
		return FollowUp, fmt.Sprintf("The next request is a follow-up: %q points back at the session.", reference)
	case len(s.values) > 0:
		return Close, "The next request names " + firstFew(s.values) + " from the session."
	case share >= closeShare:
		return Close, "The next request is about the session's subject (" + firstFew(shared) + ")."
	case r.changesSubject:
		return Unrelated, "The next request says that it changes the subject."
	case r.isReply() || s.endsInQuestion && r.couldAnswer():
		return FollowUp, "The next request is a follow-up: it does not stand on its own."
	case r.phrase.StartsWith(edits):
		return FollowUp, "The next request is a follow-up: it asks for a change to something that exists."
	case r.continues():
		return FollowUp, "The next request is a follow-up: it goes on from what has happened."
	case share >= looseShare:
		return Loose, "The next request shares only part of its subject with the session (" + firstFew(shared) + ")."
	}
	return Loose, `The next request may be about the session in other words. If it is not, open it with "New topic:".`
}

func firstFew(words []string) string {
	const most = 4
	return strings.Join(words[:min(len(words), most)], ", ")
}
