package plugin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/winnow/winnow/internal/dev/seeded"
	"github.com/winnow/winnow/internal/jsonspan"
)

func TestRemovingTheHookLeavesTheBytesThatWereThere(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "hooks.json")
	seeded.Check(t, func(t *rapid.T) {
		pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
		other := `{_"hooks"_:_[{"command":"say \u00e9"}]_}`
		list := `"SessionStart"_:_[_` + pick("", other, other+"_,_"+other) + "_]"
		hooks := `"hooks":_{_` + pick("", list, `"Stop":[]`, `"Stop":[],_`+list) + "_}"
		var before string
		for part := range strings.SplitSeq(pick("", "\ufeff")+"_{_"+pick("", hooks, `"a":1.50`, hooks+`_,"a":1.50`)+"_}_", "_") {
			before += part + pick("", "", " ", "\n", "\n  ", "\n    ", "\r\n\t")
		}
		if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		run := func(remove bool) string {
			setup, err := Plan("codex", folder, remove)
			for _, change := range setup.Changes {
				err = setup.Apply(change)
			}
			text, readErr := os.ReadFile(path)
			if err != nil || readErr != nil {
				t.Fatal(err, readErr)
			}
			return string(text)
		}
		installed := run(false)
		if !jsonspan.Of(strings.TrimPrefix(installed, "\ufeff")).Get("hooks", "SessionStart").First().Get("matcher").Is("compact") {
			t.Fatalf("the hook is not in %q", installed)
		}
		if again := run(false); again != installed {
			t.Fatalf("a second run made %q of %q", again, installed)
		}
		if after := run(true); after != before {
			t.Fatalf("removing left %q, not %q", after, before)
		}
	})
}
