package analyze

import (
	"fmt"
	"iter"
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
	// A prompt with more values than this is pasted output. Among more values than this in results, none stands out.
	mostStated = 8
	// In bytes: a nudge such as "go on" leaves the goal as it was, and a short order needs no repeating.
	longestNudge = 12
	shortestGoal = 40
)

var buriedFact = rule{
	Rule: Rule{"buried-fact", "The goal, or an exact value that the user or a tool gave, stands only in the middle of a long context."},
	find: func(s *session) []Finding {
		head, middle, tail := s.endsAndMiddle()
		var buried []int
		var parts []string
		goal, goalText := s.buriedGoal(middle, tail)
		if goal != transcript.None {
			buried, parts = append(buried, goal), append(parts, fmt.Sprintf("the latest request (“%s”)", shortQuote(goalText)))
		}
		var stated, returned []string
		for _, fact := range s.unrepeated(slices.Concat(s.statedValues(middle), s.returnedValues(middle)), slices.Concat(tail, head)) {
			if s.Blocks[fact.block].Kind == transcript.User {
				stated = append(stated, shortQuote(fact.value))
			} else {
				returned = append(returned, shortQuote(fact.value))
			}
			if len(buried) == 0 || buried[len(buried)-1] != fact.block && fact.block != goal {
				buried = append(buried, fact.block)
			}
		}
		if len(buried) == 0 {
			return nil
		}
		f := Finding{Tokens: s.tokensOf(buried), Places: s.places(buried), Advice: "Say it again near the end."}
		if len(stated) > 0 {
			parts = append(parts, "the user's "+display.List(stated, 3))
		}
		if len(returned) > 0 {
			parts = append(parts, display.List(returned, 3)+" from tool results")
		}
		var pin []string
		if first := slices.Concat(stated, returned); len(first) > 0 {
			pin = []string{"--pin", "value=" + first[0]}
		}
		f.Fix = s.commands.Fresh(pin...)
		f.Message = fmt.Sprintf("Only the middle of these %s tokens, where recall is weakest, holds %s.",
			display.Tokens(s.size.Tokens), strings.Join(parts, " and "))
		return []Finding{f}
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

// buriedGoal returns the prompt that set the latest task, if it lies in the middle, no plan at the end stands in
// for it, and the task is either still under way or has filled half of the context.
func (s *session) buriedGoal(middle, tail []int) (block int, text string) {
	if len(middle) == 0 || slices.ContainsFunc(tail, s.isPlan) {
		return transcript.None, ""
	}
	running, since := s.Blocks[s.Live[len(s.Live)-1]].Kind != transcript.Assistant, 0
	for _, i := range slices.Backward(slices.Concat(middle, tail)) {
		since += s.Blocks[i].Weight()
		if s.Blocks[i].Kind != transcript.User {
			continue
		}
		text := agent.OwnWords(s.Text(i))
		if len(text) <= longestNudge {
			continue
		}
		if len(text) >= shortestGoal && slices.Contains(middle, i) && (running || 2*since > s.size.Tokens) {
			return i, text
		}
		break
	}
	return transcript.None, ""
}

// isPlan reports whether a block is a call that writes the model's list of things to do.
func (s *session) isPlan(block int) bool {
	b := &s.Blocks[block]
	return b.Kind == transcript.ToolUse && (agent.IsTodoTool(b.Tool) || agent.ChangesPlan(b.Tool, s.Arguments(block)) != agent.NoPlanChange)
}

type statedValue struct {
	value string
	block int
}

// statedValues returns the ids, amounts and dates that the user typed in some blocks.
func (s *session) statedValues(blocks []int) (found []statedValue) {
	for _, i := range blocks {
		if s.Blocks[i].Kind == transcript.User {
			for _, value := range statedIn(agent.OwnWords(s.Text(i))) {
				found = append(found, statedValue{value, i})
			}
		}
	}
	return found
}

// returnedValues returns the amounts and reference numbers that stand out in some blocks' results.
// Most results are full of values that nobody needs, so only the few of a result that has few count.
func (s *session) returnedValues(blocks []int) (found []statedValue) {
	for _, i := range blocks {
		if b := &s.Blocks[i]; b.Kind != transcript.ToolResult || b.IsError {
			continue
		}
		s.LendText(i, func(text string) {
			for _, value := range referencesIn(text) {
				if !slices.ContainsFunc(found, func(v statedValue) bool { return v.value == value }) {
					found = append(found, statedValue{strings.Clone(value), i})
				}
			}
		})
		if len(found) > mostStated {
			return nil
		}
	}
	return found
}

// referencesIn returns a result's amounts and codes such as ORD-88213, or none if it has many.
func referencesIn(result string) (found []string) {
	for line := range linesWithReferences(result) {
		eachValue(line, func(value string, money bool) {
			if (money && strings.Contains(value, ".") || isReference(value)) && len(found) <= mostStated && !slices.Contains(found, value) {
				found = append(found, value)
			}
		})
		if len(found) > mostStated {
			return nil
		}
	}
	if len(found) > 0 {
		result = secret.Mask(result)
	}
	return slices.DeleteFunc(found, func(value string) bool { return !strings.Contains(result, value) })
}

// linesWithReferences quickly passes over most lines. An amount has a digit after its point, and a code
// has a dash after a word with a capital.
func linesWithReferences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for point, dash := nextPoint(text, 0), nextDash(text, 0); min(point, dash) < len(text); {
			start := strings.LastIndexByte(text[:min(point, dash)], '\n') + 1
			line, _, _ := strings.Cut(text[start:], "\n")
			if !yield(line) {
				return
			}
			end := start + len(line)
			if point < end {
				point = nextPoint(text, end)
			}
			if dash < end {
				dash = nextDash(text, end)
			}
		}
	}
}

// nextPoint finds a point before a digit. Like nextDash, it returns len(text) if there is none.
func nextPoint(text string, from int) int {
	for {
		i := strings.IndexByte(text[from:], '.')
		if from += i + 1; i < 0 || from == len(text) {
			return len(text)
		}
		if texts.IsDigit(text[from]) {
			return from - 1
		}
	}
}

func nextDash(text string, from int) int {
	for {
		i := strings.IndexByte(text[from:], '-')
		if i < 0 {
			return len(text)
		}
		for before := from + i - 1; before >= from && (texts.IsAlnum(text[before]) || text[before] == '_'); before-- {
			if texts.IsUpper(text[before]) {
				return from + i
			}
		}
		from += i + 1
	}
}

// isReference tells the number of an order or a ticket from that of a standard or a public advisory.
func isReference(code string) bool {
	prefix, _, dashed := strings.Cut(code, "-")
	return dashed && unicode.IsUpper(rune(code[0])) && !slices.Contains([]string{"CVE", "CWE", "IEC", "ISO", "RFC"}, prefix)
}

// unrepeated returns the first mention of each value that is in none of the blocks at the ends.
func (s *session) unrepeated(mentions []statedValue, ends []int) (buried []statedValue) {
	unseen := map[string]bool{}
	for _, v := range mentions {
		if !unseen[v.value] {
			buried, unseen[v.value] = append(buried, v), true
		}
	}
	for _, i := range ends {
		if len(unseen) == 0 {
			break
		}
		eachValue(s.Text(i), func(value string, _ bool) { delete(unseen, value) })
	}
	return slices.DeleteFunc(buried, func(v statedValue) bool { return !unseen[v.value] })
}

// statedIn returns the facts in a prompt that a person typed, and none for pasted output.
func statedIn(prompt string) (stated []string) {
	if !texts.HasDigit(prompt) {
		return nil
	}
	for line := range strings.Lines(secret.Mask(prompt)) {
		for word := range strings.FieldsSeq(line) {
			if texts.HasDigit(word) && !strings.ContainsAny(word, `/\`) { // a path or an address can be looked up again
				eachValue(word, func(value string, _ bool) { stated = append(stated, value) })
			}
		}
		if len(stated) > mostStated {
			return nil
		}
	}
	// The likes of a commit's id seldom matter for long.
	return slices.DeleteFunc(stated, func(value string) bool { return strings.ContainsAny(value, "abcdef") && texts.IsHash(value) })
}

// eachValue visits the dates, the amounts of money, and the numbers and codes with four digits or more.
func eachValue(text string, visit func(value string, money bool)) {
	for value, form := range texts.WholeValues(text) {
		if form == texts.Amount && digitsIn(value) > 1 {
			visit(strings.TrimFunc(value, func(r rune) bool { return !unicode.IsDigit(r) }), true)
		} else if form >= texts.Code && digitsIn(value) >= 4 {
			visit(value, false)
		}
	}
}
