package llm

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/winnow/winnow/internal/dev/llmtest"
	"github.com/winnow/winnow/internal/transcript"
)

func standIn(t *testing.T) (*llmtest.Server, Config) {
	server := llmtest.NewServer()
	t.Cleanup(server.Close)
	return server, Config{BaseURL: server.URL + "/v1", APIKey: llmtest.Key, Model: "small"}
}

func TestCompleters(t *testing.T) {
	type script = []llmtest.Reply
	failure := func(status int, header, value string) llmtest.Reply {
		return llmtest.Reply{Status: status, Header: map[string]string{"Retry-After": "0", header: value}}
	}
	busy := failure(529, "Retry-After", "0")
	for vendor, newCompleter := range map[string]func(Config) Completer{"anthropic": NewAnthropic, "openai": NewOpenAI} {
		for name, c := range map[string]struct {
			script  script // all of it must be asked for, and no more
			timeout time.Duration
			want    string // the reply, or part of the error
		}{
			"reply":                     {script{{Text: " Done.\n"}}, 0, "Done."},
			"retried":                   {script{failure(429, "Retry-After", "0"), failure(409, "Retry-After", "0"), busy, {Text: "Done."}}, 0, "Done."},
			"dropped":                   {script{{Drop: true}, {Text: "Done."}}, 0, "Done."},
			"stays busy":                {script{busy, busy, busy, busy}, 0, "HTTP 529: scripted failure (tried 4 times)"},
			"long wait":                 {script{failure(429, "Retry-After", "3600")}, 0, "in 1h0m0s, would pass the timeout"},
			"long wait in milliseconds": {script{failure(429, "Retry-After-Ms", "600000")}, 0, "in 10m0s, would pass the timeout"},
			"told to retry":             {script{failure(400, "X-Should-Retry", "true"), {Text: "Done."}}, 0, "Done."},
			"told not to":               {script{failure(503, "X-Should-Retry", "false")}, 0, "HTTP 503: scripted failure"},
			"error in a 200":            {script{{Status: 200, Text: "out of credit"}}, 0, "HTTP 200 with an error: out of credit"},
			"key quoted":                {script{{Status: 401, Text: "bad key " + llmtest.Key}}, 0, "HTTP 401: bad key [masked]; check the API key"},
			"empty":                     {script{{Text: " "}}, 0, ErrEmpty.Error()},
			"refused":                   {script{{Ending: llmtest.Refused}}, 0, ErrRefused.Error()},
			"cut off":                   {script{{Text: "Do", Ending: llmtest.CutOff}}, 0, ErrCutOff.Error()},
			"hangs":                     {script{{Hang: true}}, time.Second, "timed out after 1s"},
		} {
			t.Run(vendor+"/"+name, func(t *testing.T) {
				t.Parallel()
				server, config := standIn(t)
				config.Timeout = c.timeout
				server.Script(c.script...)
				reply, err := newCompleter(config).Complete(t.Context(), "Be brief.", "What happened?")
				if reply != c.want && (err == nil || reply != "" || !strings.Contains(err.Error(), c.want)) {
					t.Errorf("got %q, %v; want %q", reply, err, c.want)
				}
				requests := server.Requests()
				if len(requests) != len(c.script) {
					t.Fatalf("%d requests, want %d", len(requests), len(c.script))
				}
				if last := requests[len(requests)-1]; last.System != "Be brief." || last.Texts[0] != "What happened?" {
					t.Errorf("sent %s", last.Body)
				}
			})
		}
	}
}

func TestLocalServer(t *testing.T) {
	server, config := standIn(t)
	config.APIKey = ""
	server.Script(llmtest.Reply{Text: "<think>Hm.</think>\nDone."})
	if reply, err := NewOpenAI(config).Complete(t.Context(), "", "Go."); reply != "Done." {
		t.Errorf("got %q, %v", reply, err)
	}
}

func TestRepliesOfCompatibleServers(t *testing.T) {
	server, config := standIn(t)
	for body, want := range map[string]string{
		`{"choices":[{"message":{"content":[{"type":"thinking","text":"Hm."},{"type":"text","text":"Do"},{"type":"text","text":"ne."}]}}]}`: "Done.",
		`{"choices":[{"message":{"content":[{"type":"refusal","refusal":"No."}]}}]}`:                                                        ErrRefused.Error(),
		`{"error":null,"choices":[{"message":{"content":"Done."}}]}`:                                                                        "Done.",
		`{"error":"model is loading"}`:                                                   "model is loading",
		`{"object":"error","message":"too long"}`:                                        "too long",
		`{"choices":[{"message":{"content":"Do"},"error":{"message":"provider left"}}]}`: "provider left",
	} {
		server.Script(llmtest.Reply{Body: body})
		if reply, err := NewOpenAI(config).Complete(t.Context(), "", "Go."); reply != want && (err == nil || !strings.HasSuffix(err.Error(), want)) {
			t.Errorf("%s: got %q, %v", body, reply, err)
		}
	}
}

func TestVendorNeedsAKey(t *testing.T) {
	server, _ := standIn(t)
	_, err := postAnthropic(t.Context(), newTransport(Config{}, server.URL), llmtest.CountTokens, userRequest("small", probe))
	if err == nil || !strings.Contains(err.Error(), "needs an API key") {
		t.Errorf("got %v", err)
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2026, 6, 14, 10, 0, 0, 0, time.UTC)
	const unreadable = -1
	for value, want := range map[string]time.Duration{
		"2": 2 * time.Second, "0.5": time.Second / 2, "": unreadable, "soon": unreadable, "-3": unreadable,
		"Sun, 14 Jun 2026 10:00:30 GMT": 30 * time.Second, "Sun, 14 Jun 2026 09:00:00 GMT": 0,
	} {
		if got, ok := retryAfter(http.Header{"Retry-After": {value}}, now); ok != (want != unreadable) || ok && got != want {
			t.Errorf("%q: got %v, %v", value, got, ok)
		}
	}
}

func TestCommand(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are for a POSIX shell")
	}
	run := func(line string, timeout time.Duration) (string, error) {
		return NewCommand(line, Config{Timeout: timeout}).Complete(t.Context(), "be brief", "go")
	}
	if reply, err := run("cat | tr a-z A-Z", 0); reply != "BE BRIEF\n\nGO" {
		t.Errorf("got %q, %v", reply, err)
	}
	if _, err := run("true", 0); !errors.Is(err, ErrEmpty) {
		t.Errorf("got %v", err)
	}
	if _, err := run("echo half; echo no model >&2; exit 3", 0); err == nil || !strings.Contains(err.Error(), "exit status 3: no model") {
		t.Errorf("got %v", err)
	}

	pulse := filepath.Join(t.TempDir(), "pulse")
	if _, err := run("(for i in $(seq 500); do echo >>'"+pulse+"'; sleep 0.01; done) | cat", 200*time.Millisecond); !errors.Is(err, ErrTimeout) {
		t.Errorf("got %v", err)
	}
	before, _ := os.ReadFile(pulse)
	time.Sleep(100 * time.Millisecond)
	if after, _ := os.ReadFile(pulse); len(after) != len(before) {
		t.Error("a child of the shell outlived the timeout")
	}
}

func TestCounter(t *testing.T) {
	server, config := standIn(t)
	dir := filepath.Join(t.TempDir(), "cache")
	const text = "order A-4471 arrived damaged"
	expect := func(counter transcript.RemoteCounter, model, text string, want int) {
		if got, err := counter.CountTokens(model, text); got != want || err != nil {
			t.Errorf("CountTokens(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
	expectRequests := func(want int) {
		t.Helper()
		if got := len(server.Requests()); got != want {
			t.Fatalf("%d requests, want %d", got, want)
		}
	}

	counter := NewCounter(t.Context(), config, dir)
	server.Script(llmtest.Reply{Status: 400})
	if _, err := counter.CountTokens("small", text); err == nil {
		t.Error("a failed request gave a count")
	}
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() { expect(counter, "small", text, llmtest.Tokens(text)) })
	}
	group.Wait()
	expectRequests(3) // the failure, the framing, the text
	expect(counter, "small", "", 0)
	expect(counter, "small", "\n", 1)
	expectRequests(4)

	later := NewCounter(t.Context(), config, dir)
	expect(later, "small", text, llmtest.Tokens(text))
	expectRequests(4)
	expect(later, "large", text, llmtest.Tokens(text))
	expectRequests(6)

	path := filepath.Join(dir, countCacheFile)
	if data, err := os.ReadFile(path); err != nil || strings.Contains(string(data), "damaged") {
		t.Errorf("the cache holds %q, %v", data, err)
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the cache has mode %v", info.Mode())
	}
}

func TestEmbedKeepsOrderAcrossBatches(t *testing.T) {
	server, config := standIn(t)
	texts := []string{""}
	for i := range 2 * textsPerRequest {
		texts = append(texts, fmt.Sprint("note ", i))
	}
	vectors, err := NewEmbedder(config).Embed(t.Context(), texts)
	if err != nil || len(vectors) != len(texts) || len(server.Requests()) != 3 {
		t.Fatalf("%d vectors from %d requests, %v", len(vectors), len(server.Requests()), err)
	}
	for i, text := range texts {
		if !slices.Equal(vectors[i], llmtest.Vector(text)) {
			t.Errorf("vector %d is not that of %q", i, text)
		}
	}
}
