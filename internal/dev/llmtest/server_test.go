package llmtest_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/winnow/winnow/internal/dev/llmtest"
	"github.com/winnow/winnow/internal/llm"
)

func TestScript(t *testing.T) {
	ask := func(ts *testscript.TestScript, _ bool, _ []string) {
		model := llm.NewAnthropic(llm.Config{BaseURL: ts.Getenv("LLM_URL"), APIKey: ts.Getenv("LLM_KEY"), Model: "small"})
		reply, err := model.Complete(t.Context(), "Be brief.", "What happened?")
		fmt.Fprintf(ts.Stdout(), "%s\n%v\n", reply, err)
	}
	testscript.Run(t, testscript.Params{
		Dir:   "testdata",
		Setup: func(env *testscript.Env) error { llmtest.Setup(env); return nil },
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"llm": llmtest.Command, "ask": ask},
	})
}

func TestMalformedRequestsAreRefused(t *testing.T) {
	server := llmtest.NewServer()
	defer server.Close()
	const hello = `"model":"m","messages":[{"role":"user","content":"hello"}]`
	for _, c := range []struct {
		route, body, without string
		status               int
	}{
		{llmtest.Messages, hello + `,"max_tokens":9`, "", 200},
		{llmtest.Messages, hello + `,"max_tokens":9`, "Authorization", 401},
		{llmtest.Messages, hello + `,"max_tokens":9`, "Anthropic-Version", 400},
		{llmtest.Messages, hello, "", 400},
		{llmtest.CountTokens, hello + `,"max_tokens":9`, "", 400},
		{llmtest.CountTokens, strings.Replace(hello, "hello", " ", 1), "", 400},
		{llmtest.Chat, hello, "Authorization", 200},
		{llmtest.Chat, hello, "Content-Type", 400},
		{llmtest.Chat, hello + `,"system":"s"`, "", 400},
		{llmtest.Embeddings, `"model":"m","input":[""]`, "", 400},
		{"/chat/completions", hello, "", 404},
	} {
		request, err := http.NewRequest(http.MethodPost, server.URL+c.route, strings.NewReader("{"+c.body+"}"))
		if err != nil {
			t.Fatal(err)
		}
		request.Header.Set("Authorization", "Bearer "+llmtest.Key)
		request.Header.Set("Anthropic-Version", "2026-10-21")
		request.Header.Set("Content-Type", "application/json")
		request.Header.Del(c.without)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != c.status {
			t.Errorf("%+v: got status %d", c, response.StatusCode)
		}
	}
}
