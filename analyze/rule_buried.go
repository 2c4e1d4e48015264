package analyze

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	longContext = 20_000 // tokens in the file
	// Each end of a context is one part in endShare of it, up to longestEnd tokens.
	endShare   = 5
	longestEnd = 20_000
	// A text with more values than this is a listing or pasted output, which can be fetched again.
	mostStated = 8
)

var buriedFact = rule{
	Rule: Rule{"buried-fact", "The agent needed an exact value that stood only in the middle of a long context."},
	find: func(s *session) []Finding {
		head, middle, tail := s.endsAndMiddle()
		needed := s.neededValues(head, tail)
		var values []string
		var holders []int
		for _, i := range middle {
			for _, value := range s.givenIn(i, needed) {
				if !slices.Contains(values, value) {
					values, holders = append(values, value), append(holders, i)
				}
			}
		}
		if len(values) == 0 {
			return nil
		}
		holders = slices.Compact(holders)
		return []Finding{{
			Tokens: s.tokensOf(holders), Places: s.places(holders),
			Message: fmt.Sprintf("The agent had to take %s from the middle of %s tokens, where recall is weakest.",
				display.List(values, 3), display.Tokens(s.size.Tokens)),
			Fix: "Say such values again near the end, or have compact and fresh carry them: --pin " + display.Line(display.ShellWord("value="+values[0])),
		}}
	},
}

// endsAndMiddle divides a long context's blocks into its two ends and what lies between.
func (s *session) endsAndMiddle() (head, middle, tail []int) {
	logged := s.size.Tokens - s.size.Unlogged
	if logged < longContext {
		return nil, nil, nil
	}
	end, before := min(logged/endShare, longestEnd), 0
	for i, b := range s.LiveBlocks() {
		switch after := logged - before - b.Weight(); {
		case before < end:
			head = append(head, i)
		case after < end:
			tail = append(tail, i)
		default:
			middle = append(middle, i)
		}
		before += b.Weight()
	}
	return head, middle, tail
}

// neededValue is one that the model wrote at the end of the context, though neither end had shown it.
type neededValue struct {
	text string
	// standsOut says that it is an amount or a reference number. Results are full of other numbers that a model may write by chance.
	standsOut bool
}

func (s *session) neededValues(head, tail []int) (needed []neededValue) {
	dropShown := func(block int) {
		if len(needed) > 0 {
			s.LendText(block, func(text string) {
				needed = slices.DeleteFunc(needed, func(v neededValue) bool { return strings.Contains(text, v.text) })
			})
		}
	}
	for _, i := range slices.Backward(tail) {
		dropShown(i)
		if kind := s.Blocks[i].Kind; kind == transcript.ToolUse || kind == transcript.Assistant {
			eachValue(s.Text(i), func(value string, standsOut bool) { needed = append(needed, neededValue{value, standsOut}) })
		}
	}
	for _, i := range head {
		dropShown(i)
	}
	return needed
}

// givenIn returns the needed values that the user typed in a block, or that stand out in its result.
// It clears each value at its first mention, so that what the model made up itself is never taken for given.
func (s *session) givenIn(block int, needed []neededValue) (given []string) {
	b := &s.Blocks[block]
	typed := b.Kind == transcript.User
	sought := func(v neededValue) bool { return v.text != "" && (typed || v.standsOut) }
	if !slices.ContainsFunc(needed, sought) {
		return nil
	}
	s.LendText(block, func(text string) {
		for n, v := range needed {
			if !sought(v) || !strings.Contains(text, v.text) {
				continue
			}
			needed[n].text = ""
			if typed && isStated(agent.OwnWords(text), v.text) || b.Kind == transcript.ToolResult && !b.IsError && isStated(text, v.text) {
				given = append(given, v.text)
			}
		}
	})
	return given
}

// isStated reports whether a value is one of the few in a text, and no credential. A path or an address can be looked up again.
func isStated(text, value string) bool {
	var values []string
	for word := range strings.FieldsSeq(secret.Mask(text)) {
		if texts.HasDigit(word) && !strings.ContainsAny(word, `/\`) {
			eachValue(word, func(value string, _ bool) { values = append(values, value) })
		}
		if len(values) > mostStated {
			return false
		}
	}
	return slices.Contains(values, value)
}

// eachValue visits the dates, the amounts of money, and the numbers and codes with four digits or more.
// It passes over the likes of a commit's id, which git can give again.
func eachValue(text string, visit func(value string, standsOut bool)) {
	for value, form := range texts.WholeValues(text) {
		switch {
		case form == texts.Amount && digitsIn(value) > 1:
			visit(strings.TrimFunc(value, func(r rune) bool { return !unicode.IsDigit(r) }), strings.Contains(value, "."))
		case form >= texts.Code && digitsIn(value) >= 4 && (!texts.IsHash(value) || !strings.ContainsAny(value, "abcdef")):
			visit(value, isReference(value))
		}
	}
}

// isReference tells the number of an order or a ticket from that of a standard or a public advisory.
func isReference(code string) bool {
	prefix, _, dashed := strings.Cut(code, "-")
	return dashed && unicode.IsUpper(rune(code[0])) && !slices.Contains([]string{"CVE", "CWE", "IEC", "ISO", "RFC"}, prefix)
}
