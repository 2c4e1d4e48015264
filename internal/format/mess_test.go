package format_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/source"
)

// measure describes all that a file's figures rest on.
func measure(t *testing.T, file *format.File) string {
	t.Helper()
	var figures strings.Builder
	fmt.Fprintln(&figures, len(file.Broken), "broken")
	for _, history := range file.Transcripts {
		fmt.Fprintln(&figures, history.Format, history.Model.Name, len(history.Steps), len(history.Faults))
		for _, block := range history.Blocks {
			fmt.Fprintln(&figures, block.Kind, block.Tool, block.Tokens, block.Step, block.Until, block.Live, block.IsError)
		}
	}
	return figures.String()
}

// layOut writes each of a file's values again.
func layOut(data []byte, write func(out *bytes.Buffer, value []byte)) []byte {
	var out bytes.Buffer
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			return out.Bytes()
		}
		write(&out, value)
	}
}

func inUTF16(data []byte) (out []byte) {
	for _, unit := range utf16.Encode([]rune("\ufeff" + string(data))) {
		out = binary.LittleEndian.AppendUint16(out, unit)
	}
	return out
}

func withCRLF(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")) }

func packed(compression source.Compression) func([]byte) []byte {
	return func(data []byte) []byte {
		var out bytes.Buffer
		_ = compression.Pack(&out, func(w io.Writer) error { // a failure leaves a file that cannot be read
			_, err := w.Write(data)
			return err
		})
		return out.Bytes()
	}
}

func TestMessChangesNoFigure(t *testing.T) {
	role := regexp.MustCompile(`"role": ?"\w+"`)
	for name, mess := range map[string]func([]byte) []byte{
		"byte-order mark":  func(data []byte) []byte { return append([]byte("\ufeff"), data...) },
		"PowerShell":       func(data []byte) []byte { return inUTF16(withCRLF(data)) },
		"no final newline": bytes.TrimSpace,
		"gzip":             packed(source.Gzip),
		"zstd":             packed(source.Zstd),
		"escapes":          func(data []byte) []byte { return bytes.ReplaceAll(data, []byte(" the "), []byte(` \u0074he `)) },
		"upper-case roles": func(data []byte) []byte {
			return role.ReplaceAllFunc(data, func(member []byte) []byte { return append([]byte(`"role"`), bytes.ToUpper(member[6:])...) })
		},
		"pretty": func(data []byte) []byte {
			return layOut(data, func(out *bytes.Buffer, value []byte) { _ = json.Indent(out, value, "", "\t") })
		},
		"run together": func(data []byte) []byte {
			return layOut(data, func(out *bytes.Buffer, value []byte) { _ = json.Compact(out, value) })
		},
		"comments and unknown records": func(data []byte) []byte {
			return layOut(data, func(out *bytes.Buffer, value []byte) {
				fmt.Fprintf(out, "// saved\n\n{\"x\":1}\n# by hand\n%s\n", value)
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, data := range seeds(t, 100<<10) {
				clean, err := read(data)
				messy, messyErr := read(mess(data))
				if err := errors.Join(err, messyErr); err != nil {
					t.Fatal(err)
				}
				if got, want := measure(t, messy), measure(t, clean); got != want {
					t.Fatalf("got\n%swant\n%s", got, want)
				}
				checkPlans(t, mess(data), 3)
			}
		})
	}
}

func TestRewritesKeepEncodingAndLineEnds(t *testing.T) {
	for _, data := range seeds(t, 100<<10) {
		var outputs [2]bytes.Buffer
		for i, input := range [][]byte{data, inUTF16(withCRLF(data))} {
			file, err := read(input)
			if err != nil {
				t.Fatal(err)
			}
			if file.Writable() != nil {
				continue
			}
			edited, err := file.Apply(randomPlans(file, 2, "é"))
			if err != nil || edited.Source.Write(&outputs[i]) != nil {
				t.Fatal(err)
			}
		}
		if want := inUTF16(withCRLF(outputs[0].Bytes())); outputs[0].Len() > 0 && !bytes.Equal(outputs[1].Bytes(), want) {
			t.Fatalf("the output in UTF-16 with CRLF is not that of\n%.300s", outputs[0].Bytes())
		}
	}
}

func TestAnArchiveOverTheLimitIsRefusedInLittleMemory(t *testing.T) {
	const member = 4 << 20
	archive := bytes.Repeat(packed(source.Gzip)(make([]byte, member)), source.MaxHeld/member+1)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := read(archive)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), "limit of 1 GiB") || used > 100<<20 {
		t.Fatalf("allocated %d MiB, with the error %v", used>>20, err)
	}
}
