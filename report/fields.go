package report

import (
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
)

const fieldsCaveat = "A field can inform a decision without being quoted. Read the rules, and test your agent under them."

// FieldsOptions say how to render field rules. The zero value is a plain table.
type FieldsOptions struct {
	Format string // "table", "json", or "yaml" for settings
	Color  bool
}

// WriteFields writes which fields can go.
func WriteFields(w io.Writer, rules analyze.FieldRules, options FieldsOptions) error {
	switch options.Format {
	case "json":
		return writeJSON(w, struct {
			Schema int `json:"schema"`
			analyze.FieldRules
			Caveat string `json:"caveat"`
		}{schemaVersion, rules, fieldsCaveat})
	case "yaml":
		return writeFieldSettings(w, rules)
	case "table", "":
	default:
		return display.Unknown("format", options.Format, []string{"table", "json", "yaml"})
	}
	p := &terminalPage{color: options.Color}
	p.title(display.Plural(rules.Sessions, "session"), display.Plural(len(rules.Tools), "tool")+" with JSON", rules.CountMethod)
	p.paragraph(describeFieldRules(rules)...)
	for _, tool := range rules.Tools {
		p.line("")
		p.title(tool.Tool, display.Plural(tool.Sessions, "session"), display.Tokens(tool.Tokens)+" tokens", percent(tool.SavedTokens, tool.Tokens)+" can go")
		p.table(fieldTable(tool))
	}
	return writePage(w, p)
}

func describeFieldRules(rules analyze.FieldRules) []string {
	switch {
	case len(rules.Tools) == 0:
		return []string{"No tool returned JSON that the model replied to. Shell output and files are left out."}
	case rules.SavedTokens == 0:
		return []string{"No field can go."}
	}
	saves := fmt.Sprintf("The rules drop %s of %s tokens of JSON (%s)",
		display.Tokens(rules.SavedTokens), display.Tokens(rules.Tokens), percent(rules.SavedTokens, rules.Tokens))
	if rules.SavedDollars > 0 {
		saves += ", which cost " + display.Dollars(rules.SavedDollars) + " to send"
	}
	fared := "They rest on one task, and could not be tried on another. Give more sessions."
	if held := rules.HeldOut; held != nil {
		fared = fmt.Sprintf("Tried on sessions that they were not made from, they drop %s, and %d of %d lose a field they used.",
			percent(held.SavedTokens, rules.Tokens), held.SessionsLost, rules.Sessions)
	}
	return []string{saves + ".", fared, fieldsCaveat}
}

func fieldTable(tool analyze.ToolFields) *table {
	t := newTable(clipped("field", clipStart), figure("tokens"), figure("cost"), figure("used in"), words("rule").in(bold))
	rule := map[string]string{
		"": "drop", "used": "keep",
		"essential": "keep: an id, a status or an error", "rare": "keep: too few sessions", "namesake": "keep: named like one that stays",
	}
	for _, f := range tool.Fields {
		t.add(f.Path, display.Tokens(f.Tokens), dollarsIfAny(f.Dollars), fmt.Sprintf("%d of %d", f.SessionsUsed, f.Sessions), rule[f.Why])
	}
	return t
}

// writeFieldSettings lists fields to drop, and not to keep, so that one which no session had, such as an error, gets through.
func writeFieldSettings(w io.Writer, rules analyze.FieldRules) error {
	type rule struct {
		Name string
		Drop []string
	}
	var settings struct{ Tools []rule }
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`)
	for _, tool := range rules.Tools {
		if len(tool.Drop) > 0 {
			settings.Tools = append(settings.Tools, rule{literal.Replace(tool.Tool), tool.Drop})
		}
	}
	if _, err := io.WriteString(w, "# "+strings.Join(describeFieldRules(rules), "\n# ")+"\n"); err != nil {
		return err
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return encoder.Encode(settings)
}
