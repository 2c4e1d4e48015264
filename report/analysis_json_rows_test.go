package report

import (
	"io"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/dev/seeded"
)

// The fields are found by reflection, so one that is added to a row and not to its encoder fails here.
func TestRowsAreWhatEncodingJSONWrites(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var result analyze.Result
		var request analyze.Request
		fillAtRandom(t, reflect.ValueOf(&result).Elem())
		fillAtRandom(t, reflect.ValueOf(&request).Elem())

		j := newJSONAnalysis(io.Discard, AnalysisOptions{}).(*jsonAnalysis)
		j.result(&result)
		j.request(&request)
		want := string(j.encode(result))
		if want += string(j.encode(request)); string(j.row) != want || j.err != nil {
			t.Fatalf("got  %s\nwant %s\nerror: %v", j.row, want, j.err)
		}
	})
}

func fillAtRandom(t *rapid.T, v reflect.Value) {
	switch field := v.Addr().Interface().(type) {
	case *bool:
		*field = rapid.Bool().Draw(t, "flag")
	case *int:
		*field = rapid.OneOf(rapid.Just(0), rapid.Int()).Draw(t, "count")
	case *float64:
		*field = rapid.OneOf(rapid.Just(0.0), rapid.Float64Range(0, 10), rapid.Float64()).Draw(t, "amount")
	case *string:
		*field = rapid.OneOf(rapid.String(), rapid.StringMatching(`[\x00-\x7f]{0,3}`), rapid.Just("a ##[b")).Draw(t, "text")
	case *time.Time:
		if rapid.Bool().Draw(t, "has a time") {
			*field = time.UnixMicro(rapid.Int64Range(0, 1<<52).Draw(t, "time")).In(time.FixedZone("", 3600*rapid.IntRange(-1, 1).Draw(t, "zone")))
		}
	case **analyze.Kinds:
		if rapid.Bool().Draw(t, "has kinds") {
			*field = new(analyze.Kinds)
			fillAtRandom(t, v.Elem())
		}
	default:
		for i := range v.NumField() {
			fillAtRandom(t, v.Field(i))
		}
	}
}
