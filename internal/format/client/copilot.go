package client

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// Copilot is the event log of a GitHub Copilot CLI session. It is read only.
var Copilot = reader.Format{
	Name:   "copilot-cli",
	Vendor: model.OpenAI,
	Rules:  transcript.Rules{Client: true},
	Claims: func(entry jsonspan.Value) reader.Claim {
		kind := entry.Get("type")
		return reader.Certain.If((kind.Is("session.start") || kind.Is("user.message") || kind.Is("assistant.message")) && entry.Get("data").IsObject())
	},
	Sent: func(event jsonspan.Value) jsonspan.Value {
		if kind := event.Get("type"); kind.Is("assistant.message") || kind.Is("tool.execution_complete") {
			return event.Get("data")
		}
		return jsonspan.Value{}
	},
	Overview: copilotOverview,
	NewReader: func(b *transcript.Builder, _ jsonspan.Value) reader.Reader {
		return &copilotReader{Threads: reader.NewThreads(b)}
	},
}

type copilotReader struct {
	reader.Threads
	model string
	// totals is the usage by model at the last shutdown, which covers the steps up to then, apart from compactions.
	totals      map[string]model.Usage
	stepsSummed int
	toolTokens  int // of the definitions, which the log leaves out
}

func (r *copilotReader) Entry(v jsonspan.Value) {
	b, data := r.B, v.Get("data")
	th := r.Named(v.Get("agentId").Or(data.Get("parentToolCallId")).Str())
	switch string(v.Get("type").Bytes()) {
	case "session.start":
		b.Session, b.Branch = data.Get("sessionId").Str(), data.Get("context", "branch").Str()
		b.SetFolder(data.Get("context", "cwd"))
		r.setModel(th, data.Get("selectedModel"))
	case "session.model_change", "session.auto_mode_resolved":
		r.setModel(th, data.GetAny("newModel", "chosenModel"))
	case "system.message":
		r.Retire(th, true) // it is logged again whenever it is built again
		r.Message(th, transcript.System, v)
		reader.AddContent(b, transcript.System, data.Get("content"))
	case "user.message":
		r.prompt(th, v, data)
	case "skill.invoked":
		r.Message(th, transcript.User, v)
		reader.AddContent(b, transcript.Injected, data.Get("content"))
	case "assistant.message":
		r.response(th, v, data)
	case "tool.execution_complete":
		r.setModel(th, data.Get("model"))
		r.Message(th, transcript.ToolResult, v)
		body := data.Get("result", "content").Or(data.Get("error", "message")).Or(data.Get("result"))
		b.Add(reader.ResultBlock(b, data.Get("toolCallId"), jsonspan.Value{}, !data.Get("success").Bool()), v, body)
		b.Ignore(data.Get("result"), data.Get("error")) // the rest is for display
	case "session.compaction_complete":
		r.compaction(th, v, data)
	case "session.shutdown":
		r.shutdown(data.Get("modelMetrics"))
		r.toolTokens = reader.CountOf(data, "toolDefinitionsTokens")
	}
}

func (r *copilotReader) setModel(th *reader.Thread, name jsonspan.Value) {
	if name.IsString() && !name.Is("auto") && th == r.Order[0] {
		r.model = r.B.Intern(name)
		r.B.SetModel(r.model)
	}
}

// prompt adds the user's words. The model is sent them with the client's additions around.
func (r *copilotReader) prompt(th *reader.Thread, v, data jsonspan.Value) {
	r.Message(th, transcript.User, v)
	own, sent := data.Get("content"), data.Get("transformedContent")
	reader.AddContent(r.B, transcript.User, own)
	if len(sent.Bytes()) > len(own.Bytes()) {
		origin := cmp.Or(agent.TextOrigin(sent.Str()), agent.OriginClient)
		r.B.Add(transcript.Block{Kind: transcript.Injected, Origin: origin, Shape: textAround(own.Str())}, sent, sent)
	}
}

// textAround is the shape of a string without a part that is a block of its own.
func textAround(part string) transcript.Shape {
	return reader.FixedShape(func(body jsonspan.Value, c *transcript.Content) {
		c.Text = append(c.Text, strings.Replace(body.Str(), part, "", 1)...)
	})
}

func (r *copilotReader) response(th *reader.Thread, v, data jsonspan.Value) {
	b := r.B
	r.setModel(th, data.Get("model"))
	step := r.Respond(th, data.GetAny("apiCallId", "requestId").Str(), v)
	step.Time, step.Model = reader.TimeOf(v.Get("timestamp")), cmp.Or(b.Intern(data.Get("model")), r.model)
	step.Usage.Output = max(step.Usage.Output, data.Get("outputTokens").Int())
	r.Message(th, transcript.Assistant, v)
	b.Ignore(data.Get("reasoningText"), data.Get("reasoningOpaque"), data.Get("encryptedContent"), data.Get("toolRequests"))
	if data.GetAny("reasoningText", "reasoningOpaque", "encryptedContent").IsString() {
		b.Add(transcript.Block{Kind: transcript.Thinking, Shape: copilotReasoningShape}, v, data)
	}
	reader.AddContent(b, transcript.Assistant, data.Get("content"))
	for call := range data.Get("toolRequests").Items() {
		b.Add(reader.CallBlock(b, call.Get("toolCallId"), call.Get("name")), call, call.Get("arguments"))
	}
}

var copilotReasoningShape transcript.Shape = reader.FixedShape(func(data jsonspan.Value, c *transcript.Content) {
	c.Text = data.Get("reasoningText").AppendText(c.Text)
	c.Encrypted += len(data.GetAny("encryptedContent", "reasoningOpaque").Bytes())
})

func (r *copilotReader) compaction(th *reader.Thread, v, data jsonspan.Value) {
	b := r.B
	if used := data.Get("compactionTokensUsed"); used.IsObject() { // a request apart from the conversation
		step := r.Respond(r.Named("compactions"), "", v)
		step.Time, step.Model, step.Usage = reader.TimeOf(v.Get("timestamp")), cmp.Or(b.Intern(used.Get("model")), r.model), copilotUsage(used)
	}
	if b.SetWindow(data.Get("tokenLimit").Int()); !data.Get("summaryContent").IsString() {
		return
	}
	if r.Retire(th, false); th == r.Order[0] {
		b.Compactions = append(b.Compactions, len(th.Steps))
	}
	r.Message(th, transcript.User, v)
	reader.AddContent(b, transcript.Summary, data.Get("summaryContent"))
}

func copilotUsage(usage jsonspan.Value) model.Usage {
	input, output := usage.GetAny("inputTokens", "input"), usage.GetAny("outputTokens", "output")
	cached := usage.GetAny("cacheReadTokens", "cachedInput")
	return reader.ReportedUsage(input.Int(), cached.Int(), reader.CountOf(usage, "cacheWriteTokens"), output.Int())
}

func (r *copilotReader) shutdown(metrics jsonspan.Value) {
	if metrics.Len() == 0 {
		return
	}
	r.totals, r.stepsSummed = map[string]model.Usage{}, len(r.B.Steps)
	for name, ofModel := range metrics.Members() {
		r.totals[string(name)] = copilotUsage(ofModel.Get("usage"))
	}
}

// Close shares each model's total among its requests. A total that no request names goes to a step of its own.
func (r *copilotReader) Close(*editor.List) transcript.Editor {
	b, renumbered := r.B, r.Arrange()
	names := slices.Sorted(maps.Keys(r.totals))
	for _, name := range names {
		sum := transcript.UsageSum{Usage: r.totals[name], OwnOverhead: r.toolTokens}
		for _, i := range renumbered[:r.stepsSummed] {
			if step := &b.Steps[i]; !step.Recorded() && (step.Model == name || len(names) == 1) {
				sum.Steps = append(sum.Steps, i)
			}
		}
		if len(sum.Steps) == 0 && sum.Usage.Prompt() > 0 {
			b.Steps = append(b.Steps, transcript.Step{Line: 1, Model: name, Subagent: true, Usage: sum.Usage, Shared: true})
		}
		b.Sums = append(b.Sums, sum)
	}
	return nil
}

// copilotOverview reads the ends of a Copilot CLI event log. It records the size of the context only on shutting down.
func copilotOverview(r *reader.OverviewReader, log *io.SectionReader) (o reader.Overview) {
	for line := range r.Forward(log) {
		record := r.Parse(line)
		if data := record.Get("data"); record.Get("type").Is("session.start") {
			o.ID, o.Folder = data.Get("sessionId").Str(), data.Get("context", "cwd").Str()
			if r.Unwanted(&o) {
				return o
			}
		} else if record.Get("type").Is("user.message") {
			o.Prompt = reader.TypedText(data.Get("content"))
			break
		}
	}
	for line := range r.Backward(log) {
		record := r.Parse(line)
		o.NoteTime(record)
		if o.Tokens = max(0, record.Get("data", "currentTokens").Int()); o.Tokens > 0 || record.Get("type").Is("assistant.message") {
			break
		}
	}
	return o
}
