package reader_test

import (
	"io"
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/format/reader"
)

func TestLedgersPushNoTitleOutOfReach(t *testing.T) {
	const title, reply = `{"aiTitle":"Slow checkout"}` + "\n", `{"content":"Done."}` + "\n"
	log := title + `{"content":"<ledger winnow=\"2\">` + strings.Repeat("x", 2*reader.TailBytes) + `"}` + "\n" + reply
	distances := map[string]int64{}
	for line, following := range new(reader.OverviewReader).Backward(io.NewSectionReader(strings.NewReader(log), 0, int64(len(log)))) {
		distances[string(line)] = following
	}
	if distances[title] != int64(len(reply)) {
		t.Errorf("%d bytes follow the title", distances[title])
	}
}
