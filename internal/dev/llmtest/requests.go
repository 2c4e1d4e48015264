package llmtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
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

// body has the fields of every route.
type body struct {
	Model               string   `json:"model"`
	System              content  `json:"system"`
	MaxTokens           int      `json:"max_tokens"`
	MaxCompletionTokens int      `json:"max_completion_tokens"`
	Stream              bool     `json:"stream"`
	Input               []string `json:"input"`
	Messages            []struct {
		Role    string  `json:"role"`
		Content content `json:"content"`
	} `json:"messages"`
}

// content is a string or a list of text blocks, and is never blank.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	type block struct {
		Type string `json:"type"`
		Text string `json:"text"`
	}
	blocks := []block{{Type: "text"}}
	if json.Unmarshal(data, &blocks[0].Text) != nil {
		blocks = nil
		if err := decodeStrictly(data, &blocks); err != nil {
			return err
		}
	}
	for _, b := range blocks {
		if b.Type != "text" || strings.TrimSpace(b.Text) == "" {
			return errors.New("content must be text that is not blank")
		}
		*c += content(b.Text)
	}
	return nil
}

func decodeStrictly[T any](data []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// read checks the headers and the body of request, and fills in the rest of it.
func (r route) read(request *Request) error {
	if got := request.Header.Get("Content-Type"); got != "application/json" {
		return fmt.Errorf("content-type: got %q", got)
	}
	if got := request.Header.Get("Anthropic-Version"); r.anthropic && got != anthropicVersion {
		return fmt.Errorf("anthropic-version: got %q", got)
	}
	var fields map[string]json.RawMessage
	var b body
	if err := errors.Join(json.Unmarshal(request.Body, &fields), decodeStrictly(request.Body, &b)); err != nil {
		return err
	}
	for name := range fields {
		if !slices.Contains(r.fields, name) {
			return fmt.Errorf("%s: not a field of this route", name)
		}
	}
	request.Model, request.System, request.Texts = b.Model, string(b.System), b.Input
	for _, m := range b.Messages {
		switch {
		case m.Role == "system" && !r.anthropic:
			request.System += string(m.Content)
		case m.Role == "user" || m.Role == "assistant":
			request.Texts = append(request.Texts, string(m.Content))
		default:
			return fmt.Errorf("messages: unexpected role %q", m.Role)
		}
	}
	switch {
	case b.Model == "":
		return errors.New("model: required")
	case b.Stream:
		return errors.New("stream: the stand-in does not stream")
	case len(request.Texts) == 0 || slices.Contains(request.Texts, ""):
		return errors.New("messages or input: required, and none may be empty")
	case request.Route == Messages && b.MaxTokens < 1:
		return errors.New("max_tokens: required")
	}
	return nil
}
