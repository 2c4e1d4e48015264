package source

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestUTF16IsReadOnlyIfItCanBeWrittenBack(t *testing.T) {
	for input, wantErr := range map[string]string{
		"\xff\xfe[\x00\xfd\xff\x3c\xd8\x3e\xdf]\x00": "", // a real U+FFFD, and a pair
		"\xfe\xff\x00[\x00]":                         "",
		"\xff\xfe[\x00]":                             "offset 4: half a character",
		"\xff\xfe[\x00\x3c\xd8]\x00":                 "offset 4: half a character",
		"\xfe\xff\xff\xfd\x00[\xdf\x3e":              "offset 6: half a character",
	} {
		var output bytes.Buffer
		s, err := Open("", strings.NewReader(input))
		if err == nil {
			err = s.Write(&output)
		}
		if wantErr == "" && (err != nil || output.String() != input) || wantErr != "" && (err == nil || !strings.HasPrefix(err.Error(), wantErr)) {
			t.Errorf("%q: wrote %q with the error %v, want %q", input, output.String(), err, wantErr)
		}
	}
}

func TestProseReadsAlikeHoweverItWasSaved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "summary.txt")
	for _, saved := range []string{"é\nb", "\ufeffé\r\nb", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00", "\xfe\xff\x00\xe9\x00\n\x00b"} {
		if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if text, err := ReadText(path); text != "é\nb" || err != nil {
			t.Errorf("%q: got %q, %v", saved, text, err)
		}
	}
}
