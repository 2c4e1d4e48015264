package placeholder

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// FoldVersion is that of the ledgers that are written. In version 1 an entry had one line of text, and no call was marked as ok.
const FoldVersion = 2

// The tags around a ledger.
const (
	foldOpener = `<ledger winnow="`
	foldCloser = "</ledger>"

	foldKept     = `" kept="`
	foldOriginal = ` original="`
)

// Fold is what the opening tag of a ledger says of the steps that the ledger stands for:
//
//	<ledger winnow="2" steps="3-41" tokens="52310">
//	<ledger winnow="2" steps="3-41" tokens="52310" kept="1" original="/archive/3f2a.txt">
type Fold struct {
	Version     int    // as it was read
	First, Last int    // the steps' numbers before any was folded
	Tokens      int    // their size
	Kept        int    // how many steps between those two were not folded
	Original    string // the path of their archived text
}

// Steps is how many steps were folded.
func (f Fold) Steps() int { return f.Last - f.First + 1 - f.Kept }

// Around returns a ledger with the given lines, each of which ends in a line feed.
func (f Fold) Around(lines string) string {
	optional := ""
	if f.Kept > 0 {
		optional = fmt.Sprintf(` kept="%d"`, f.Kept)
	}
	if f.Original != "" {
		optional += foldOriginal + f.Original + `"`
	}
	return fmt.Sprintf("%s%d\" steps=\"%d-%d\" tokens=\"%d\"%s>\n%s%s", foldOpener, FoldVersion, f.First, f.Last, f.Tokens, optional, lines, foldCloser)
}

// ParseFold recognises text that Around wrote, and returns what it was given.
func ParseFold(text string) (f Fold, lines string, ok bool) {
	rest, opens := strings.CutPrefix(text, foldOpener)
	if !opens {
		return Fold{}, "", false
	}
	tag, rest, _ := strings.Cut(rest, "\n")
	lines, closes := strings.CutSuffix(rest, foldCloser)
	tag, f.Original, _ = strings.Cut(strings.TrimSuffix(tag, `">`), foldOriginal)
	// A long loop reads each tag at every step, where fmt.Sscanf would take a fifth of the time.
	take := func(lead string, number *int) bool {
		rest, found := strings.CutPrefix(tag, lead)
		tag = strings.TrimLeft(rest, "0123456789")
		n, err := strconv.Atoi(rest[:len(rest)-len(tag)])
		*number = n
		return found && err == nil
	}
	valid := take("", &f.Version) && take(`" steps="`, &f.First) && take("-", &f.Last) && take(`" tokens="`, &f.Tokens)
	if strings.HasPrefix(tag, foldKept) {
		valid = valid && take(foldKept, &f.Kept)
	}
	if !valid || !closes || f.Steps() < 0 {
		return Fold{}, "", false
	}
	return f, lines, true
}

// SplitFolds parts a text into the ledgers in it and the texts around them, without the blank line or the like that joined them.
func SplitFolds(text string) (pieces []string) {
	for from := 0; ; {
		lead, rest, _ := strings.Cut(text[from:], foldOpener)
		_, after, closed := strings.Cut(rest, "\n"+foldCloser)
		if !closed {
			return slices.DeleteFunc(append(pieces, text), func(piece string) bool { return strings.TrimSpace(piece) == "" })
		}
		start, end := from+len(lead), len(text)-len(after)
		if _, _, ok := ParseFold(text[start:end]); !ok {
			from = start + len(foldOpener)
			continue
		}
		pieces = append(pieces, strings.TrimRight(text[:start], " \r\n"), text[start:end])
		text, from = strings.TrimLeft(after, " \r\n"), 0
	}
}
