//go:build sdk

package llm

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/winnow/winnow/internal/dev/llmtest"
)

// The SDK must understand the stand-in, and send it what this package sends.
func TestRequestsEqualTheAnthropicSDKs(t *testing.T) {
	server, config := standIn(t)
	sdk := anthropic.NewClient(option.WithoutEnvironmentDefaults(), option.WithBaseURL(server.URL), option.WithAPIKey(llmtest.Key))
	messages := []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(probe))}

	message, err := sdk.Messages.New(t.Context(), anthropic.MessageNewParams{
		Model: "small", MaxTokens: defaultReplyTokens + thinkingTokens, System: []anthropic.TextBlockParam{{Text: "Be brief."}}, Messages: messages,
	})
	if err != nil || message.Content[1].Text != llmtest.DefaultText || message.StopReason != anthropic.StopReasonEndTurn {
		t.Fatalf("the SDK read %+v, %v", message, err)
	}
	count, err := sdk.Messages.CountTokens(t.Context(), anthropic.MessageCountTokensParams{Model: "small", Messages: messages})
	if err != nil || count.InputTokens != llmtest.Framing+1 {
		t.Fatalf("the SDK read %+v, %v", count, err)
	}
	if _, err := NewAnthropic(config).Complete(t.Context(), "Be brief.", probe); err != nil {
		t.Fatal(err)
	}
	if _, err := NewCounter(t.Context(), config, "").CountTokens("small", probe); err != nil {
		t.Fatal(err)
	}

	for tokens, allowed := range map[int]bool{mostUnstreamedTokens: true, mostUnstreamedTokens + 1: false} {
		if _, err := anthropic.CalculateNonStreamingTimeout(tokens, "small", nil); (err == nil) != allowed {
			t.Errorf("the SDK's answer to %d tokens without streaming is %v", tokens, err)
		}
	}

	requests := server.Requests()
	for i, theirs := range requests[:2] {
		ours := requests[2+i]
		var ourBody, theirBody any
		if json.Unmarshal(ours.Body, &ourBody) != nil || json.Unmarshal(theirs.Body, &theirBody) != nil ||
			ours.Route != theirs.Route || !reflect.DeepEqual(ourBody, theirBody) {
			t.Errorf("we sent %s %s, the SDK %s %s", ours.Route, ours.Body, theirs.Route, theirs.Body)
		}
		for _, name := range []string{"Authorization", "X-Api-Key", "Anthropic-Version", "Anthropic-Beta", "Content-Type", "Accept"} {
			if ours.Header.Get(name) != theirs.Header.Get(name) {
				t.Errorf("%s: we sent %q, the SDK %q", name, ours.Header.Get(name), theirs.Header.Get(name))
			}
		}
	}
}
