package cmd_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/winnow/winnow/cmd"
	"github.com/winnow/winnow/internal/dev/llmtest"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare with")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"winnow": func() { os.Exit(cmd.Main()) }})
}

// TestScripts runs testdata/script. In a script, $DATA is testdata/transcripts.
func TestScripts(t *testing.T) {
	testscript.Run(t, scriptParams(t, filepath.Join("testdata", "script")))
}

func scriptParams(t *testing.T, dir string) testscript.Params {
	t.Helper()
	data, err := filepath.Abs(filepath.Join("..", "testdata", "transcripts"))
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Dir:           dir,
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("DATA", data)
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			llmtest.Setup(env)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"llm": llmtest.Command, "status": status, "json": jsonAt},
	}
}

// status runs a program and requires an exit status: status 1 winnow check a.json
func status(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status CODE PROGRAM ARGS...")
	}
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// jsonAt checks a gjson path in a file or in stdout: json stdout transcripts.0.tokens 5800
// The wanted value may be >N or <N, or left out. JSONL is read with a path that starts with two dots.
//
// The path must exist even when the check is negated, so that a mistyped one cannot pass.
// To show that a key is absent, check the keys that are there: json stdout messages.3.@keys '["role","content"]'
func jsonAt(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) < 2 || len(args) > 3 || negated && len(args) == 2 {
		ts.Fatalf("usage: json FILE PATH [VALUE], or ! json FILE PATH VALUE; for an absent key, check PARENT.@keys")
	}
	text := ts.ReadFile(args[0])
	if args[1][0] != '.' && !gjson.Valid(text) {
		ts.Fatalf("%s is not valid JSON", args[0])
	}
	got := gjson.Get(text, args[1])
	if !got.Exists() {
		ts.Fatalf("%s has no %s", args[0], args[1])
	}
	for _, query := range jsonQuery.FindAllStringSubmatchIndex(args[1], -1) {
		list, key := args[1][:query[0]], args[1][query[2]:query[3]]
		if gjson.Get(text, list+"#").Int() > 0 && !gjson.Get(text, list+"#("+key+")").Exists() {
			ts.Fatalf("no item of %s has %s", list, key)
		}
	}
	if len(args) == 3 && matches(ts, got, args[2]) == negated {
		ts.Fatalf("%s is %s", args[1], got.Raw)
	}
}

// jsonQuery finds the key in a query for all matches, which gives an empty list if the key is mistyped.
var jsonQuery = regexp.MustCompile(`#\(([\w.]+)[^()]*\)#`)

func matches(ts *testscript.TestScript, got gjson.Result, want string) bool {
	bound, err := strconv.ParseFloat(want[min(1, len(want)):], 64)
	if err != nil || want[0] != '>' && want[0] != '<' {
		return got.String() == want
	}
	if got.Type != gjson.Number {
		ts.Fatalf("%s is not a number", got.Raw)
	}
	if want[0] == '>' {
		return got.Float() > bound
	}
	return got.Float() < bound
}
