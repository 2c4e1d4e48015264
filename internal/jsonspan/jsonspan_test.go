package jsonspan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzParse holds the parser to the standard library's verdict and decoding.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-2.5e+3,true,null,"x\n\u00e9\ud83c\udf89\/"],"\u0062":{}}`, `"\ud83c"`, `[1,]`, `{"a" 1}`, `01`, `-`, `1.`, `1e`,
		"\"tab\there\"", `"\x"`, `"\u12"`, ` [ ] `, `nul`, `{} {}`, `"!#  padding to fill a word \\"`, "",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		v, err := Parse(src, 0)
		if syntax := (*SyntaxError)(nil); errors.As(err, &syntax) && syntax.OverLimit {
			return
		}
		if valid := json.Valid(src); valid != (err == nil) {
			t.Fatalf("%q: valid is %v, but Parse says %v", src, valid, err)
		}
		if err != nil || !utf8.Valid(src) {
			return
		}
		if want, got := decode(t, src), decode(t, v.AppendCompact(nil)); !reflect.DeepEqual(got, want) {
			t.Fatalf("%q compacts to %v", src, got)
		}
		if text, ok := decode(t, src).(string); ok && (v.Str() != text || decode(t, []byte(Quote(text))) != text) {
			t.Fatalf("%q reads as %q and is quoted as %s", src, v.Str(), Quote(text))
		}
	})
}

func decode(t *testing.T, src []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(src))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%q: %v", src, err)
	}
	return value
}

func TestSpansHoldInLazilyIndexedDocuments(t *testing.T) {
	const base, count = 7, eagerNodes
	var items []string
	for i := range count {
		items = append(items, fmt.Sprintf(`{"a":{"n":%d}}`, i))
	}
	src := []byte(`{"list":[` + strings.Join(items, ",") + `],"last":{"k":[1]}}`)
	v, err := Parse(src, base)
	if err != nil {
		t.Fatal(err)
	}
	seen := 0
	for item := range v.Get("list").Items() {
		span := item.Get("a", "n").MemberSpan()
		if got, want := string(src[span.Start-base:span.End-base]), fmt.Sprintf(`"n":%d`, seen); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
		seen++
	}
	if seen != count || v.Get("last", "k").First().Int() != 1 {
		t.Fatalf("saw %d items, and last is %s", seen, v.Get("last").Raw())
	}
}

func TestDuplicateKeys(t *testing.T) {
	src := `{"a":{"k":1,"\u006b":2},"b":3}`
	v, _ := Parse([]byte(src), 0)
	if got := v.Get("a", "k").Int(); got != 2 {
		t.Errorf("got %d, want the last", got)
	}
	if key, _ := v.DuplicateKey(v.Get("a", "k").Span().Start); key != "k" {
		t.Errorf("got duplicate %q, want k", key)
	}
	if key, found := v.DuplicateKey(v.Get("b").Span().Start); found {
		t.Errorf("%q is not on the way to b", key)
	}
}

func TestLoneSurrogates(t *testing.T) {
	for src, want := range map[string]bool{`["\ud83c"]`: true, `"\udf89\ud83c"`: true, `"\ud83c\udf89"`: false, `"\\ud83c"`: false} {
		if v, _ := Parse([]byte(src), 0); v.HasLoneSurrogate() != want {
			t.Errorf("%s: want %v", src, want)
		}
	}
}

func TestIntTakesQuotedNumbers(t *testing.T) {
	for text, want := range map[string]int{`12`: 12, `"12"`: 12, `1.5e1`: 15, `"12 apples"`: 0, `""`: 0, `null`: 0} {
		v, err := ParseString(text)
		if got := v.Int(); err != nil || got != want {
			t.Errorf("%s is %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestLongArraysNeedFewNodes(t *testing.T) {
	const count = 10 * eagerNodes
	var src []byte
	for i := range count {
		src = fmt.Appendf(src, []string{`,%d`, ` , [%d]`, ",\n\"%d\" "}[i%3], i)
	}
	src[0] = '['
	v, err := Parse(append(src, ']'), 0)
	if err != nil {
		t.Fatal(err)
	}
	seen := 0
	for item := range v.Items() {
		if got := item.First().Or(item).Int(); got != seen || item.MemberSpan() != item.Span() {
			t.Fatalf("item %d is %s", seen, item.Raw())
		}
		seen++
	}
	if seen != count || v.Len() != count || len(v.parser.nodes) > 2*eagerNodes {
		t.Errorf("saw %d of %d items, in %d nodes", seen, v.Len(), len(v.parser.nodes))
	}
	for _, end := range []string{",]", "", ",", " 1]"} {
		if _, err := Parse(append(src, end...), 0); err == nil {
			t.Errorf("accepted an array that ends with %q", end)
		}
	}
}
