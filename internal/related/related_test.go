package related_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/related"
	"github.com/winnow/winnow/internal/transcript"
)

const followUps = `now add tests for that
Now add tests
yes
ok, go ahead
why?
shorter please
in French
do the same for the other two
can you undo the last change?
that didn't work
it still fails
thanks! what's next?
make it faster
explain that in more detail
Are you sure?
summarize what we did
what did you find?
use a map instead
looks good, ship it
try the second option
what about the edge cases?
Is this safe to do?
how long will that take?
rename the variable to something clearer
who should I tell about this?
👍
2
Füge jetzt Tests dafür hinzu
mach weiter
Kannst du das bitte kürzen?
ahora agrega pruebas para eso
ajoute des tests pour ça
теперь добавь тесты для этого
现在为它添加测试
继续
それのテストを追加して
계속해 주세요`

func sessions(t *testing.T) map[string][]*transcript.Transcript {
	t.Helper()
	shared := func(name string) *transcript.Transcript {
		return open(t, filepath.Join("..", "..", "testdata", "transcripts", name))
	}
	outage, incident := open(t, filepath.Join("testdata", "outage.json")), shared("incident.json")
	support, coding := shared("support.json"), shared("claude-code.jsonl")
	return map[string][]*transcript.Transcript{
		"outage": {outage, incident}, "support": {support}, "coding": {coding, shared("codex.jsonl")},
		"trip": {open(t, filepath.Join("testdata", "trip.json"))}, "any": {outage, incident, support, coding},
	}
}

func TestFollowUpsAreNeverUnrelated(t *testing.T) {
	for _, session := range sessions(t)["any"] {
		for request := range strings.SplitSeq(followUps, "\n") {
			if relation, reason := related.Judge(session, request); relation == related.Unrelated {
				t.Errorf("%q: %s", request, reason)
			}
		}
	}
}

func TestRelations(t *testing.T) {
	session := sessions(t)["outage"][1]
	for request, want := range map[string]related.Relation{
		"now add tests for that":                        related.FollowUp,
		"How many shoppers were turned away?":           related.Loose,
		"Who owns INC-4172?":                            related.Close,
		"Write a postmortem":                            related.Loose,
		"Give me an RCA":                                related.Loose,
		"Write a poem about the rollback":               related.Loose,
		"What should we cook?":                          related.FollowUp,
		"Unrelated pods keep restarting, why?":          related.Close,
		"New task: prepare an RCA":                      related.Loose,
		"Write a poem about the ocean":                  related.Loose,
		"Thanks. On an unrelated note, where is Quito?": related.Unrelated,
		"New topic: compile a Java app":                 related.Unrelated,
		"New topic: what is Zig, and who made it?":      related.Unrelated,
		"New topic - why does it still time out?":       related.FollowUp,
	} {
		if got, reason := related.Judge(session, request); got != want {
			t.Errorf("%q is %s, want %s: %s", request, got, want, reason)
		}
	}
}

// No related request may be judged unrelated. Most unrelated ones must be, once they say so.
func TestLabelledRequests(t *testing.T) {
	data, err := os.ReadFile(filepath.Join("testdata", "requests.txt"))
	if err != nil {
		t.Fatal(err)
	}
	all := sessions(t)
	asked, found := 0, 0
	for _, section := range strings.Split(string(data), "\n# ")[1:] {
		lines := strings.Split(strings.TrimSpace(section), "\n")
		name, label, _ := strings.Cut(lines[0], " ")
		for _, request := range lines[1:] {
			for _, session := range all[name] {
				if label == "related" {
					if relation, reason := related.Judge(session, request); relation == related.Unrelated {
						t.Errorf("%s: %q: %s", name, request, reason)
					}
					continue
				}
				asked++
				if relation, _ := related.Judge(session, "New topic: "+request); relation == related.Unrelated {
					found++
				}
			}
		}
	}
	if t.Logf("%d of %d announced subjects were taken as new", found, asked); 4*found < 3*asked {
		t.Fail()
	}
}

func open(t *testing.T, path string) *transcript.Transcript {
	t.Helper()
	r, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	file, err := format.Open(r, format.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return file.Transcripts[0]
}
