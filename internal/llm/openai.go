package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/winnow/winnow/internal/texts"
)

const openAIURL = "https://api.openai.com/v1"

func newOpenAIClient(config Config) *openai.Client {
	t := newTransport(config, openAIURL)
	settings := openai.DefaultConfig("") // the transport adds the key
	settings.BaseURL, settings.HTTPClient = t.baseURL, t
	return openai.NewClientWithConfig(settings)
}

// explainOpenAI adds the likely cause to the SDK's bare decoding errors.
func explainOpenAI(err error) error {
	_, syntax := errors.AsType[*json.SyntaxError](err)
	_, shape := errors.AsType[*json.UnmarshalTypeError](err)
	if syntax || shape || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the reply is not in OpenAI's format (%w); check the base URL", err)
	}
	return err
}

type openAICompleter struct{ config Config }

// NewOpenAI returns a Completer that calls an OpenAI-compatible chat server.
func NewOpenAI(config Config) Completer { return openAICompleter{config} }

func (o openAICompleter) Complete(ctx context.Context, system, prompt string) (string, error) {
	if o.config.Model == "" {
		return "", errNoModel
	}
	request := openai.ChatCompletionRequest{Model: o.config.Model}
	if system != "" {
		request.Messages = append(request.Messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleSystem, Content: system})
	}
	request.Messages = append(request.Messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: prompt})
	reply, err := newOpenAIClient(o.config).CreateChatCompletion(ctx, request)
	if err != nil {
		return "", explainOpenAI(err)
	}
	if len(reply.Choices) == 0 {
		return "", ErrEmpty
	}
	switch choice := reply.Choices[0]; {
	case choice.Message.Refusal != "" || choice.FinishReason == openai.FinishReasonContentFilter:
		return "", ErrRefused
	case choice.FinishReason == openai.FinishReasonLength || choice.FinishReason == openai.FinishReasonToolCalls:
		return "", ErrCutOff
	case choice.FinishReason != "" && !texts.WordList("stop eos eos_token end_turn").Has(string(choice.FinishReason)): // some servers never give one
		return "", unknownEnd(string(choice.FinishReason))
	default:
		return textOf(choice.Message)
	}
}

// textOf reads content that is a string or a list of parts. Parts that hold reasoning are left out.
func textOf(message openai.ChatCompletionMessage) (string, error) {
	var text strings.Builder
	text.WriteString(message.Content)
	for _, part := range message.MultiContent {
		switch part.Type {
		case openai.ChatMessagePartTypeText, "output_text":
			text.WriteString(part.Text)
		case "refusal":
			return "", ErrRefused
		default:
		}
	}
	return nonEmpty(withoutThinking(text.String()))
}

// withoutThinking drops the reasoning that local servers leave at the start of a reply.
func withoutThinking(reply string) string {
	if strings.HasPrefix(strings.TrimSpace(reply), "<think>") {
		_, reply, _ = strings.Cut(reply, "</think>")
	}
	return reply
}
