package strategy

import (
	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/transcript"
)

// trimFields applies the field rules to results of any age.
func trimFields(v *View) (p Proposal) {
	for _, i := range v.results {
		if rule, found := v.fieldRule(i); found {
			text, _ := v.clean(i, v.t.Text(i)) // colours would hide JSON from this run, and not from the next
			if text, matched := fields.Apply(text, rule); matched {
				p.Edits = append(p.Edits, Edit{Block: i, Rewrite: transcript.Rewrite{Text: text, KeepMedia: true}})
			}
		}
	}
	return p
}

func (v *View) fieldRule(i int) (fields.Rule, bool) {
	if len(v.Fields) == 0 || !v.editable(i) || v.t.Blocks[i].Marked {
		return fields.Rule{}, false
	}
	return fields.For(v.Fields, v.t.Blocks[i].Tool)
}

// Unmatched lists the results in which their tool's list of fields to keep found nothing.
func (d *Draft) Unmatched() []int {
	return d.where(func(i int) bool {
		rule, found := d.fieldRule(i)
		if d.trimmed[i] || !found || len(rule.Keep) == 0 || d.t.Blocks[i].IsError {
			return false
		}
		_, matched := fields.Apply(d.t.Text(i), rule) // the rules have not run if the edits were put off
		return !matched
	})
}
