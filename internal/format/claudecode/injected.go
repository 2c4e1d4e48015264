package claudecode

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/format/provider"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// injections is what a record needs from earlier ones to name its origin.
type injections struct {
	command        string // the slash command of the last user record, whose text comes next
	commandMessage int
	hookCommand    string // of the last hook that returned additional context, which has a record of its own
}

// prompt reads content in the user's name. Signs is the record or the attachment that says who wrote it.
func (r *logReader) prompt(signs, content jsonspan.Value) {
	b, kind, origin := r.b, transcript.User, ""
	sender := signs.Get("origin", "kind")
	switch {
	case signs.Get("isCompactSummary").Bool(), r.carrying && signs.Get("rowSource").Is("hook"): // the client's, or a plugin's
		kind = transcript.Summary
	case sender.Is("task-notification") || signs.Get("commandMode").Is("task-notification"):
		kind, origin = transcript.Injected, agent.OriginNotification
	case signs.Get("isMeta").Bool():
		kind, origin = transcript.Injected, r.loadedSkill(signs)
	case sender.Is("human") || sender.Is("channel") || sender.Is("coordinator"): // the last two relay a request
	case sender.IsString():
		kind, origin = transcript.Injected, agent.AttachmentOrigin(sender.Str()+" message")
	case signs.Get("promptSource").Is("system"):
		kind = transcript.Injected
	}
	first := len(b.Blocks)
	provider.AddAnthropicContent(b, kind, content)
	typed := kind == transcript.User && (sender.Is("human") || signs.Get("promptSource").Is("typed"))
	for i := first; i < len(b.Blocks); i++ {
		switch block := &b.Blocks[i]; {
		case block.Kind != transcript.Injected:
		case block.Origin == agent.OriginCommand || block.Origin == agent.OriginCommandOutput || block.Origin == agent.OriginInterruption:
		case typed && len(b.Blocks) == first+1: // beside other blocks it is context that the client added
			block.Kind, block.Origin = transcript.User, ""
		case origin == agent.OriginNotification || origin != "" && block.Origin == agent.OriginClient:
			block.Origin = origin
		}
	}
	if text := content.First().Get("text").Or(content).Bytes(); bytes.HasPrefix(text, []byte("<command-")) {
		r.injections.command, r.injections.commandMessage = agent.CommandName(string(text)), len(b.Messages)-1
	}
}

// loadedSkill names the skill whose text a record holds, if a call or a slash command has just loaded one.
func (r *logReader) loadedSkill(record jsonspan.Value) string {
	const farthestCall = 64 // blocks back
	b := r.b
	if id := record.Get("sourceToolUseID"); id.IsString() {
		for i := len(b.Blocks) - 1; i >= max(0, len(b.Blocks)-farthestCall); i-- {
			if call := &b.Blocks[i]; call.Kind == transcript.ToolUse && id.Is(call.ID) {
				return agent.SkillOrigin(cmp.Or(b.Arguments(i).Get("skill").Str(), call.Tool))
			}
		}
	}
	if r.injections.command != "" && r.injections.commandMessage == len(b.Messages)-2 {
		return agent.SkillOrigin(r.injections.command)
	}
	return ""
}

// attachment reads context that the client injects. Only some releases log the
// text that they send; for the others the members that hold it come close.
func (r *logReader) attachment(record *treeRecord, v jsonspan.Value) {
	b, attachment := r.b, v.Get("attachment")
	if prompt := attachment.Get("prompt"); attachment.Get("type").Is("queued_command") && prompt.Exists() {
		record.message = int32(b.Message(transcript.User, v))
		r.prompt(attachment, prompt)
		return
	}
	if bytes.Contains(attachment.Get("stdout").Raw(), []byte("additionalContext")) {
		r.injections.hookCommand = attachment.Get("command").Str()
	}
	body := v.Get("rendered").Or(attachment.Get("rendered"))
	if !body.Exists() && isOnlyForTheUser(attachment) {
		return
	}
	for _, key := range []string{"content", "snippet", "addedLines", "addedBlocks", "skills", "planContent", "blockingError", "files", "text"} {
		body = body.Or(attachment.Get(key))
	}
	shape := reader.ProseShape
	if body.First().Get("subject").Exists() {
		shape = reader.FixedShape(decodeTaskList)
	} else if body.First().Get("diagnostics").Exists() {
		shape = reader.FixedShape(decodeDiagnostics)
	}
	if body.Len() > 0 || len(body.Bytes()) > 0 {
		record.message = int32(b.Message(transcript.User, v))
		file := attachment.Get("filename").Str()
		b.Add(transcript.Block{Kind: transcript.Injected, ID: file, Origin: r.attachmentOrigin(attachment), Shape: shape}, attachment, body)
	}
}

// isOnlyForTheUser recognises the hook output that the client shows and does not send.
func isOnlyForTheUser(attachment jsonspan.Value) bool {
	switch string(attachment.Get("type").Bytes()) {
	case "hook_system_message", "hook_error_during_execution", "hook_non_blocking_error", "hook_cancelled":
		return true
	case "hook_success":
		event := attachment.Get("hookEvent").Or(attachment.Get("hookName")).Bytes()
		return !bytes.HasPrefix(event, []byte("SessionStart")) && !bytes.HasPrefix(event, []byte("UserPrompt"))
	}
	return false
}

func (r *logReader) attachmentOrigin(attachment jsonspan.Value) string {
	kind, hook := r.b.Intern(attachment.Get("type")), attachment.Get("hookEvent").Or(attachment.Get("hookName"))
	if !hook.IsString() {
		return agent.AttachmentOrigin(kind)
	}
	command := attachment.Get("command").Or(attachment.Get("blockingError", "command")).Str()
	if kind == "hook_additional_context" && attachment.Get("content").Len() == 1 { // with more, several hooks wrote it
		command, r.injections.hookCommand = r.injections.hookCommand, ""
	}
	return agent.HookOrigin(hook.Str(), command)
}

// decodeTaskList leaves out the tasks' descriptions: recorded usage shows that a reminder does not send them.
func decodeTaskList(tasks jsonspan.Value, c *transcript.Content) {
	for task := range tasks.Items() {
		for _, key := range []string{"id", "status", "subject"} {
			reader.DecodeProse(task.Get(key), c)
		}
	}
}

// decodeDiagnostics words a language server's messages as the client does.
func decodeDiagnostics(files jsonspan.Value, c *transcript.Content) {
	for file := range files.Items() {
		c.Break()
		c.Text = append(c.Text, filepath.Base(file.Get("uri").Str())+":"...)
		for d := range file.Get("diagnostics").Items() {
			start := d.Get("range", "start")
			c.Text = fmt.Appendf(c.Text, "\n  ✘ [Line %d:%d] %s [%s] (%s)", start.Get("line").Int()+1, start.Get("character").Int()+1,
				d.Get("message").Bytes(), d.Get("code").Bytes(), d.Get("source").Bytes())
		}
	}
}
