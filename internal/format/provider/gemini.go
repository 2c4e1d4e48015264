package provider

import (
	"strings"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// Gemini is the contents of a Gemini request, in the REST API's spelling or the Python SDK's.
var Gemini = reader.Format{
	Name:   "gemini-contents",
	Vendor: model.Google,
	Rules:  transcript.Rules{ResultsFirst: true, OneReply: true, OpensWithUser: true},
	Claims: claimsGemini,
	ClaimsRequest: func(request jsonspan.Value) reader.Claim {
		contents := request.Get("contents")
		return reader.Certain.If(contents.IsArray() && contents.Len() == 0 && !request.Get("messages").Exists())
	},
	NewReader: newGeminiReader,
}

func claimsGemini(entry jsonspan.Value) reader.Claim {
	_, hasRole := reader.RoleOf(entry)
	part := entry.Get("parts").First()
	if !part.Exists() || part.Get("type").Exists() {
		return reader.NotMine
	}
	isSingleTurn := entry.Len() == 1 && part.Get("text").IsString() // in which the role is optional
	return max(reader.Certain.If(hasRole), reader.Likely.If(isSingleTurn))
}

type geminiReader struct {
	b *transcript.Builder
	// unsigned lists the steps of the current turn whose first call has no signature.
	unsigned []transcript.Fault
	checked  int // the last step whose first call was seen
}

func newGeminiReader(b *transcript.Builder, request jsonspan.Value) reader.Reader {
	config := request.Get("config")
	reader.AddTools(b, request.Get("tools").Or(config.Get("tools")))
	const camel, snake = "systemInstruction", "system_instruction"
	if prompt := request.GetAny(camel, snake).Or(config.GetAny(camel, snake)); prompt.Exists() {
		reader.AddMessage(b, transcript.System, prompt, prompt.Get("parts").Or(prompt))
	}
	return &geminiReader{b: b}
}

func (r *geminiReader) Entry(v jsonspan.Value) {
	role, ok := reader.RoleOf(v)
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
			if !part.GetAny("thoughtSignature", "thought_signature").Exists() {
				r.unsigned = append(r.unsigned, transcript.Fault{
					Rule: "unsigned-call", Line: block.Line,
					Message: "the first call of a step in the current turn has no thoughtSignature",
				})
			}
		}
	}
	if v.Get("parts").Len() == 0 {
		b.Fault("empty-message", b.LineOf(v), "a message has no parts")
	}
}

func (r *geminiReader) Close(entries *editor.List) transcript.Editor {
	if _, version, _ := strings.Cut(r.b.Model.Name, "gemini-"); version != "" && '3' <= version[0] && version[0] <= '9' {
		r.b.Faults = append(r.b.Faults, r.unsigned...)
	}
	parts := func(text string) string { return `"parts":[{"text":` + jsonspan.Quote(text) + "}]}" }
	return &editor.ListEditor{
		List: entries, SystemKey: "systemInstruction", HistoryKey: "contents", NoSystemRole: true,
		SystemValue: func(text string) string { return "{" + parts(text) },
		Write: func(m editor.NewMessage) string {
			if m.Role == transcript.Assistant {
				return `{"role":"model",` + parts(m.Text)
			}
			return `{"role":"user",` + parts(m.Text)
		},
	}
}

// AddGeminiParts adds the parts of a content.
func AddGeminiParts(b *transcript.Builder, kind transcript.Kind, content jsonspan.Value) {
	for part := range content.Get("parts").Items() {
		addSignedPart(b, kind, part)
	}
}

func addSignedPart(b *transcript.Builder, kind transcript.Kind, part jsonspan.Value) {
	addGeminiPart(b, kind, part)
	b.CarrySignature(len(b.Blocks)-1, part.GetAny("thoughtSignature", "thought_signature").Bytes())
}

// addGeminiPart adds one block. Kind is what its text counts as.
func addGeminiPart(b *transcript.Builder, kind transcript.Kind, part jsonspan.Value) {
	if call := part.GetAny("functionCall", "function_call"); call.Exists() {
		b.Add(reader.CallBlock(b, call.Get("id"), call.Get("name")), part, call.Get("args"))
	} else if result := part.GetAny("functionResponse", "function_response"); result.IsObject() {
		b.Add(FunctionResponseBlock(b, result, result), part, result)
	} else if code := part.GetAny("executableCode", "executable_code"); code.Exists() {
		b.Add(transcript.Block{Kind: transcript.ToolUse, Tool: "code_execution", Server: true, Shape: reader.JSONShape}, part, code.Get("code"))
	} else if run := part.GetAny("codeExecutionResult", "code_execution_result"); run.Exists() {
		failed := run.Get("outcome").IsString() && !run.Get("outcome").Is("OUTCOME_OK")
		result := transcript.Block{Kind: transcript.ToolResult, Tool: "code_execution", Server: true, IsError: failed, Shape: reader.StringShape{}}
		b.Add(result, part, run.Get("output"))
	} else if part.Get("thought").Bool() {
		b.Add(transcript.Block{Kind: transcript.Thinking, Shape: reader.JSONShape}, part, part.Get("text"))
	} else {
		reader.AddPart(b, kind, part)
	}
}

// FunctionResponseBlock describes a functionResponse, to the call that named has the id and name of.
func FunctionResponseBlock(b *transcript.Builder, named, result jsonspan.Value) transcript.Block {
	block := reader.ResultBlock(b, named.Get("id"), named.Get("name"), !result.Get("response", "error").IsNull())
	block.Shape = functionResponseShape{}
	return block
}

// functionResponseShape is a functionResponse, whose response must be an object. One that only wraps a string is read as that text.
type functionResponseShape struct{}

func wrappedText(response jsonspan.Value) jsonspan.Value {
	if text := response.GetAny("output", "error", "result", "content", "return_value"); text.IsString() && response.Len() == 1 {
		return text
	}
	return jsonspan.Value{}
}

func (functionResponseShape) Decode(body jsonspan.Value, c *transcript.Content) {
	response := body.Get("response")
	reader.StringShape{}.Decode(wrappedText(response).Or(response), c)
	for key, member := range body.Members() { // a dialect may call the response something else
		if !response.Exists() && string(key) != "name" && string(key) != "parts" && !reader.IsLabel(key) {
			reader.StringShape{}.Decode(member, c)
		}
	}
	for part := range body.Get("parts").Items() {
		if info, ok := reader.MediaOf(part); ok {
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
	} else if object := reader.AsJSON(with.Text); object.IsObject() && !wrappedText(object).Exists() {
		edit.Text = with.Text
	}
	if with.KeepMedia || body.Get("parts").Len() == 0 {
		return editor.Spliced(body, edit)
	}
	return editor.Spliced(body, append(transcript.RemoveWithin(body, body.Get("parts").MemberSpan()), edit)...)
}
