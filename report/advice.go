package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/advice"
	"github.com/winnow/winnow/internal/display"
)

// AdviceOptions say how to render advice, and what goes into its commands.
type AdviceOptions struct {
	Format string // one of AdviceFormats
	Color  bool
	Path   string   // of the input
	Next   string   // the request that was asked about
	Flags  []string // that the input must be read with, as they would be typed
	// SessionName, such as "@4a37fa2d", stands for Path in the commands, which then write where the session's client finds it.
	SessionName string
}

// AdviceFormats names the formats of WriteAdvice, the default first.
func AdviceFormats() []string { return []string{"table", "json"} }

// WriteAdvice writes the advice for each conversation of one input. In JSON, each is an object.
func WriteAdvice(w io.Writer, all []compact.Advice, options AdviceOptions) error {
	if err := checkFormat(options.Format, AdviceFormats()); err != nil {
		return err
	}
	out := &terminalPage{color: options.Color}
	for i, a := range all {
		a.First.Command = options.command(a.Advice, a)
		if options.Format == "json" {
			if err := adviceJSON(w, a, options); err != nil {
				return err
			}
			continue
		}
		if i > 0 {
			out.line("")
		}
		writeAdvice(out, a)
	}
	return writePage(w, out)
}

// command returns what carries a choice out, or "" if there is nothing to run.
func (o AdviceOptions) command(choice string, a compact.Advice) string {
	commands := advice.Commands{Path: o.Path, Source: cmp.Or(a.Source, o.Path), Flags: o.Flags, Session: o.SessionName, ReadOnly: a.ReadOnly}
	return commands.Carry(choice, a.Deep, o.Next)
}

// describeAction says what to do first with a session and what that saves, in the same words for every command.
func describeAction(a analyze.Action, session string) string {
	what := "compact " + session
	switch {
	case a.Advice == advice.Summary:
		what = "replace " + session + " with a handoff"
	case a.Advice == advice.Empty:
		what = "replace " + session + " with an empty history"
	case a.Advice != advice.Compact:
		return "First: go on as it is. " + a.Reason
	case a.Deep:
		what += " with --deep"
	}
	text := fmt.Sprintf("First: %s. Each request saves about %s tokens (%s)", what, display.Tokens(a.SavesTokens), percent(a.SavesTokens, a.Tokens))
	if a.SavesDollars > 0 {
		text += " and " + display.Dollars(a.SavesDollars)
	}
	if a.BreakEven > 1 {
		text += fmt.Sprintf(", which pays for writing the prompt cache again after %d requests", a.BreakEven)
	}
	return text + "."
}

// writeAction opens a report with what to do first.
func writeAction(out page, a analyze.Action) {
	if inTheClient[a.Advice] != "" && (a.Command == "" || printsHandoff(a.Command)) {
		out.paragraph(describeAction(a, "it"), "This log is read only, so "+inTheClient[a.Advice])
	} else {
		out.paragraph(describeAction(a, "it"))
	}
	if a.Command != "" {
		out.code(a.Command)
	}
}

// printsHandoff reports whether a command is the one that a read-only log has.
func printsHandoff(command string) bool { return strings.HasSuffix(command, "--format markdown") }

// inTheClient says how to follow advice without rewriting the log.
var inTheClient = map[string]string{
	advice.Compact: "use the client's own compaction.",
	advice.Summary: "start a new session in the client, and paste this handoff into it.",
	advice.Empty:   "start a new session in the client.",
}

func adviceJSON(w io.Writer, a compact.Advice, options AdviceOptions) error {
	type choice struct {
		compact.Choice
		Command string `json:"command"`
	}
	var choices []choice
	for _, c := range a.Choices {
		choices = append(choices, choice{c, options.command(c.Name, a)})
	}
	encoder := newJSONEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Schema int `json:"schema"`
		compact.Advice
		Choices []choice `json:"choices"`
		Command string   `json:"command"`
	}{schemaVersion, a, choices, a.First.Command})
}

func writeAdvice(out page, a compact.Advice) {
	out.title(a.Source, "advice: "+a.Advice)
	writeAction(out, analyze.Action(a.First))
	if a.Advice == advice.Continue { // its reason has just been given
		a.Reasons = slices.DeleteFunc(slices.Clone(a.Reasons), func(reason string) bool { return reason == a.First.Reason })
	}
	out.paragraph(a.Reasons...)
	choices := newTable(words("choice"), figure("tokens ("+a.CountMethod+")"), words("breaks even"), words("").in(bold))
	for _, c := range a.Choices {
		breakEven, chosen := display.Plural(c.BreakEven, "request"), ""
		switch {
		case c.Name == advice.Continue:
			breakEven = ""
		case c.BreakEven < 0:
			breakEven = "never"
		case c.BreakEven == 0:
			breakEven = "at once"
		}
		if c.Name == a.Advice {
			chosen = "← advised"
		}
		choices.add(c.Name, display.Tokens(c.Tokens), breakEven, chosen)
	}
	out.table(choices)
}
