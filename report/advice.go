package report

import (
	"cmp"
	"io"
	"path/filepath"
	"strings"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/source"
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
	for i, advice := range all {
		var err error
		if options.Format == "json" {
			err = adviceJSON(w, advice, options)
		} else {
			text := advicePage(advice, options)
			if i > 0 {
				text = "\n" + text
			}
			_, err = io.WriteString(w, text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// command returns what carries a choice out, or "" if there is nothing to do.
func (o AdviceOptions) command(choice string, advice compact.Advice) string {
	readOnly := advice.ReadOnly
	words := []string{"winnow", "fresh", cmp.Or(o.SessionName, o.Path)}
	switch {
	case readOnly && choice == compact.AdviseSummary:
		return display.ShellLine(append(append(words, o.Flags...), "--format", "markdown"))
	case readOnly || choice == compact.AdviseContinue:
		return ""
	case choice == compact.AdviseCompact:
		if words[1] = "compact"; advice.Deep {
			words = append(words, "--deep")
		}
	case choice == compact.AdviseEmpty:
		words = append(words, "--empty")
	}
	if o.Next != "" && words[1] == "fresh" {
		words = append(words, "--next", o.Next)
	}
	switch words = append(words, o.Flags...); {
	case o.SessionName != "" && words[1] == "compact":
		return display.ShellLine(append(words, "-w"))
	case o.SessionName != "":
		return display.ShellLine(append(words, "--install"))
	}
	name := source.WithoutCompressionSuffix(filepath.Base(o.Path))
	extension := filepath.Ext(name)
	if name == "-" {
		name = "history"
	}
	return display.ShellLine(append(words, "-o", strings.TrimSuffix(name, extension)+"."+words[1]+cmp.Or(extension, ".json")))
}

// inTheClient says how to follow advice without rewriting the log.
func inTheClient(choice string) string {
	switch choice {
	case compact.AdviseCompact:
		return "use the client's own compaction."
	case compact.AdviseSummary:
		return "start a new session in the client, and paste this handoff into it."
	}
	return "start a new session in the client."
}

func adviceJSON(w io.Writer, advice compact.Advice, options AdviceOptions) error {
	type choice struct {
		compact.Choice
		Command string `json:"command"`
	}
	var choices []choice
	for _, c := range advice.Choices {
		choices = append(choices, choice{c, options.command(c.Name, advice)})
	}
	encoder := newJSONEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Schema int `json:"schema"`
		compact.Advice
		Choices []choice `json:"choices"`
		Command string   `json:"command"`
	}{schemaVersion, advice, choices, options.command(advice.Advice, advice)})
}

func advicePage(advice compact.Advice, options AdviceOptions) string {
	p := &terminalPage{color: options.Color}
	p.title(advice.Source, "advice: "+advice.Advice)
	p.paragraph(advice.Reasons...)
	choices := table{columns: []column{{title: "choice"}, {title: "tokens (" + advice.CountMethod + ")", right: true}, {title: "breaks even"}, {style: bold}}}
	for _, c := range advice.Choices {
		breakEven, chosen := display.Plural(c.BreakEven, "request"), ""
		switch {
		case c.Name == compact.AdviseContinue:
			breakEven = ""
		case c.BreakEven < 0:
			breakEven = "never"
		case c.BreakEven == 0:
			breakEven = "at once"
		}
		if c.Name == advice.Advice {
			chosen = "← advised"
		}
		choices.add(c.Name, display.Tokens(c.Tokens), breakEven, chosen)
	}
	p.tables(&choices)
	if advice.Advice == compact.AdviseContinue {
		p.paragraph("Nothing to run: send the next request as it is.")
	} else if advice.ReadOnly {
		p.paragraph("This log is read only, so " + inTheClient(advice.Advice))
	}
	if command := options.command(advice.Advice, advice); command != "" {
		p.line("\n" + cyan.paint(safeLine(command), p.color))
	}
	return p.String()
}
