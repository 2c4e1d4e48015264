package agent

import (
	"path"
	"strings"

	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// The origins of injected text that more than one client has. An origin is the name that reports show.
const (
	OriginSkillList       = "skill list"
	OriginAgentList       = "agent list"
	OriginToolList        = "deferred tool list"
	OriginPluginList      = "plugin list"
	OriginMCPInstructions = "MCP instructions"
	OriginInstructions    = "instructions file"
	originEnvironment     = "environment"
	OriginNotification    = "notification"
	OriginTaskReminder    = "task reminder"
	OriginEditedFile      = "edited file"
	OriginAttachedFile    = "attached file"
	OriginDiagnostics     = "diagnostics"
	OriginEditor          = "editor context"
	OriginCommand         = "command" // a slash command or a shell command that the user ran in the client
	OriginCommandOutput   = "command output"
	OriginInterruption    = "interruption"
	OriginEarlierReply    = "earlier reply"  // of the agent's, which a client's compaction kept
	OriginClient          = "client message" // where nothing says more

	originReminder = "system reminder"
	hookPrefix     = "hook "
	skillPrefix    = "skill: "
	longestName    = 60 // bytes of a hook's command or a skill's name
)

// Role says how long the agent needs an injected text.
type Role uint8

// The roles of injected text.
const (
	OneOff   Role = iota // news of its moment, such as a notification
	Standing             // the client's lists and instructions, which the agent still works from
	Skill                // a loaded skill's text, which holds while the request that loaded it runs
	Reminder             // it repeats, and the last of its origin is enough
)

// RoleOf returns the role of the texts that come from an origin.
func RoleOf(origin string) Role {
	switch origin {
	case OriginSkillList, OriginAgentList, OriginToolList, OriginPluginList, OriginMCPInstructions, OriginInstructions, "memory", "plan", transcript.BridgeOrigin:
		return Standing
	case originEnvironment, OriginEditor, "plan mode", "auto mode", "collaboration mode", "output style", "date change", "token usage":
		return Reminder
	}
	hook, isHook := HookOf(origin)
	switch {
	case strings.HasPrefix(origin, skillPrefix):
		return Skill
	case strings.HasPrefix(hook, "SessionStart"), strings.HasPrefix(hook, "SubagentStart"), !isHook && strings.HasSuffix(origin, " instructions"):
		return Standing
	case strings.HasPrefix(hook, "UserPromptSubmit"), !isHook && strings.HasSuffix(origin, " reminder") && origin != originReminder:
		return Reminder
	}
	return OneOff
}

// HookOrigin names a hook by its event and, if the log has it, its command.
func HookOrigin(event, command string) string {
	if command = texts.SingleSpaced(command); command == "" {
		return hookPrefix + event
	}
	command = strings.NewReplacer(`"`, "", "${CLAUDE_PLUGIN_ROOT}/", "", "${CLAUDE_PROJECT_DIR}/", "", "$CLAUDE_PROJECT_DIR/", "").Replace(command)
	return hookPrefix + event + " (" + texts.Head(command, longestName) + ")"
}

// HookOf returns the hook that an origin names, if it names one.
func HookOf(origin string) (hook string, ok bool) {
	if hook, ok = strings.CutPrefix(origin, hookPrefix); !ok {
		return "", false
	}
	return hook, true
}

// SkillOrigin names the text of a skill or of a slash command.
func SkillOrigin(name string) string { return skillPrefix + strings.TrimPrefix(name, "/") }

// AttachmentOrigin names a type of Claude Code attachment. A type that is not known keeps its own name.
func AttachmentOrigin(kind string) string {
	switch kind {
	case "skill_listing", "dynamic_skill":
		return OriginSkillList
	case "agent_listing_delta":
		return OriginAgentList
	case "deferred_tools_delta":
		return OriginToolList
	case "mcp_instructions_delta":
		return OriginMCPInstructions
	case "nested_memory", "instructions":
		return OriginInstructions
	case "relevant_memories":
		return "memory"
	case "plan_file_reference":
		return "plan"
	case "plan_mode_exit", "plan_mode_reentry":
		return "plan mode"
	case "auto_mode_exit":
		return "auto mode"
	case "invoked_skills":
		return SkillOrigin("reloaded after compaction")
	case "todo_reminder":
		return OriginTaskReminder
	case "edited_text_file", "edited_image_file":
		return OriginEditedFile
	case "file", "directory", "compact_file_reference", "pdf_reference":
		return OriginAttachedFile
	case "opened_file_in_ide", "selected_lines_in_ide":
		return OriginEditor
	case "":
		return OriginClient
	}
	return withSpaces(kind)
}

// TextOrigin names an injected text by the tag or the words that it opens with, or returns "".
func TextOrigin(text string) string {
	text = strings.TrimSpace(text)
	if folder, ok := strings.CutPrefix(text, "Base directory for this skill: "); ok {
		folder, _, _ = strings.Cut(folder, "\n")
		return SkillOrigin(path.Base(strings.ReplaceAll(strings.TrimSpace(folder), `\`, "/")))
	}
	if name, ok := strings.CutPrefix(text, "---\nname: "); ok { // the head of a SKILL.md
		name, _, _ = strings.Cut(name, "\n")
		return SkillOrigin(texts.Head(name, longestName))
	}
	if origin := openingOrigin(text); origin != "" {
		return origin
	}
	if strings.HasPrefix(text, "# TODO LIST UPDATE") || strings.HasPrefix(text, "# task_progress") { // Cline's
		return OriginTaskReminder
	}
	switch tag := openingTag(text); tag {
	case "system-reminder":
		return reminderOrigin(strings.TrimSpace(text[strings.IndexByte(text, '>')+1:]))
	case "skill":
		return SkillOrigin(texts.Head(tagContent(text, "name"), longestName))
	case "command-name", "command-message", "command-args", "bash-input", "local-command-caveat":
		return OriginCommand
	case "local-command-stdout", "local-command-stderr", "bash-stdout", "bash-stderr", "user_shell_command":
		return OriginCommandOutput
	case "ide_opened_file", "ide_selection":
		return OriginEditor
	case "ide_diagnostics":
		return OriginDiagnostics
	case "task-notification", "subagent_notification":
		return OriginNotification
	case "user-prompt-submit-hook":
		return HookOrigin("UserPromptSubmit", "")
	case "hook_context":
		return HookOrigin("context", "")
	case "system_instruction", "user_instructions", "INSTRUCTIONS", "session_context":
		return OriginInstructions
	case "environment_context", "environment_details", "current_datetime":
		return originEnvironment
	case "skills_instructions":
		return OriginSkillList
	case "plugins_instructions", "recommended_plugins":
		return OriginPluginList
	case "turn_aborted":
		return OriginInterruption
	default:
		return withSpaces(tag)
	}
}

// openingOrigin knows the texts without a tag that are the client's from end to end.
func openingOrigin(text string) string {
	switch {
	case strings.HasPrefix(text, "[Request interrupted by user"):
		return OriginInterruption
	case strings.HasPrefix(text, "Caveat: The messages below were generated"):
		return OriginCommand
	case strings.HasPrefix(text, "[SYSTEM NOTIFICATION"):
		return OriginNotification
	case text == "<image>", text == "</image>", strings.HasPrefix(text, "<image name=") && strings.Index(text, ">") == len(text)-1: // Codex's, around a picture
		return OriginAttachedFile
	case strings.HasPrefix(text, "# AGENTS.md instructions") && strings.Contains(text, "\n<INSTRUCTIONS>"):
		return OriginInstructions
	}
	return ""
}

// reminderOrigin tells apart what Claude Code sends under its one tag, as a log of its requests shows it.
func reminderOrigin(text string) string {
	head := texts.Head(text, 200)
	if event, _, ok := strings.Cut(head, " hook "); ok && !strings.ContainsAny(event, " \n") {
		return HookOrigin(event, "")
	}
	for _, sign := range [...]struct{ words, origin string }{
		{"# claudeMd", OriginInstructions},
		{"CLAUDE.md", OriginInstructions},
		{"skills are available", OriginSkillList},
		{"agent types", OriginAgentList},
		{"deferred tools", OriginToolList},
		{"MCP Server Instructions", OriginMCPInstructions},
		{"TodoWrite", OriginTaskReminder},
		{"todo list", OriginTaskReminder},
		{"task tools", OriginTaskReminder},
		{"was modified", OriginEditedFile},
		{"new-diagnostics", OriginDiagnostics},
		{"Plan mode", "plan mode"},
		{"<task-notification>", OriginNotification},
	} {
		if strings.Contains(head, sign.words) {
			return sign.origin
		}
	}
	return originReminder
}

// openingTag returns the name of the tag that text opens with, or "". Codex has one with a space in its name.
func openingTag(text string) string {
	const longestTag = 40
	if !strings.HasPrefix(text, "<") {
		return ""
	}
	for i := 1; i < min(len(text), longestTag); i++ {
		switch c := text[i]; {
		case c == '>':
			return text[1:i]
		case c == '=': // an attribute
			name, _, _ := strings.Cut(text[1:i], " ")
			return name
		case c != '_' && c != '-' && c != ' ' && (c|0x20 < 'a' || c|0x20 > 'z'):
			return ""
		}
	}
	return ""
}

// IsOneElement reports whether text is one element from end to end, with a name of several words as clients give theirs.
func IsOneElement(text string) bool {
	text = strings.TrimSpace(text)
	tag := openingTag(text)
	return strings.ContainsAny(tag, "_- ") && strings.HasSuffix(text, "</"+tag+">")
}

func withSpaces(name string) string {
	return strings.Clone(strings.ReplaceAll(strings.ReplaceAll(name, "_", " "), "-", " "))
}
