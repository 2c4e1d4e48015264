package llmtest

import (
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"unicode"
)

// Framing is what the stand-in adds to the Tokens of a request's texts.
const Framing = 7

// Tokens is the stand-in's count for text: one for every three bytes, rounded up.
func Tokens(text string) int { return (len(text) + 2) / 3 }

// Vector is the stand-in's embedding of text: a unit vector of its words'
// counts, so that texts are as close as the words they share.
func Vector(text string) []float32 {
	const dimensions = 256
	vector := make([]float32, dimensions)
	for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		vector[crc32.ChecksumIEEE([]byte(word))%dimensions]++
	}
	var squares float64
	for _, x := range vector {
		squares += float64(x * x)
	}
	for i := range vector {
		vector[i] /= float32(math.Sqrt(max(squares, 1)))
	}
	return vector
}

func inputTokens(request Request) int {
	return Framing + Tokens(request.System+strings.Join(request.Texts, ""))
}

func tokenCount(request Request, _ Reply) object {
	return object{"input_tokens": inputTokens(request)}
}

func message(request Request, reply Reply) object {
	return object{
		"id": "msg_stand_in", "type": "message", "role": "assistant", "model": request.Model,
		"content":     []object{{"type": "thinking", "thinking": "", "signature": "c2ln"}, {"type": "text", "text": reply.Text}},
		"stop_reason": [...]string{Finished: "end_turn", CutOff: "max_tokens", Refused: "refusal"}[reply.Ending],
		"usage":       object{"input_tokens": inputTokens(request), "output_tokens": Tokens(reply.Text)},
	}
}

func chatCompletion(request Request, reply Reply) object {
	answer, finish := object{"role": "assistant", "content": reply.Text}, "stop"
	switch reply.Ending {
	case CutOff:
		finish = "length"
	case Refused:
		answer["content"], answer["refusal"] = nil, "I cannot help with that."
	}
	return object{
		"id": "chatcmpl-stand-in", "object": "chat.completion", "model": request.Model,
		"choices": []object{{"index": 0, "message": answer, "finish_reason": finish}},
		"usage":   object{"prompt_tokens": inputTokens(request), "completion_tokens": Tokens(reply.Text)},
	}
}

func embeddingList(request Request, _ Reply) object {
	var data []object
	for i, text := range request.Texts {
		data = append(data, object{"object": "embedding", "index": i, "embedding": Vector(text)})
	}
	slices.Reverse(data) // the index, not the position, says whose vector it is
	return object{"object": "list", "model": request.Model, "data": data}
}
