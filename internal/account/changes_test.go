package account_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/jsonspan"
)

// sectionOf returns the body of a section of a history's handoff.
func sectionOf(t *testing.T, history, heading string) string {
	_, rest, _ := strings.Cut(handoffOf(t, history, 0), "## "+heading+"\n")
	body, _, _ := strings.Cut(rest, "\n\n## ")
	return body
}

func TestOnlyChangesThatHappenedAreTold(t *testing.T) {
	for _, c := range []struct {
		command, output string
		failed          bool
		want            string
	}{
		{"rm a.txt", "", false, "1 deleted: a.txt"},
		{"make && rm a.txt", "built", false, "1 deleted: a.txt"},
		{"rm a.txt && pytest", "1 failed in 2s", true, "1 deleted: a.txt"},
		{"mkdir -p d && echo x > d/a.txt; ls", "d", false, "1 wrote: d/a.txt"},
		{"mv a.txt docs", "", false, "1 moved: a.txt → docs/a.txt"},
		{"make || rm a.txt", "built", false, ""},
		{"test -f b && rm a.txt; echo done", "done", false, ""},
		{"if make; then rm a.txt; fi", "", false, ""},
		{"make && rm a.txt", "make: *** Error 1", true, ""},
		{"git rm -n a.txt", "rm 'a.txt'", false, ""},
		{"rm a.txt; ls", "rm: cannot remove 'a.txt': Permission denied", false, ""},
		{"mkdir d && echo x > d/a.txt && make", "mkdir: cannot create directory 'd'", true, ""},
	} {
		var s session
		s.say("user", "Tidy up the folder.")
		s.run(c.command, c.output, c.failed)
		if got := sectionOf(t, s.String(), "Files changed"); got != c.want {
			t.Errorf("%s: the files changed are %q, want %q", c.command, got, c.want)
		}
	}
}

// chat builds an OpenAI history, whose results have no flag for errors, from each call's tool, arguments and result.
func chat(calls ...string) string {
	s := session{`{"role":"user","content":"Change the settings."}`}
	for call := range slices.Chunk(calls, 3) {
		s = append(s,
			fmt.Sprintf(`{"role":"assistant","tool_calls":[{"id":"c%d","type":"function","function":{"name":%q,"arguments":%q}}]}`, len(s), call[0], call[1]),
			fmt.Sprintf(`{"role":"tool","tool_call_id":"c%d","content":%s}`, len(s), jsonspan.Quote(call[2])))
	}
	return s.String()
}

func TestNetChangeOfAFile(t *testing.T) {
	const write = `{"path":"errors.py","content":"DEBUG = True\nload(1)\nload(2)"}`
	edit := func(old, with string) string {
		return fmt.Sprintf(`{"path":"errors.py","old_string":%q,"new_string":%q}`, old, with)
	}
	for want, history := range map[string]string{
		"": chat("write_file", write, "Permission denied: errors.py", "write_file", write, `{"success":false}`),
		"3 wrote (3 times): errors.py\n  + DEBUG = False\n  + read(1)\n  + read(2)": chat(
			"write_file", write, "Wrote errors.py", "edit_file", edit("True", "False"), "ok", "edit_file", edit("load", "read"), "ok"),
		"1 edited: errors.py\n  -  return x\n  +    return x": chat("edit_file", edit("  return x", "    return x"), "ok"),
	} {
		if got := sectionOf(t, history, "Files changed"); got != want {
			t.Errorf("the files changed are\n%s\nwant\n%s", got, want)
		}
	}
}

func TestPathsStartAtTheProject(t *testing.T) {
	record := func(n int, role, folder, content string) string {
		return fmt.Sprintf(`{"type":%q,"uuid":"u%d","parentUuid":"u%d","sessionId":"s","cwd":%q,"message":{"role":%[1]q,"content":%[5]s}}`+"\n",
			role, n, n-1, folder, content)
	}
	log := record(1, "user", "/home/dev/app", `"# AGENTS.md instructions are out of date."`) +
		record(2, "assistant", "/home/dev/app/web", `[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"rm old.js /mnt/home/dev/app/x.js"}}]`) +
		record(3, "user", "/home/dev/app/web", `[{"type":"tool_result","tool_use_id":"t","content":""}]`)
	if got, want := sectionOf(t, log, "Files changed"), "1 deleted: web/old.js\n1 deleted: /mnt/home/dev/app/x.js"; got != want {
		t.Errorf("the files changed are\n%s\nwant\n%s", got, want)
	}
	if got := sectionOf(t, log, "Latest request"); !strings.Contains(got, "out of date") {
		t.Errorf("the request is %q", got)
	}
}

func TestAScriptInAScriptMayHideAStatus(t *testing.T) {
	var s session
	s.say("user", "Deploy it.")
	s.run(`ssh web1 "make deploy | tail -1"`, "boom", false)
	if got := sectionOf(t, s.String(), "Commands"); !strings.Contains(got, "1 ran (outcome unknown): ssh") {
		t.Errorf("the commands are %q", got)
	}
}
