// Package format finds saved histories, has them read into transcripts, and writes edits back.
// Only the packages below it know a format's JSON.
package format

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/format/claudecode"
	"github.com/winnow/winnow/internal/format/client"
	"github.com/winnow/winnow/internal/format/codex"
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/framework"
	"github.com/winnow/winnow/internal/format/provider"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/format/trace"
	"github.com/winnow/winnow/internal/format/trajectory"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// formats lists every format. Where two claim a history equally, the earlier wins.
var formats = []*reader.Format{
	&provider.Anthropic, &provider.OpenAIChat, &provider.Responses, &provider.Gemini, &provider.Bedrock,
	&framework.VercelModel, &framework.VercelUI, &framework.LangChain,
	&claudecode.Log, &codex.Rollout, &client.Cline,
	&trajectory.SWEAgent, &trajectory.MiniSWEAgent, &trajectory.OpenHands,
	&claudecode.Stream, &client.GeminiCLI,
	&framework.OpenAIAgents, &framework.AgentsState, &framework.Mastra, &framework.ADK,
	&client.Pi, &client.OpenCode, &client.OpenCode2, &trajectory.ATIF, &client.Copilot, &client.QwenCode,
	&trace.GenAIMessages, &trace.OTel, &trace.LangSmith, &trace.AnthropicThread,
}

// Names lists the formats by the names that Options.Format takes.
func Names() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.Name
	}
	return names
}

// candidates returns the named format, or all of them for no name.
func candidates(name string) ([]*reader.Format, error) {
	if name == "" {
		return formats, nil
	}
	for i, f := range formats {
		if f.Name == name {
			return formats[i : i+1], nil
		}
	}
	return nil, fmt.Errorf("unknown input format %q; use one of %s", name, strings.Join(Names(), ", "))
}

// detector weighs the claims on one history.
type detector struct {
	candidates []*reader.Format
	best       *reader.Format
	claim      reader.Claim
}

func (d *detector) entry(v jsonspan.Value) {
	name := ""
	if v.Get("role").Is("assistant") {
		name, _ = bridgeIn(v)
	}
	for _, f := range d.candidates {
		if d.weigh(f, f.Claims(v)); name == f.Name {
			d.weigh(f, reader.Dialect)
		}
	}
}

func (d *detector) request(v jsonspan.Value) {
	for _, f := range d.candidates {
		if f.ClaimsRequest != nil && v.Exists() {
			d.weigh(f, f.ClaimsRequest(v))
		}
	}
}

func (d *detector) weigh(f *reader.Format, c reader.Claim) {
	if c > d.claim {
		d.best, d.claim = f, c
	}
}

// named returns the format with a name, or else one that can do nothing.
func named(name string) *reader.Format {
	if i := slices.IndexFunc(formats, func(f *reader.Format) bool { return f.Name == name }); i >= 0 {
		return formats[i]
	}
	return &reader.Format{}
}

// isToldByCalls reports whether a history would be taken for another format if only its request, its system prompt and plain text were left.
func isToldByCalls(kind *reader.Format, first, request jsonspan.Value) bool {
	plain, d := jsonspan.Of(editor.PlainMessage(transcript.User, "text")), detector{candidates: formats}
	if kind.Claims(plain) == reader.NotMine {
		return false
	}
	if role, ok := reader.RoleOf(first); ok && role == transcript.System {
		d.entry(first)
	}
	d.entry(plain)
	d.request(request)
	return d.best != kind
}

// bridgeIn reports whether one of an entry's strings ends with the text of a bridge, and returns the format that it names, if any.
func bridgeIn(entry jsonspan.Value) (format string, found bool) {
	start := bytes.Index(entry.Raw(), []byte(transcript.BridgeOpening))
	if start < 0 {
		return "", false
	}
	text, _, _ := bytes.Cut(entry.Raw()[start:], []byte(`"`))
	return transcript.ParseBridge(string(text))
}
