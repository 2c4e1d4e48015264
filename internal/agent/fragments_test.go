package agent_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/dev/seeded"
	"github.com/winnow/winnow/internal/jsonspan"
)

// Scripts and outputs are cut anywhere by clients and by compaction, so each reader must take any fragment.
func TestFragmentsAreRead(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"git", "gh", "pr", "go", "test", "cd", "rm", "-C", "--", " ", " ", " ", "\n", "'", `"`, `\`, "`", "$(", "$(cat <<", "EOF", "(", ")", "&&", "|", ";",
		"#", "2>", "<<",
		"a=b", "tools.exec_command(", "{", "}", "cmd:", "[", ",", "const x =", "a.go:1", ":2", "error: ", "at ", `File "`, "--- FAIL", "\x1b[", "\x1b]", "é",
		"Wall time", "\nOutput:", "Exit code 1", "<returncode>",
	})
	seeded.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 30).Draw(t, "pieces"), "")
		for _, run := range agent.Invocations(text) {
			if len(run.Words) == 0 || !strings.Contains(text, run.Text) {
				t.Fatalf("%q gave %+v", text, run)
			}
		}
		script, _ := jsonspan.ParseString(jsonspan.Quote(text))
		if len(agent.Commands(script)) > strings.Count(text, "tools.") {
			t.Fatalf("%q gave commands that it does not call", text)
		}
		for _, line := range agent.DiagnosisLines(agent.ReadOutput(text).Text) {
			if strings.ContainsAny(line, "\n\x1b") {
				t.Fatalf("%q gave %q", text, line)
			}
		}
	})
}
