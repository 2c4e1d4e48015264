package handoff

import (
	"encoding/json"
	"strings"

	"github.com/winnow/winnow/internal/facts"
)

// State returns the handoff as a JSON object. Call it on what Fit returns.
func (h *Handoff) State() ([]byte, error) {
	pins := map[string]string{}
	for _, pin := range h.Facts.Pins {
		pins[pin.Key] = pin.Value
	}
	full := *h
	full.Outcomes, full.Instructions, full.Done = orEmpty(h.Outcomes), orEmpty(h.Instructions), orEmpty(h.Done)
	full.LastCalls, full.Open, full.Todo = orEmpty(h.LastCalls), orEmpty(h.Open), orEmpty(h.Todo)
	full.Commands, full.Abandoned, full.Remarks, full.Earlier = orEmpty(h.Commands), orEmpty(h.Abandoned), orEmpty(h.Remarks), orEmpty(h.Earlier)
	var state strings.Builder
	encoder := json.NewEncoder(&state)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(struct {
		Schema int `json:"schema"`
		*Handoff
		Answered bool              `json:"answered"`
		Pins     map[string]string `json:"pins"`
		Records  []*facts.Record   `json:"facts"`
	}{formatVersion, &full, h.concluded || h.answered, pins, orEmpty(h.Facts.Records)})
	return []byte(state.String()), err
}

func orEmpty[T any](items []T) []T { return append([]T{}, items...) }
