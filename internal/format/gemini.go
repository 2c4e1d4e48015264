package format

import (
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// gemini is the contents of a Gemini request, in the REST API's spelling or the Python SDK's.
var gemini = format{
	name:   "gemini-contents",
	vendor: model.Google,
	rules:  transcript.Rules{ResultsFirst: true, OneReply: true, OpensWithUser: true},
	claims: claimsGemini,
	claimsRequest: func(request jsonspan.Value) claim {
		if contents := request.Get("contents"); contents.IsArray() && contents.Len() == 0 && !request.Get("messages").Exists() {
			return certain
		}
		return notMine
	},
	newReader: newGeminiReader,
}

func claimsGemini(entry jsonspan.Value) claim {
	_, hasRole := roleOf(entry)
	part := entry.Get("parts").First()
	switch {
	case !part.Exists() || part.Get("type").Exists():
		return notMine
	case hasRole:
		return certain
	case entry.Len() == 1 && part.Get("text").IsString(): // the role is optional in a single turn
		return likely
	}
	return notMine
}

type geminiReader struct {
	b *transcript.Builder
	// unsigned lists the steps of the current turn whose first call has no signature.
	unsigned []transcript.Fault
	checked  int // the last step whose first call was seen
}

func newGeminiReader(b *transcript.Builder, request jsonspan.Value) reader {
	b.AssumeModel()
	config := request.Get("config")
	if tools := request.Get("tools").Or(config.Get("tools")); tools.First().IsObject() {
		b.Message(transcript.System, tools)
		for tool := range tools.Items() {
			declarations := firstMember(tool, "functionDeclarations", "function_declarations")
			for declaration := range declarations.Items() {
				addTool(b, declaration, declaration.Get("name"))
			}
			if !declarations.Exists() {
				addTool(b, tool, jsonspan.Value{})
			}
		}
	}
	const camel, snake = "systemInstruction", "system_instruction"
	if prompt := firstMember(request, camel, snake).Or(firstMember(config, camel, snake)); prompt.Exists() {
		b.Message(transcript.System, prompt)
		addBareContent(b, transcript.System, prompt.Get("parts").Or(prompt))
	}
	return &geminiReader{b: b}
}

func (r *geminiReader) entry(v jsonspan.Value) {
	role, ok := roleOf(v)
	if !v.Get("parts").Exists() {
		return
	}
	if !ok || role == transcript.ToolResult {
		role = transcript.User
	}
	b := r.b
	b.Message(role, v)
	for part := range v.Get("parts").Items() {
		addSignedPart(b, role, part)
		switch block := &b.Blocks[len(b.Blocks)-1]; {
		case block.Kind == transcript.User:
			r.unsigned = nil
		case block.Kind == transcript.ToolUse && !block.Server && block.Step > r.checked:
			r.checked = block.Step
			if !firstMember(part, "thoughtSignature", "thought_signature").Exists() {
				r.unsigned = append(r.unsigned, transcript.Fault{
					Rule: "unsigned-call", Line: block.Line,
					Message: "the first call of a step in the current turn has no thoughtSignature",
				})
			}
		}
	}
	if v.Get("parts").Len() == 0 {
		b.Fault(transcript.Fault{Rule: "empty-message", Line: b.LineOf(v), Message: "a message has no parts"})
	}
}

func (r *geminiReader) close(entries *list) transcript.Editor {
	if _, version, _ := strings.Cut(r.b.Model.Name, "gemini-"); version != "" && '3' <= version[0] && version[0] <= '9' {
		r.b.Faults = append(r.b.Faults, r.unsigned...)
	}
	parts := func(text string) string { return `"parts":[{"text":` + jsonspan.Quote(text) + "}]}" }
	return &listEditor{
		list: entries, systemKey: "systemInstruction", historyKey: "contents", noSystemRole: true,
		systemValue: func(text string) string { return "{" + parts(text) },
		textMessage: func(role transcript.Kind, text string) string {
			if role == transcript.Assistant {
				return `{"role":"model",` + parts(text)
			}
			return `{"role":"user",` + parts(text)
		},
	}
}

// addGeminiParts adds the parts of a content.
func addGeminiParts(b *transcript.Builder, kind transcript.Kind, content jsonspan.Value) {
	for part := range content.Get("parts").Items() {
		addSignedPart(b, kind, part)
	}
}

func addSignedPart(b *transcript.Builder, kind transcript.Kind, part jsonspan.Value) {
	addGeminiPart(b, kind, part)
	b.CarrySignature(len(b.Blocks)-1, firstMember(part, "thoughtSignature", "thought_signature").Bytes())
}

// addGeminiPart adds one block. Kind is what its text counts as.
func addGeminiPart(b *transcript.Builder, kind transcript.Kind, part jsonspan.Value) {
	if call := firstMember(part, "functionCall", "function_call"); call.Exists() {
		b.Add(callBlock(b, call.Get("id"), call.Get("name")), part, call.Get("args"))
	} else if result := firstMember(part, "functionResponse", "function_response"); result.IsObject() {
		addFunctionResponse(b, part, result)
	} else if code := firstMember(part, "executableCode", "executable_code"); code.Exists() {
		b.Add(transcript.Block{Kind: transcript.ToolUse, Tool: "code_execution", Server: true, Shape: jsonShape}, part, code.Get("code"))
	} else if run := firstMember(part, "codeExecutionResult", "code_execution_result"); run.Exists() {
		failed := run.Get("outcome").IsString() && !run.Get("outcome").Is("OUTCOME_OK")
		b.Add(transcript.Block{Kind: transcript.ToolResult, Tool: "code_execution", Server: true, IsError: failed, Shape: stringShape{}}, part, run.Get("output"))
	} else if part.Get("thought").Bool() {
		b.Add(transcript.Block{Kind: transcript.Thinking, Shape: jsonShape}, part, part.Get("text"))
	} else {
		addBarePart(b, kind, part)
	}
}

func addFunctionResponse(b *transcript.Builder, entry, result jsonspan.Value) {
	failed := !result.Get("response", "error").IsNull()
	b.Add(transcript.Block{
		Kind: transcript.ToolResult, ID: result.Get("id").Str(), Tool: b.Intern(result.Get("name")),
		IsError: failed, Shape: functionResponseShape{},
	}, entry, result)
}

// functionResponseShape is a functionResponse, whose response must be an object. One that only wraps a string is read as that text.
type functionResponseShape struct{}

func wrappedText(response jsonspan.Value) jsonspan.Value {
	if text := firstMember(response, "output", "error", "result", "content", "return_value"); text.IsString() && response.Len() == 1 {
		return text
	}
	return jsonspan.Value{}
}

func (functionResponseShape) Decode(body jsonspan.Value, c *transcript.Content) {
	response := body.Get("response")
	if text := wrappedText(response); text.Exists() {
		c.Text = text.AppendText(c.Text)
	} else {
		stringShape{}.Decode(response, c)
	}
	for key, member := range body.Members() { // a dialect may call the response something else
		if !response.Exists() && string(key) != "name" && string(key) != "parts" && !isLabel(key) {
			stringShape{}.Decode(member, c)
		}
	}
	for part := range body.Get("parts").Items() {
		if info, ok := mediaOf(part); ok {
			c.Media = append(c.Media, info)
		}
	}
	c.Fixed = !response.Exists()
}

func (functionResponseShape) Encode(body jsonspan.Value, with transcript.Rewrite) string {
	response := body.Get("response")
	edit := source.Splice{Span: response.Span(), Text: `{"output":` + jsonspan.Quote(with.Text) + "}"}
	if text := wrappedText(response); text.Exists() {
		edit = source.Splice{Span: text.Span(), Text: jsonspan.Quote(with.Text)}
	} else if object := asJSON(with.Text); object.IsObject() && !wrappedText(object).Exists() {
		edit.Text = with.Text
	}
	if with.KeepMedia || body.Get("parts").Len() == 0 {
		return spliced(body, edit)
	}
	return spliced(body, append(transcript.RemoveWithin(body, body.Get("parts").MemberSpan()), edit)...)
}
