package llm

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sync/singleflight"
)

// probe is one token for every model.
const probe = "a"

// A Counter counts tokens through Anthropic's count_tokens route. It is safe
// for concurrent use, and asks about each text once.
type Counter struct {
	ctx       context.Context
	transport transport
	cache     *countCache
	inFlight  singleflight.Group
}

// NewCounter returns a Counter whose requests end when ctx does. Counts are
// also kept in cacheDir, unless that is empty. config.Model is not used.
func NewCounter(ctx context.Context, config Config, cacheDir string) *Counter {
	return &Counter{ctx: ctx, transport: newTransport(config, anthropicURL), cache: newCountCache(cacheDir)}
}

// CountTokens returns the tokens of text alone, without the message around it.
func (c *Counter) CountTokens(model, text string) (int, error) {
	if text == "" {
		return 0, nil
	}
	probes := 0
	if strings.TrimSpace(text) == "" { // the API refuses blank text
		text, probes = probe+text+probe, 2
	}
	framedProbe, err := c.countMessage(model, probe)
	if err != nil {
		return 0, err
	}
	framedText, err := c.countMessage(model, text)
	if err != nil {
		return 0, err
	}
	framing := framedProbe - 1
	return max(1, framedText-framing-probes), nil
}

// countMessage returns the size of a request that holds only text.
func (c *Counter) countMessage(model, text string) (int, error) {
	key := fmt.Sprintf("%x", sha256.Sum256([]byte(c.transport.baseURL+"\x00"+model+"\x00"+text)))
	count, err, _ := c.inFlight.Do(key, func() (any, error) {
		if count, ok := c.cache.get(key); ok {
			return count, nil
		}
		reply, err := postAnthropic(c.ctx, c.transport, "/v1/messages/count_tokens", userRequest(model, text))
		if err != nil {
			return nil, err
		}
		if reply.InputTokens <= 0 {
			return nil, errors.New("the reply has no input_tokens; check the base URL")
		}
		c.cache.put(key, reply.InputTokens)
		return reply.InputTokens, nil
	})
	if err != nil {
		return 0, fmt.Errorf("counting tokens: %w", err)
	}
	return count.(int), nil
}
