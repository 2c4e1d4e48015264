package main

import (
	"encoding/json"
	"io"
	"os"

	"github.com/tidwall/gjson"

	"github.com/winnow/winnow/internal/clients/plugin"
	"github.com/winnow/winnow/internal/dev/synth"
)

// pluginCompaction times what a person waits for after /compact, where winnow is Claude Code's compaction.
func pluginCompaction(b *bench) (figure, error) {
	log, err := b.log("session.jsonl", synth.Limit{Steps: 500})
	if err != nil {
		return figure{}, err
	}
	event, err := b.written("compact-event.json", func(w io.Writer) error { return writeCompactEvent(w, log.path) })
	if err != nil {
		return figure{}, err
	}
	hook := b.winnow("hook")
	hook.stdin, hook.prints = event.path, "folded the conversation"
	return b.seconds(hook, 1, "500 steps")
}

// writeCompactEvent writes what the plugin would pass on for a log.
func writeCompactEvent(w io.Writer, path string) error {
	const message = `message.{role,"text":content.#(type=="text").text,` +
		`"toolUses":content.#(type=="tool_use")#.{"tool_use_id":id,"tool":name,input},` +
		`"toolResults":content.#(type=="tool_result")#.{tool_use_id,"text":content}}`
	log, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var messages []json.RawMessage
	for _, record := range gjson.GetBytes(log, "..#(message)#").Array() {
		if content := record.Get("message.content"); content.IsArray() {
			messages = append(messages, json.RawMessage(record.Get(message).Raw))
		} else {
			messages = append(messages, json.RawMessage(`{"role":"user","text":`+content.Raw+`}`))
		}
	}
	return json.NewEncoder(w).Encode(map[string]any{"hook_event_name": plugin.ClaudeCodeEvent, "trigger": "auto", "transcript_path": path, "messages": messages})
}
