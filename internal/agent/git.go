package agent

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// CommitIn reads the line that git prints for a new commit: "[branch 9f3c2ab] subject".
func CommitIn(line string) (hash, subject string, found bool) {
	head, subject, closed := strings.Cut(line, "] ")
	hash = head[strings.LastIndexByte(head, ' ')+1:]
	return hash, subject, closed && strings.HasPrefix(head, "[") && texts.IsHash(hash)
}

// LinksPullRequest reports whether a text holds the address of a pull request or a merge request.
func LinksPullRequest(text string) bool { return texts.ContainsAny(text, "/pull/", "/merge_requests/") }
