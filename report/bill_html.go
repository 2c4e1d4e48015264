package report

import (
	"io"

	"github.com/winnow/winnow/analyze"
)

// htmlBill is a statement with the words that the other formats give it.
type htmlBill struct {
	analyze.Statement
	Title    string   `json:"title"`
	Facts    []string `json:"facts"`
	Dearest  string   `json:"dearest,omitempty"`
	Summary  []string `json:"summary"`
	KeyTitle string   `json:"key_title"`
	Note     string   `json:"note,omitempty"`
}

func (v billView) writeHTML(w io.Writer) error {
	bill := htmlBill{Statement: v.Statement, Title: v.title(), Facts: v.facts(), Dearest: v.dearest, Summary: v.summary(), KeyTitle: v.keyTitle()}
	if v.hidden > 0 {
		bill.Note = v.hiddenNote()
	}
	err := writeHTMLHead(w, "", "dom.js", "words.js", "address.js", "table.js", "bill.js")
	if err == nil {
		err = writeHTMLData(w, "bill", bill)
	}
	if err == nil {
		_, err = io.WriteString(w, htmlFoot)
	}
	return err
}
