package format

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/winnow/winnow/internal/dev/synth"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

func TestSettingTheInputAsideChangesNothing(t *testing.T) {
	var log bytes.Buffer
	if err := synth.Log(&log, 1, synth.Limit{Steps: 30}); err != nil {
		t.Fatal(err)
	}
	f, err := Read(source.FromText("log", log.Bytes()), Options{})
	if err != nil {
		t.Fatal(err)
	}
	input, plans := f.Transcripts[0], make([]transcript.Plan, 1)
	plan := func() {
		for i, block := range input.LiveBlocks() {
			if block.Kind == transcript.ToolResult && block.Step < 20 {
				plans[0].Rewrite(i, transcript.Rewrite{Text: "gone"})
			}
		}
	}
	plan()
	want, err := f.Apply(plans)
	if err != nil {
		t.Fatal(err)
	}
	before := input.Size()
	for range 2 { // as when a budget was missed, and the input is planned again
		plan()
		var size transcript.Size
		got, err := f.applyLean(plans, func(output *File) {
			if size = output.Transcripts[0].Size(); input.Blocks != nil {
				t.Error("the input was not set aside")
			}
		}, 1)
		if err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(got.Splices, want.Splices) || size != want.Transcripts[0].Size() || input.Size() != before {
			t.Fatalf("got %d splices and %v, from %v; want %d and %v, from %v",
				len(got.Splices), size, input.Size(), len(want.Splices), want.Transcripts[0].Size(), before)
		}
	}
}
