package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
)

// sourceLabel names a source among those of other kinds.
func sourceLabel(source analyze.Source) string {
	switch name := source.Name; source.Kind {
	case "tool_result":
		if name == "" {
			return "results with no call"
		}
		return name + " results"
	case "tool_use":
		return name + " arguments"
	case "tools":
		return name + " definitions"
	case "unlogged":
		if name != notInTheLog {
			return name + " (" + notInTheLog + ")"
		}
	}
	return source.Name
}

const notInTheLog = "not in the log"

func kindLabel(kind string) string {
	switch kind {
	case "unlogged":
		return notInTheLog
	case "system":
		return "system prompt"
	case "tools":
		return "tool definitions"
	case "user", "assistant", "injected":
		return kind + " text"
	case "tool_use":
		return "tool calls"
	case "tool_result":
		return "tool results"
	}
	return kind
}

// part is a labelled share of a context.
type part struct {
	label  string
	tokens int
}

// largestKinds adds up sources by kind, largest first, with the fixed prompt apart from later growth.
func largestKinds(sources []analyze.Source) (parts []part) {
	for _, source := range sources {
		label := kindLabel(source.Kind)
		switch {
		case source.Kind == "unlogged" && strings.HasPrefix(source.Name, "fixed prompt"):
			label = "the " + source.Name
		case source.Kind == "unlogged":
			label = "growth that is not in the log"
		case source.Kind == "system" || source.Kind == "summary":
			label = "the " + label
		case source.Kind == "other":
			label = "content of an unknown kind"
		}
		if i := slices.IndexFunc(parts, func(p part) bool { return p.label == label }); i >= 0 {
			parts[i].tokens += source.Tokens
		} else {
			parts = append(parts, part{label, source.Tokens})
		}
	}
	slices.SortStableFunc(parts, func(a, b part) int { return b.tokens - a.tokens })
	return parts
}

// describeKinds says what dominates: Tool results are 35% of the context, thinking 26% and tool calls 18%.
func describeKinds(sources []analyze.Source, total int, whole string) string {
	const mostNamed, leastShare = 3, 10 // a part under one in leastShare is not named
	parts := first(largestKinds(sources), mostNamed)
	if len(parts) == 0 {
		return "The context is empty."
	}
	verb, label := "is", parts[0].label
	if strings.HasSuffix(label, "s") {
		verb = "are"
	}
	text := fmt.Sprintf("%s%s %s %s of %s", strings.ToUpper(label[:1]), label[1:], verb, percent(parts[0].tokens, total), whole)
	others := slices.DeleteFunc(parts[1:], func(p part) bool { return p.tokens*leastShare < total })
	for i, p := range others {
		joint := ", "
		if i == len(others)-1 {
			joint = [...]string{", and ", " and "}[i]
		}
		text += joint + p.label + " " + percent(p.tokens, total)
	}
	return text + "."
}

// describeLargestSource names the first of sources, which are ranked by size.
func describeLargestSource(sources []analyze.Source, total int) string {
	if len(sources) < 2 {
		return ""
	}
	return fmt.Sprintf("The largest source is %s, at %s.", clipEnd(sourceLabel(sources[0]), screenWidth/2), percent(sources[0].Tokens, total))
}

func weightOfSource(s analyze.Source) weight { return weight{s.Tokens, s.ResentTokens, s.Dollars} }

// writeSources ranks sources, with the advice of those that it shows. Counted is what their Count is of.
func writeSources(out page, sources []analyze.Source, total int, counted string, options AnalysisOptions) {
	sources = ranked(sources, options, weightOfSource)
	shown, largest := first(sources, options.Top), 0
	for _, source := range shown {
		largest = max(largest, source.Tokens)
	}
	t := &table{columns: []column{
		{title: "tokens", right: true, style: bold},
		{title: "share", right: true},
		{style: cyan},
		{title: counted, right: true},
		{title: "source", clip: clipEnd},
		{title: "cost", right: true},
	}}
	for _, s := range shown {
		t.add(display.Tokens(s.Tokens), percent(s.Tokens, total), bar(s.Tokens, largest), strconv.Itoa(s.Count), sourceLabel(s), dollarsIfAny(s.Dollars))
	}
	out.tables(t)
	if rest := sources[len(shown):]; len(rest) > 0 {
		tokens := 0
		for _, source := range rest {
			tokens += source.Tokens
		}
		out.note(fmt.Sprintf("%s (%s tokens); --top N lists more", display.Plural(len(rest), "more source"), display.Tokens(tokens)))
	}
	var said []string
	for _, source := range shown {
		if source.Advice != "" && isNotable(source.Tokens, total) && !slices.Contains(said, source.Advice) {
			said = append(said, source.Advice)
			out.note(source.Name + ": " + source.Advice)
		}
	}
}

// describeJump explains a rise of the context by all that was added.
func describeJump(jump analyze.Jump) string {
	const mostNamed = 3
	var parts []string
	rest := 0
	for i, source := range jump.Sources {
		if i < mostNamed {
			parts = append(parts, display.Tokens(source.Tokens)+" "+clipEnd(sourceLabel(source), screenWidth/2))
		} else {
			rest += source.Tokens
		}
	}
	if isNotable(rest, jump.Tokens) {
		parts = append(parts, display.Tokens(rest)+" from others")
	}
	if isNotable(jump.RemovedTokens, jump.Tokens) {
		parts = append(parts, "less "+display.Tokens(jump.RemovedTokens)+" removed or overestimated")
	}
	return fmt.Sprintf("Largest jump: +%s after step %d (%s).", display.Tokens(jump.Tokens), jump.Step, strings.Join(parts, ", "))
}

// sourceSums adds up the sources of many sessions. A sum's Count is of the sessions that have it.
type sourceSums struct {
	sums  []analyze.Source
	index map[[2]string]int
}

func (s *sourceSums) add(sources []analyze.Source) {
	if s.index == nil {
		s.index = map[[2]string]int{}
	}
	counted := map[int]bool{}
	for _, source := range sources {
		if source.Kind == "unlogged" && !strings.HasPrefix(source.Name, "fixed prompt") { // steps mean nothing across sessions
			source.Name, source.Advice = "later growth", ""
		}
		n, seen := s.index[[2]string{source.Kind, source.Name}]
		if !seen {
			n = len(s.sums)
			s.index[[2]string{source.Kind, source.Name}] = n
			s.sums = append(s.sums, analyze.Source{Kind: source.Kind, Name: source.Name, Advice: source.Advice})
		}
		sum := &s.sums[n]
		if !counted[n] {
			sum.Count, counted[n] = sum.Count+1, true
		}
		sum.Tokens += source.Tokens
		sum.ResentTokens += source.ResentTokens
		sum.Dollars += source.Dollars
	}
}

// bySize returns the sums, largest first.
func (s *sourceSums) bySize() []analyze.Source {
	return ranked(s.sums, AnalysisOptions{}, weightOfSource)
}
