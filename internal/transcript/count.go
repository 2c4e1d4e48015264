package transcript

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/tokens"
)

// The ways to count.
const (
	Estimate = "estimate"
	Chars4   = "chars4"
	API      = "api"
)

const (
	// encryptedPerToken is how many bytes of signature stand for one token of thinking.
	encryptedPerToken = 3.6
	remoteRequests    = 4
)

// Counting says how tokens are counted. The zero value estimates for the transcript's own model.
type Counting struct {
	Method    string
	Model     string
	Overrides []model.Override
	Remote    RemoteCounter // needed for API
}

// RemoteCounter asks a provider for a text's tokens. It must be safe for concurrent use.
type RemoteCounter interface {
	CountTokens(model, text string) (int, error)
}

// Check refuses a way of counting that cannot work.
func (c Counting) Check() error {
	switch {
	case c.Method == API && c.Remote == nil:
		return errors.New(`counting by "api" needs a counter`)
	case c.Method != "" && c.Method != Estimate && c.Method != Chars4 && c.Method != API:
		return fmt.Errorf("unknown count method %q; use estimate, chars4 or api", c.Method)
	}
	return nil
}

type counter struct {
	Counting
	tokenizer tokens.Tokenizer
	scratch   []byte
	// mediaSeen says that some media has been measured, and mediaStale that the model has changed since.
	mediaSeen, mediaStale bool
	backlog               backlog
}

// countedBy is the tokenizer that a block was measured with, or zero.
type countedBy = tokens.Tokenizer

func (t *Transcript) useModel(name string, vendor model.Vendor) {
	t.Model = model.Lookup(name, vendor, t.counter.Overrides)
	t.counter.tokenizer, t.counter.mediaStale = t.Model.Tokenizer, t.counter.mediaSeen
	if t.counter.Method == Chars4 {
		t.counter.tokenizer = tokens.Chars4
	}
}

// ModelOf is the model that answered a step, unless the user named one for all.
func (t *Transcript) ModelOf(step *Step) model.Model {
	if step.Model == "" || step.Model == t.Model.Name || t.counter.Model != "" {
		return t.Model
	}
	return model.Lookup(step.Model, t.Model.Vendor, t.counter.Overrides)
}

// CountMethod is Estimate, Chars4 or API.
func (t *Transcript) CountMethod() string {
	return cmp.Or(t.counter.Method, Estimate)
}

// Tokenizer is the offline counter for this transcript, for sizing many small pieces.
func (t *Transcript) Tokenizer() tokens.Tokenizer { return t.counter.tokenizer }

// Count counts new text the way that the blocks were counted. A failure is left in t.Source.Err.
func (t *Transcript) Count(text string) int {
	if t.counter.Method != API || text == "" || t.Source.Err() != nil {
		return t.counter.tokenizer.Count(text)
	}
	n, err := t.counter.Remote.CountTokens(t.Model.Name, text)
	if err != nil {
		t.Source.Fail(err)
	}
	return n
}

// countedText is a block's text as the model is shown it. Claude sees a call's
// string arguments bare, without JSON's quotes and escapes.
func (t *Transcript) countedText(block *Block, body jsonspan.Value, c *Content) []byte {
	claude := t.counter.tokenizer == tokens.ClaudeNew || t.counter.tokenizer == tokens.ClaudeOld
	if block.Kind != ToolUse || !claude {
		return c.shown()
	}
	if !body.IsObject() {
		if body, _ = jsonspan.Parse(c.Text, 0); !body.IsObject() {
			return c.Text
		}
	}
	text := t.counter.scratch[:0]
	block.parameters = uint16(min(body.Len(), 1<<16-1))
	for _, argument := range body.Members() {
		if len(text) > 0 {
			text = append(text, '\n')
		}
		if argument.IsString() {
			text = argument.AppendText(text)
		} else {
			text = argument.AppendCompact(text)
		}
	}
	t.counter.scratch = text
	return text
}

// measure counts a block's content. Given the block's index, and not None, it may leave the text to awaitCounts.
func (t *Transcript) measure(index int, block *Block, body jsonspan.Value, c *Content) {
	text := t.countedText(block, body, c)
	block.Tokens, block.MediaTokens, block.frame, block.countedBy = 0, 0, 0, 0
	if index == None || block.Kind == Thinking && c.Encrypted > 0 || !t.countLater(index, block, text) {
		block.Tokens, block.countedBy = t.counter.tokenizer.Count(view(text)), t.counter.tokenizer
	}
	if len(c.Frame) > 0 {
		block.frame = uint16(min(t.counter.tokenizer.Count(view(c.Frame)), 1<<16-1))
	}
	if encrypted := int(float64(c.Encrypted) / encryptedPerToken); t.counter.Method != Chars4 && block.Kind == Thinking {
		block.Tokens = max(block.Tokens, encrypted) // the signature holds what the text sums up
	} else if t.counter.Method != Chars4 {
		block.Tokens += encrypted
	}
	for _, m := range c.Media {
		block.MediaTokens += t.Model.MediaTokens(m)
		t.counter.mediaSeen = true
	}
	block.Tokens += block.MediaTokens
}

// count completes the figures once the model is certain.
func (t *Transcript) count() {
	t.awaitCounts()
	c := spareContent.Get().(*Content)
	defer c.release()
	for i := range t.Blocks {
		if block := &t.Blocks[i]; block.countedBy != t.counter.tokenizer || block.MediaTokens > 0 && t.counter.mediaStale {
			t.Source.LendValue(block.Body, func(body jsonspan.Value) {
				c.reset()
				block.Shape.Decode(body, c)
				t.measure(i, block, body, c)
			})
		}
	}
	t.awaitCounts()
	t.counter.scratch = nil
	if t.counter.Method == API {
		t.countRemotely()
	}
	if t.counter.Method != Chars4 {
		t.frame()
		t.sizeThinking()
	}
}

func (t *Transcript) countRemotely() {
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(remoteRequests)
	for i := 0; i < len(t.Blocks) && failed.Err() == nil; i++ {
		block, c := &t.Blocks[i], t.Content(i)
		text := string(t.countedText(block, t.Source.Value(block.Body), &c))
		if text == "" || block.Signed {
			continue
		}
		group.Go(func() error {
			n, err := t.counter.Remote.CountTokens(t.Model.Name, text)
			block.Tokens += n - t.counter.tokenizer.Count(text)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Source.Fail(err)
	}
}

func (t *Transcript) frame() {
	framing := t.Model.Framing
	results := make([]int, len(t.Steps)+1)
	for i := range t.Blocks {
		if b := &t.Blocks[i]; b.Kind == ToolResult {
			results[b.Step]++
		}
	}
	framed := make([]bool, len(t.Steps)+1) // whether a step's response has had its message framing
	hasTools := false
	for i := range t.Blocks {
		switch b := &t.Blocks[i]; {
		case b.Kind == Tools && !hasTools:
			b.Framing, hasTools = framing.ToolPrompt, true
		case b.Kind == ToolResult && results[b.Step] > 1 && framing.ParallelEach > 0:
			b.Framing = framing.ParallelEach + framing.ParallelBase/results[b.Step]
		case b.Kind == ToolResult:
			b.Framing = framing.Result
		case b.Kind == ToolUse:
			b.Framing = framing.Call + framing.Parameter*int(b.parameters)
		case b.Kind == Assistant && !framed[b.Step] && results[b.Step] == 0:
			b.Framing, framed[b.Step] = framing.Message, true
		case !b.FromModel() && b.Kind != Tools && t.Messages[b.Message].First == i:
			b.Framing = framing.Message
		}
		t.Blocks[i].Framing += int(t.Blocks[i].frame)
	}
}

// sizeThinking sizes hidden thinking from recorded output, and lets it lapse
// where the model reads only the current turn's.
func (t *Transcript) sizeThinking() {
	type response struct{ visible, thinking, blocks int }
	responses := make([]response, len(t.Steps)+1)
	for i := range t.Blocks {
		switch b, r := &t.Blocks[i], &responses[t.Blocks[i].Step]; b.Kind {
		case Thinking:
			r.thinking += b.Tokens
			r.blocks++
		case Assistant, ToolUse:
			r.visible += b.Weight()
		}
	}
	turnEnd := None // the step before the nearest later prompt
	for i := len(t.Blocks) - 1; i >= 0; i-- {
		b := &t.Blocks[i]
		if b.Kind == User && b.Resent() > 0 || b.Kind == User && b.Live {
			turnEnd = b.Step
		}
		lapses := !t.Model.KeepsThinking && turnEnd >= b.Step && turnEnd <= b.Until
		if lapses {
			b.Reasoning = 0
		}
		b.Framing += int(b.Reasoning)
		if b.Kind != Thinking || b.Step == 0 {
			continue
		}
		// Some logs record only the output of a stream's first moments, which leaves too little.
		r := responses[b.Step]
		if hidden := t.Steps[b.Step-1].Usage.Output - r.visible; b.Signed && hidden > r.thinking/4 {
			b.Tokens = hidden / r.blocks
		}
		if lapses {
			b.Lapsed, b.Until = true, turnEnd
		}
	}
}
