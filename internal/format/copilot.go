package format

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// copilot is the event log of a GitHub Copilot CLI session. It is read only.
var copilot = format{
	name:   "copilot-cli",
	vendor: model.OpenAI,
	rules:  transcript.Rules{Client: true},
	claims: func(entry jsonspan.Value) claim {
		switch string(entry.Get("type").Bytes()) {
		case "session.start", "user.message", "assistant.message":
			if entry.Get("data").IsObject() {
				return certain
			}
		}
		return notMine
	},
	sent: func(event jsonspan.Value) jsonspan.Value {
		if kind := event.Get("type"); kind.Is("assistant.message") || kind.Is("tool.execution_complete") {
			return event.Get("data")
		}
		return jsonspan.Value{}
	},
	newReader: func(b *transcript.Builder, _ jsonspan.Value) reader { return &copilotReader{threads: newThreads(b)} },
}

type copilotReader struct {
	threads
	model string
	// totals is the usage by model at the last shutdown, which covers the steps up to then, apart from compactions.
	totals      map[string]model.Usage
	stepsSummed int
	toolTokens  int // of the definitions, which the log leaves out
}

func (r *copilotReader) entry(v jsonspan.Value) {
	b, data := r.b, v.Get("data")
	th := r.named(v.Get("agentId").Or(data.Get("parentToolCallId")).Str())
	switch string(v.Get("type").Bytes()) {
	case "session.start":
		b.Session, b.Folder, b.Branch = data.Get("sessionId").Str(), data.Get("context", "cwd").Str(), data.Get("context", "branch").Str()
		b.Project = b.Folder
		r.setModel(th, data.Get("selectedModel"))
	case "session.model_change", "session.auto_mode_resolved":
		r.setModel(th, firstMember(data, "newModel", "chosenModel"))
	case "system.message":
		r.retire(th, true) // it is logged again whenever it is built again
		r.message(th, transcript.System, v)
		addContent(b, transcript.System, data.Get("content"))
	case "user.message":
		r.prompt(th, v, data)
	case "skill.invoked":
		r.message(th, transcript.User, v)
		addContent(b, transcript.Injected, data.Get("content"))
	case "assistant.message":
		r.response(th, v, data)
	case "tool.execution_complete":
		r.setModel(th, data.Get("model"))
		r.message(th, transcript.ToolResult, v)
		body := data.Get("result", "content").Or(data.Get("error", "message")).Or(data.Get("result"))
		b.Add(transcript.Block{Kind: transcript.ToolResult, ID: data.Get("toolCallId").Str(), IsError: !data.Get("success").Bool(), Shape: textParts}, v, body)
		b.Ignore(data.Get("result"), data.Get("error")) // the rest is for display
	case "session.compaction_complete":
		r.compaction(th, v, data)
	case "session.shutdown":
		r.shutdown(data.Get("modelMetrics"))
		r.toolTokens = countOf(data, "toolDefinitionsTokens")
	}
}

func (r *copilotReader) setModel(th *thread, name jsonspan.Value) {
	if name.IsString() && !name.Is("auto") && th == r.order[0] {
		r.model = r.b.Intern(name)
		r.b.SetModel(r.model)
	}
}

// prompt adds the user's words. The model is sent them with the client's additions around.
func (r *copilotReader) prompt(th *thread, v, data jsonspan.Value) {
	r.message(th, transcript.User, v)
	own, sent := data.Get("content"), data.Get("transformedContent")
	addContent(r.b, transcript.User, own)
	if len(sent.Bytes()) > len(own.Bytes()) {
		origin := cmp.Or(agent.TextOrigin(sent.Str()), agent.OriginClient)
		r.b.Add(transcript.Block{Kind: transcript.Injected, Origin: origin, Shape: textAround(own.Str())}, sent, sent)
	}
}

// textAround is the shape of a string without a part that is a block of its own.
func textAround(part string) transcript.Shape {
	return fixedShape(func(body jsonspan.Value, c *transcript.Content) {
		c.Text = append(c.Text, strings.Replace(body.Str(), part, "", 1)...)
	})
}

func (r *copilotReader) response(th *thread, v, data jsonspan.Value) {
	b := r.b
	r.setModel(th, data.Get("model"))
	step := r.respond(th, firstMember(data, "apiCallId", "requestId").Str(), v)
	step.Time, step.Model = timeOf(v.Get("timestamp")), cmp.Or(b.Intern(data.Get("model")), r.model)
	step.Usage.Output = max(step.Usage.Output, data.Get("outputTokens").Int())
	r.message(th, transcript.Assistant, v)
	b.Ignore(data.Get("reasoningText"), data.Get("reasoningOpaque"), data.Get("encryptedContent"), data.Get("toolRequests"))
	if firstMember(data, "reasoningText", "reasoningOpaque", "encryptedContent").IsString() {
		b.Add(transcript.Block{Kind: transcript.Thinking, Shape: copilotReasoningShape}, v, data)
	}
	addContent(b, transcript.Assistant, data.Get("content"))
	for call := range data.Get("toolRequests").Items() {
		b.Add(callBlock(b, call.Get("toolCallId"), call.Get("name")), call, call.Get("arguments"))
	}
}

var copilotReasoningShape transcript.Shape = fixedShape(func(data jsonspan.Value, c *transcript.Content) {
	c.Text = data.Get("reasoningText").AppendText(c.Text)
	c.Encrypted += len(firstMember(data, "encryptedContent", "reasoningOpaque").Bytes())
})

func (r *copilotReader) compaction(th *thread, v, data jsonspan.Value) {
	b := r.b
	if used := data.Get("compactionTokensUsed"); used.IsObject() { // a request apart from the conversation
		step := r.respond(r.named("compactions"), "", v)
		step.Time, step.Model, step.Usage = timeOf(v.Get("timestamp")), cmp.Or(b.Intern(used.Get("model")), r.model), copilotUsage(used)
	}
	if b.SetWindow(data.Get("tokenLimit").Int()); !data.Get("summaryContent").IsString() {
		return
	}
	if r.retire(th, false); th == r.order[0] {
		b.Compactions = append(b.Compactions, len(th.steps))
	}
	r.message(th, transcript.User, v)
	addContent(b, transcript.Summary, data.Get("summaryContent"))
}

func copilotUsage(usage jsonspan.Value) model.Usage {
	input, output := firstMember(usage, "inputTokens", "input"), firstMember(usage, "outputTokens", "output")
	cached := firstMember(usage, "cacheReadTokens", "cachedInput")
	return reportedUsage(input.Int(), cached.Int(), countOf(usage, "cacheWriteTokens"), output.Int())
}

func (r *copilotReader) shutdown(metrics jsonspan.Value) {
	if metrics.Len() == 0 {
		return
	}
	r.totals, r.stepsSummed = map[string]model.Usage{}, len(r.b.Steps)
	for name, ofModel := range metrics.Members() {
		r.totals[string(name)] = copilotUsage(ofModel.Get("usage"))
	}
}

// close shares each model's total among its requests. A total that no request names goes to a step of its own.
func (r *copilotReader) close(*list) transcript.Editor {
	b, renumbered := r.b, r.arrange()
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
