package source

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/parallel"
)

// streamed is a source that is read as a large file is.
func streamed(text string) *Source {
	return &Source{stream: strings.NewReader(text), size: int64(len(text))}
}

// scanned describes everything that a scan finds.
func scanned(s *Scanner) (found []string) {
	defer s.Close()
	for s.Next() {
		record := s.Record()
		found = append(found, fmt.Sprint(record.Span(), s.Line(record.Span().End), s.Line(record.Span().Start), len(record.Get("a").Bytes()), record.Len()))
	}
	return append(found, fmt.Sprint(s.Broken, s.Err()))
}

func TestScanningAheadFindsTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	record := func(size int) string { return `{"a":"` + strings.Repeat("x", random.IntN(size)) + `"}` }
	odd := []func() string{
		func() string { return record(3*chunkSize) + "\n" },
		func() string { return record(2*overhang) + "\r\n" },
		func() string { return record(100) + record(100) + " " },
		func() string { return "{\n\"b\":[\n" + record(overhang) + ",\n" + record(100) + "\n]}\n" },
		func() string { return record(1000)[:7] + "\n" },
		func() string { return "{\"b\":[\n  1,\n" + record(100) + "\n" },
		func() string { return "# " + record(2*chunkSize) + "\n" },
		func() string { return strings.Repeat("\n", random.IntN(2*chunkSize)) },
		func() string { return byteOrderMark + "[1]\nwords\n" },
	}
	for round := range 30 {
		// The first line ends at, or beside, the end of the first chunk.
		text := []byte(`{"a":"` + strings.Repeat("x", chunkSize-11+round%5) + "\"}\n")
		for len(text) < 6*chunkSize {
			if random.IntN(40) == 0 {
				text = append(text, odd[random.IntN(len(odd))]()...)
			}
			text = append(text, record(5000)+"\n"...)
		}
		text = text[:len(text)-round%3]
		want := scanned(FromText("", text).Scan())
		for name, scanner := range map[string]*Scanner{"held": FromText("", text).ScanAhead(), "streamed": streamed(string(text)).ScanAhead()} {
			if got := scanned(scanner); !slices.Equal(got, want) {
				t.Fatalf("round %d, %s: %d records and %s; want %d and %s", round, name, len(got)-1, got[len(got)-1], len(want)-1, want[len(want)-1])
			}
		}
		// With a scan on every core, cores fall idle and are taken again in the middle of a text.
		cores, sameSize := runtime.GOMAXPROCS(0), func([]byte) int64 { return 0 }
		scan := func(text []byte) []string { return scanned(FromText("", text).ScanAhead()) }
		for _, got := range parallel.InOrder(slices.Repeat([][]byte{text}, cores+1), cores, sameSize, scan) {
			if !slices.Equal(got, want) {
				t.Fatalf("round %d, on busy cores: %d records; want %d", round, len(got)-1, len(want)-1)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"{}\n" + strings.Repeat("x\n", maxBroken), ""},
		{"{}\n" + strings.Repeat("x\n", maxBroken+1), "more than 10000 lines are broken; the first is line 2"},
		{"{}\n" + strings.Repeat("[\n", 900) + strings.Repeat("0,", 50_000), "never finished; the first is line 2"},
		{strings.Repeat("{}\n", freeParts), ""},
		{strings.Repeat("{}\n", freeParts+1), "line 500001: over a limit"},
	} {
		s := streamed(c.text).ScanAhead()
		for s.Next() {
			continue
		}
		s.Close()
		if err := s.Err(); errors.Is(err, ErrOverLimit) != (c.want != "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%.20q: got %v, want %q", c.text, err, c.want)
		}
	}
}
