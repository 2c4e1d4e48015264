package llmtest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const anthropicVersion = "2026-10-21"

// A route checks requests and builds answers.
type route struct {
	anthropic bool
	fields    []string // the top-level fields that a body may have
	answer    func(Request, Reply) object
}

func routeFor(path string) (route, bool) {
	r, ok := map[string]route{
		Messages:    {true, []string{"model", "messages", "system", "max_tokens"}, message},
		CountTokens: {true, []string{"model", "messages", "system"}, tokenCount},
		Chat:        {false, []string{"model", "messages", "max_completion_tokens", "stream"}, chatCompletion},
		Embeddings:  {false, []string{"model", "input"}, embeddingList},
	}[path]
	return r, ok
}

// textOf reads a string or a list of text blocks.
func textOf(content gjson.Result) (text string) {
	for _, part := range content.Array() {
		text += cmp.Or(part.Str, part.Get("text").Str)
	}
	return text
}

// read checks the headers and the body of request, and fills in the rest of it.
func (r route) read(request *Request) error {
	if got := request.Header.Get("Content-Type"); got != "application/json" {
		return fmt.Errorf("content-type: got %q", got)
	}
	if got := request.Header.Get("Anthropic-Version"); r.anthropic && got != anthropicVersion {
		return fmt.Errorf("anthropic-version: got %q", got)
	}
	body := gjson.ParseBytes(request.Body)
	for name := range body.Map() {
		if !slices.Contains(r.fields, name) {
			return fmt.Errorf("%s: not a field of this route", name)
		}
	}
	request.Model, request.System = body.Get("model").Str, textOf(body.Get("system"))
	for _, input := range body.Get("input").Array() {
		request.Texts = append(request.Texts, input.Str)
	}
	for _, m := range body.Get("messages").Array() {
		switch role, text := m.Get("role").Str, textOf(m.Get("content")); {
		case strings.TrimSpace(text) == "":
			return errors.New("content must be text that is not blank")
		case role == "system" && !r.anthropic:
			request.System += text
		case role == "user" || role == "assistant":
			request.Texts = append(request.Texts, text)
		default:
			return fmt.Errorf("messages: unexpected role %q", role)
		}
	}
	switch {
	case request.Model == "":
		return errors.New("model: required")
	case body.Get("stream").Bool():
		return errors.New("stream: the stand-in does not stream")
	case len(request.Texts) == 0 || slices.Contains(request.Texts, ""):
		return errors.New("messages or input: required, and none may be empty")
	case request.Route == Messages && body.Get("max_tokens").Int() < 1:
		return errors.New("max_tokens: required")
	}
	return nil
}
