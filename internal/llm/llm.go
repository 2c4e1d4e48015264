// Package llm holds everything that talks to a model: completions from
// Anthropic, an OpenAI-compatible server or a command, token counts, and
// embeddings. It takes its settings from a Config, never from the environment.
//
// Anthropic's two routes are called with net/http, because linking its SDK
// slows the start of every command about as much as cobra and viper together.
// A test holds the requests equal to the SDK's. go-openai costs next to nothing
// and is used. Both go through one transport, which retries.
package llm

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/texts"
)

// DefaultTimeout applies where Config.Timeout is zero.
const DefaultTimeout = 2 * time.Minute

// Config says which model to call, and how.
type Config struct {
	// BaseURL is the vendor's own if empty. As in the vendors' SDKs, Anthropic's
	// is the bare host and an OpenAI-compatible one ends in /v1.
	BaseURL string
	// APIKey may be empty where BaseURL names a server that needs none.
	APIKey string
	Model  string
	// Timeout bounds one request with all its retries.
	Timeout time.Duration
	// ReplyTokens is the longest reply that the caller can use; zero is 4096. Only Anthropic needs a
	// figure. An OpenAI-compatible server is left to its own limit, since a local one refuses any above its window.
	ReplyTokens int
}

// A Completer answers one prompt. The reply is whole, trimmed and not empty.
type Completer interface {
	Complete(ctx context.Context, system, prompt string) (string, error)
}

// The ways in which a call fails although the model was reached.
var (
	ErrEmpty   = errors.New("the reply is empty; try again or use another model")
	ErrRefused = errors.New("the model refused to answer; use another model")
	ErrCutOff  = errors.New("the reply was cut off; shorten the input or use another model")
	ErrTimeout = errors.New("timed out")
)

var errNoModel = errors.New("no model is named; set one")

func (c Config) timeout() time.Duration { return cmp.Or(c.Timeout, DefaultTimeout) }

// nonEmpty trims a reply.
func nonEmpty(reply string) (string, error) {
	if reply = strings.TrimSpace(reply); reply == "" {
		return "", ErrEmpty
	}
	return reply, nil
}

// excerpt shortens another program's complaint to part of one line.
func excerpt(text string) string {
	return texts.Clip(text, 300)
}
