package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
)

// sourceLabel names a source among those of other kinds.
func sourceLabel(kind, name string) string {
	switch {
	case kind == "tool_result" && name == "":
		return "results with no call"
	case name == kindLabel(kind):
		return name
	}
	return name + sourceSuffixes[kind]
}

// sourceSuffixes mark a system text too, because another client may inject one of the same name.
var sourceSuffixes = map[string]string{
	"tool_result": " results", "tool_use": " arguments", "tools": " definitions", "system": " (system)", "unlogged": " (" + notInTheLog + ")",
}

const notInTheLog = "not in the log"

// A part under one in leastShare of the context is not spoken of.
const leastShare = 10

var kindLabels = map[string]string{
	"unlogged": notInTheLog, "system": "system prompt", "tools": "tool definitions", "tool_use": "tool calls", "tool_result": "tool results",
	"user": "user text", "assistant": "assistant text", "injected": "injected text",
}

func kindLabel(kind string) string { return cmp.Or(kindLabels[kind], kind) }

// part is a labelled share of a context.
type part struct {
	label  string
	tokens int
}

// largestKinds adds up sources by kind, largest first, with the fixed prompt apart from later growth.
func largestKinds(sources []analyze.Source) (parts []part) {
	for _, source := range sources {
		if source.Tokens == 0 {
			continue
		}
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
	const mostNamed = 3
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

// sourceRow is a source with, for a shell's results, the part that each program gave.
type sourceRow struct {
	analyze.Source
	Programs []analyze.Source `json:"programs,omitempty"` // largest first
}

// label names a source, and as many of its programs as fit.
func (r sourceRow) label() string {
	const room = 56
	label, joint := sourceLabel(r.Kind, r.Name), ": "
	for _, program := range r.Programs {
		longer := label + joint + program.Name + " " + display.Tokens(program.Tokens)
		if program.Tokens == 0 || joint == ", " && widthOf(longer) > room {
			break
		}
		label, joint = longer, ", "
	}
	return label
}

func weightOfSource(s sourceRow) weight { return weight{s.Tokens, s.ResentTokens, s.Dollars} }

// programSums adds up the live results of shells by their tool, and then by the program that ran.
type programSums map[string]sourceSums

func (all programSums) add(results []analyze.Result) {
	for i := range results {
		r := &results[i]
		if r.Program == "" || !r.Live {
			continue
		}
		if all[r.Tool] == nil {
			all[r.Tool] = sourceSums{}
		}
		sum := all[r.Tool].of("tool_result", r.Program)
		sum.Count, sum.Tokens = sum.Count+1, sum.Tokens+r.Tokens
	}
}

// divide returns the sources with their programs.
func (all programSums) divide(sources []analyze.Source) []sourceRow {
	rows := make([]sourceRow, len(sources))
	for i, source := range sources {
		if rows[i].Source = source; source.Kind == "tool_result" {
			rows[i].Programs = all[source.Name].ranked()
		}
	}
	return rows
}

// writeSources ranks sources, with the advice of the weighty ones. Counted is what their Count is of.
func writeSources(out page, sources []sourceRow, total int, counted string, options AnalysisOptions) {
	sources = ranked(sources, options, weightOfSource)
	shown, largest := first(sources, options.rows(fewRows)), 0
	for _, source := range shown {
		largest = max(largest, source.Tokens)
	}
	t := newTable(figure("tokens").in(bold), figure("share"), bars, figure(counted), clipped("source", clipEnd), figure("cost"))
	for _, s := range shown {
		t.add(display.Tokens(s.Tokens), percent(s.Tokens, total), bar(s.Tokens, largest), strconv.Itoa(s.Count), s.label(), dollarsIfAny(s.Dollars))
	}
	if rest := sources[len(shown):]; len(rest) > 0 {
		tokens, dollars := 0, 0.0
		for _, source := range rest {
			tokens, dollars = tokens+source.Tokens, dollars+source.Dollars
		}
		t.add(display.Tokens(tokens), percent(tokens, total), "", "", display.Plural(len(rest), "more source"), dollarsIfAny(dollars))
	}
	out.table(t)
	for _, source := range shown {
		if source.Advice != "" && source.Tokens*leastShare >= total {
			out.note(source.Name + ": " + source.Advice)
		}
	}
}

// sourceSums adds up sources by kind and name.
type sourceSums map[[2]string]*analyze.Source

func (sums sourceSums) of(kind, name string) *analyze.Source {
	key := [2]string{kind, name}
	if sums[key] == nil {
		sums[key] = &analyze.Source{Kind: kind, Name: name}
	}
	return sums[key]
}

// addSession adds a session's live sources. A sum's Count is then of the sessions that have it.
func (sums sourceSums) addSession(sources []analyze.Source) {
	counted := map[*analyze.Source]bool{}
	for _, source := range sources {
		if source.Tokens == 0 {
			continue
		}
		if source.Kind == "unlogged" && !strings.HasPrefix(source.Name, "fixed prompt") { // steps mean nothing across sessions
			source.Name, source.Advice = "later growth", ""
		}
		sum := sums.of(source.Kind, source.Name)
		if !counted[sum] {
			sum.Count, counted[sum] = sum.Count+1, true
		}
		sum.Tokens, sum.Advice = sum.Tokens+source.Tokens, cmp.Or(sum.Advice, source.Advice)
	}
}

// ranked returns the sums, largest first.
func (sums sourceSums) ranked() (sources []analyze.Source) {
	for _, sum := range sums {
		sources = append(sources, *sum)
	}
	slices.SortFunc(sources, func(a, b analyze.Source) int {
		return cmp.Or(b.Tokens-a.Tokens, strings.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name))
	})
	return sources
}
