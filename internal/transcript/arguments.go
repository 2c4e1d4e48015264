package transcript

import (
	"sync"

	"github.com/winnow/winnow/internal/jsonspan"
)

const (
	// mostRemembered bounds the memory for parsed arguments, in bytes.
	mostRemembered = 8 << 20
	// parserSize is about what a parsed value takes beyond its text.
	parserSize = 400
)

// parsedArguments remembers calls' arguments, since nearly every rule and strategy asks for all of them.
type parsedArguments struct {
	mutex  sync.Mutex
	byCall map[callKey]jsonspan.Value
	size   int
}

// callKey has the body as well as the index, because a reader may move blocks.
type callKey struct {
	block int
	body  int64
}

// Arguments returns the arguments of a call, or of the call that a result
// answers. Free text, as custom tools take, comes as a JSON string.
func (t *Transcript) Arguments(block int) jsonspan.Value {
	if t.Blocks[block].Kind == ToolResult {
		if block = t.Blocks[block].Pair; block == None {
			return jsonspan.Value{}
		}
	}
	p, body := &t.arguments, t.Blocks[block].Body
	key := callKey{block, body.Start}
	p.mutex.Lock()
	v, known := p.byCall[key]
	p.mutex.Unlock()
	if known {
		return v
	}
	v = t.readArguments(block)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if size := p.size + body.Len() + parserSize; size <= mostRemembered {
		if p.byCall == nil {
			p.byCall = map[callKey]jsonspan.Value{}
		}
		p.byCall[key], p.size = v, size
	}
	return v
}

func (t *Transcript) readArguments(block int) jsonspan.Value {
	if body := t.Source.Value(t.Blocks[block].Body); body.IsObject() {
		return body
	}
	return ParseArguments(t.Content(block).Text)
}

// ParseArguments reads a call's text as Arguments does.
func ParseArguments(text []byte) jsonspan.Value {
	v, err := jsonspan.Parse(text, 0)
	if err != nil {
		v, _ = jsonspan.Parse([]byte(jsonspan.Quote(view(text))), 0) // Quote writes valid JSON
	}
	return v
}
