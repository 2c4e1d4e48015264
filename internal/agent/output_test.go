package agent_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
)

func TestCommandsOfScripts(t *testing.T) {
	for script, want := range map[string][]agent.ShellCommand{
		`const r = await tools.exec_command({cmd:"go test ./a\n","workdir":"/p",tty:true}); text(r.output)`: {{"go test ./a\n", "/p"}},
		"// it's two\nawait Promise.all([tools.exec_command({cmd: 'echo \\'a\\''}), tools.exec_command({ cmd: `ls`, n: 1 + x })])": {
			{Text: "echo 'a'"}, {Text: "ls"},
		},
		`const cmd = "make"; text(await tools.exec_command({cmd}))`: {{Text: "make"}},
		`await tools.exec_command({cmd: build(1)})`:                 nil,
		`text("tools.exec_command({cmd:'ls'})")`:                    nil,
		`await tools.exec_command({cmd:"cut \`:                      {{Text: `cut \`}},
	} {
		arguments, err := jsonspan.ParseString(jsonspan.Quote(script))
		if got := agent.Commands(arguments); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", script, got, err)
		}
	}
}

func TestReadOutput(t *testing.T) {
	for result, want := range map[string]agent.Output{
		"Exit code 2\n\x1b[31mno\x1b[0m\n<system-reminder>x</system-reminder>":                     {Text: "no", Exit: 2, HasStatus: true, Failed: true},
		"Chunk ID: 1\nWall time: 1 seconds\nProcess running with session ID 7\nOutput:\nbuilding":  {Text: "building", Process: "7"},
		"Script completed\nWall time 1 seconds\nOutput:\n\n{\"exit_code\":1,\"output\":\"a\\nb\"}": {Text: "a\nb", Exit: 1, HasStatus: true, Failed: true},
		"<tool_use_error>No such task</tool_use_error>":                                            {Text: "No such task", Failed: true},
		"<returncode>0</returncode>\n<output>\nfine\n</output>":                                    {Text: "fine", HasStatus: true},
		"Exit code 1 means that it differs":                                                        {Text: "Exit code 1 means that it differs"},
	} {
		if got := agent.ReadOutput(result); got != want {
			t.Errorf("%q: got %+v", result, got)
		}
	}
}

func TestDiagnosis(t *testing.T) {
	for output, want := range map[string]string{
		"ok  \ta\t1s\n--- FAIL: TestB (0s)\n    b_test.go:9: got 3\nFAIL\nFAIL\tb\t1s":               "b_test.go:9: got 3 ¦ --- FAIL: TestB (0s)",
		"Traceback (most recent call last):\n  File \"a.py\", line 4, in f\n    x[k]\nKeyError: 'k'": "a.py:4: KeyError: 'k'",
		"error[E0425]: no value `x`\n --> src/main.rs:3:5\nerror: could not compile `a`":             "src/main.rs:3:5: error[E0425]: no value `x`",
		"TypeError: x is null\n    at f (node_modules/a.js:1:2)\n    at g (src/b.js:7:1)":            "src/b.js:7:1: TypeError: x is null",
		"src/a.ts\n  3:10  error  unused  no-unused\n\n1 problem":                                    "src/a.ts:3:10 error unused no-unused",
		"a.c:1:1: warning: old\nb.c:2:3: error: no type\nmake: *** [all] Error 1":                    "b.c:2:3: error: no type",
		"dialing\ndial tcp example.com:443: connection refused\nbye":                                 "dial tcp example.com:443: connection refused",
	} {
		if got := strings.Join(agent.DiagnosisLines(output), " ¦ "); got != want {
			t.Errorf("%q: got %q", output, got)
		}
	}
}
