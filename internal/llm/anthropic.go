package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

const (
	anthropicURL     = "https://api.anthropic.com"
	anthropicVersion = "2026-10-21"

	defaultReplyTokens = 4096
	// thinkingTokens is room for the thinking that some models do unasked, and that counts towards max_tokens.
	thinkingTokens = 8192
	// mostUnstreamedTokens is the largest max_tokens that Anthropic's SDK sends without streaming.
	mostUnstreamedTokens = 21_333
)

type anthropicRequest struct {
	Model     string             `json:"model"`
	MaxTokens int                `json:"max_tokens,omitempty"`
	System    []anthropicBlock   `json:"system,omitempty"`
	Messages  []anthropicMessage `json:"messages"`
}

type anthropicMessage struct {
	Role    string           `json:"role"`
	Content []anthropicBlock `json:"content"`
}

type anthropicBlock struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// anthropicReply has the fields of both routes' replies.
type anthropicReply struct {
	Content     []anthropicBlock `json:"content"`
	StopReason  string           `json:"stop_reason"`
	InputTokens int              `json:"input_tokens"`
}

func userRequest(model, text string) anthropicRequest {
	return anthropicRequest{Model: model, Messages: []anthropicMessage{{"user", []anthropicBlock{{"text", text}}}}}
}

func postAnthropic(ctx context.Context, t transport, route string, payload anthropicRequest) (reply anthropicReply, err error) {
	if payload.Model == "" {
		return reply, errNoModel
	}
	body, err := json.Marshal(payload)
	if err != nil {
		return reply, err
	}
	url := strings.TrimSuffix(t.baseURL, "/v1") + route
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return reply, fmt.Errorf("bad base URL: %s", t.redact(err.Error()))
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	request.Header.Set("Anthropic-Version", anthropicVersion)
	response, err := t.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
		return reply, fmt.Errorf("%s: the reply is not in Anthropic's format (%w); check the base URL", t.redact(url), err)
	}
	return reply, nil
}

type anthropicCompleter struct{ config Config }

// NewAnthropic returns a Completer that calls Anthropic's Messages API.
func NewAnthropic(config Config) Completer { return anthropicCompleter{config} }

func (a anthropicCompleter) Complete(ctx context.Context, system, prompt string) (string, error) {
	request := userRequest(a.config.Model, prompt)
	request.MaxTokens = min(cmp.Or(a.config.ReplyTokens, defaultReplyTokens), mostUnstreamedTokens-thinkingTokens) + thinkingTokens
	if strings.TrimSpace(system) != "" {
		request.System = []anthropicBlock{{"text", system}}
	}
	reply, err := postAnthropic(ctx, newTransport(a.config, anthropicURL), "/v1/messages", request)
	if err != nil {
		return "", err
	}
	switch reply.StopReason {
	case "refusal":
		return "", ErrRefused
	case "max_tokens", "model_context_window_exceeded", "pause_turn", "tool_use":
		return "", ErrCutOff
	case "end_turn", "stop_sequence":
	default:
		return "", unknownEnd(reply.StopReason)
	}
	var text strings.Builder
	for _, block := range reply.Content {
		if block.Type == "text" {
			text.WriteString(block.Text)
		}
	}
	return nonEmpty(text.String())
}

func unknownEnd(reason string) error {
	return fmt.Errorf("the reply ended for an unknown reason, %q, so it may be cut off", reason)
}
