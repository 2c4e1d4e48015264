package llmtest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

type serverKey struct{}

// Setup gives a testscript a Server of its own, with its address in $LLM_URL
// and its key in $LLM_KEY. Call it from Params.Setup.
func Setup(env *testscript.Env) {
	server := NewServer()
	env.Defer(server.Close)
	env.Values[serverKey{}] = server
	env.Setenv("LLM_URL", server.URL)
	env.Setenv("LLM_KEY", Key)
}

// Command controls that Server from a script. List it in Params.Cmds as "llm".
// All but the last form queue the answer to one request.
//
//	llm reply [TEXT]                  a completion; empty without TEXT
//	llm cutoff [TEXT]                 a completion that ran out of tokens
//	llm refuse
//	llm fail STATUS [RETRY-AFTER]
//	llm hang
//	llm requests                      print "ROUTE MODEL", the texts and max_tokens of each request so far
func Command(ts *testscript.TestScript, negated bool, args []string) {
	server, ok := ts.Value(serverKey{}).(*Server)
	if !ok || negated || len(args) == 0 {
		ts.Fatalf("usage, after llmtest.Setup: llm reply|cutoff|refuse|fail|hang|requests")
	}
	switch verb, text := args[0], strings.Join(args[1:], " "); verb {
	case "reply":
		server.Script(Reply{Text: text})
	case "cutoff":
		server.Script(Reply{Text: text, Ending: CutOff})
	case "refuse":
		server.Script(Reply{Ending: Refused})
	case "fail":
		code, retryAfter, _ := strings.Cut(text, " ")
		status, err := strconv.Atoi(code)
		ts.Check(err)
		server.Script(Reply{Status: status, Header: map[string]string{"Retry-After": retryAfter}})
	case "hang":
		server.Script(Reply{Hang: true})
	case "requests":
		out := ts.Stdout()
		for _, r := range server.Requests() {
			fmt.Fprintf(out, "%s %s\n%s\n%s\n", r.Route, r.Model, r.System, strings.Join(r.Texts, "\n"))
			fmt.Fprintf(out, "max_tokens %d\n", gjson.GetBytes(r.Body, "max_tokens").Int())
		}
	default:
		ts.Fatalf("llm: unknown verb %q", verb)
	}
}
