package provider

import (
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// AddGatewayThinking adds the thinking that a gateway puts in a Chat Completions message: LiteLLM's thinking_blocks or
// OpenRouter's reasoning_details. Each holds Claude's signatures. Plain reasoning beside them is a copy, and goes with them.
func AddGatewayThinking(b *transcript.Builder, message jsonspan.Value) {
	var lists []jsonspan.Value
	for _, holder := range []jsonspan.Value{message, message.Get("provider_specific_fields")} {
		for _, key := range []string{"thinking_blocks", "reasoning_details"} {
			if list := holder.Get(key); list.First().IsObject() {
				lists = append(lists, list)
			}
		}
	}
	plain := message.GetAny("reasoning_content", "reasoning")
	if len(lists) == 0 {
		if len(plain.Bytes()) > 0 {
			b.Add(transcript.Block{Kind: transcript.Thinking, Fixed: true, Shape: reader.StringShape{}}, plain, plain)
		}
		return
	}
	if first := lists[0].First(); first.Get("thinking").Exists() || reader.TextOpens(first.Get("format"), "anthropic") {
		b.AssumeVendor(model.Anthropic)
	}
	// The list is one block, since a response's thinking must stay whole or go whole.
	block := b.Add(transcript.Block{Kind: transcript.Thinking, Shape: GatewayThinkingShape}, lists[0], lists[0])
	for _, duplicate := range append(lists[1:], message.Get("reasoning_content"), message.Get("reasoning")) {
		b.Ignore(duplicate)
		b.DropWith(block, duplicate)
	}
}

// GatewayThinkingShape is a gateway's list of thinking blocks.
var GatewayThinkingShape transcript.Shape = reader.FixedShape(func(list jsonspan.Value, c *transcript.Content) {
	for block := range list.Items() {
		c.Text = block.GetAny("thinking", "text", "summary").AppendText(c.Text)
		c.Encrypted += len(block.GetAny("signature", "data").Bytes())
	}
})
