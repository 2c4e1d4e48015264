package archive

import (
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/ledger"
	"github.com/winnow/winnow/internal/placeholder"
)

// FoldedSections returns the sections that suit, from the originals that a file's ledgers point to.
// Those are found by their names, and so even where no patch fits the file any more.
func (c *Catalog) FoldedSections(file *format.File, suits func(ledger.Section) bool) (found []ledger.Section, err error) {
	if err := c.addAllOf(file); err != nil {
		return nil, err
	}
	var search func(text string)
	search = func(text string) {
		fold, _, _ := placeholder.ParseFold(text)
		original, _ := c.originalAt(fold.Original) // one that is missing has no sections
		for _, s := range ledger.Sections(original.Data) {
			if s.Title == ledger.EarlierLedger { // it cannot lead back, since a name is a hash of its content
				search(string(s.Text))
			} else if suits(s) {
				found = append(found, s)
			}
		}
	}
	for _, t := range file.Transcripts {
		for i, block := range t.LiveBlocks() {
			if block.IsLedger() {
				search(t.Text(i))
			}
		}
	}
	return found, nil
}
