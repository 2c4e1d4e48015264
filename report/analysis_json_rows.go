package report

import (
	"math"
	"strconv"
	"time"

	"github.com/winnow/winnow/analyze"
)

// Results and requests are nearly all of the document, and encoding/json takes three times as long over them
// as this code does. A test holds the two equal, field by field.

func (j *jsonAnalysis) result(r *analyze.Result) {
	j.text(`{"id":`, r.ID)
	j.text(`,"tool":`, r.Tool)
	j.text(`,"call":`, r.Call)
	j.count(`,"step":`, r.Step)
	j.count(`,"line":`, r.Line)
	j.count(`,"tokens":`, r.Tokens)
	j.count(`,"bytes":`, r.Bytes)
	j.flag(`,"live":`, r.Live)
	unlessZero(j.text, `,"program":`, r.Program)
	unlessZero(j.flag, `,"error":`, r.Error)
	unlessZero(j.flag, `,"placeholder":`, r.Placeholder)
	unlessZero(j.count, `,"media_tokens":`, r.MediaTokens)
	j.count(`,"resent":`, r.Resent)
	j.count(`,"resent_tokens":`, r.ResentTokens)
	unlessZero(j.amount, `,"dollars":`, r.Dollars)
	unlessZero(j.text, `,"preview":`, r.Preview)
	unlessZero(j.text, `,"ref":`, r.Ref)
	unlessZero(j.text, `,"call_ref":`, r.CallRef)
	j.row = append(j.row, '}')
}

func (j *jsonAnalysis) request(r *analyze.Request) {
	j.count(`{"step":`, r.Step)
	j.count(`,"line":`, r.Line)
	if !r.Time.IsZero() {
		j.time(`,"time":`, r.Time)
	}
	unlessZero(j.flag, `,"subagent":`, r.Subagent)
	j.count(`,"context_tokens":`, r.ContextTokens)
	unlessZero(j.flag, `,"unbilled":`, r.Unbilled)
	j.count(`,"input_tokens":`, r.InputTokens)
	j.count(`,"running_total":`, r.RunningTotal)
	j.count(`,"output_tokens":`, r.OutputTokens)
	j.flag(`,"recorded":`, r.Recorded)
	j.count(`,"cache_read_tokens":`, r.CacheReadTokens)
	j.count(`,"cache_write_tokens":`, r.CacheWriteTokens)
	unlessZero(j.amount, `,"dollars":`, r.Dollars)
	unlessZero(j.amount, `,"uncached_dollars":`, r.UncachedDollars)
	unlessZero(j.flag, `,"compacted":`, r.Compacted)
	unlessZero(j.flag, `,"cache_break":`, r.CacheBreak)
	j.kinds(`,"added":`, &r.Added)
	unlessZero(j.count, `,"removed_tokens":`, r.RemovedTokens)
	unlessZero(j.kinds, `,"by_kind":`, r.ByKind)
	j.row = append(j.row, '}')
}

func (j *jsonAnalysis) kinds(key string, k *analyze.Kinds) {
	j.row = append(j.row, key...)
	j.count(`{"system":`, k.System)
	j.count(`,"tools":`, k.Tools)
	j.count(`,"user":`, k.User)
	j.count(`,"assistant":`, k.Assistant)
	j.count(`,"thinking":`, k.Thinking)
	j.count(`,"tool_use":`, k.ToolUse)
	j.count(`,"tool_result":`, k.ToolResult)
	unlessZero(j.count, `,"injected":`, k.Injected)
	unlessZero(j.count, `,"summary":`, k.Summary)
	unlessZero(j.count, `,"other":`, k.Other)
	unlessZero(j.count, `,"framing":`, k.Framing)
	unlessZero(j.count, `,"unlogged":`, k.Unlogged)
	j.row = append(j.row, '}')
}

func unlessZero[Value comparable](add func(key string, value Value), key string, value Value) {
	if value != *new(Value) {
		add(key, value)
	}
}

// These add a member to the row. Key comes with its punctuation. What is unusual is left to encoding/json.

func (j *jsonAnalysis) count(key string, n int) {
	j.row = strconv.AppendInt(append(j.row, key...), int64(n), 10)
}

func (j *jsonAnalysis) flag(key string, set bool) {
	j.row = strconv.AppendBool(append(j.row, key...), set)
}

func (j *jsonAnalysis) amount(key string, dollars float64) {
	if j.row = append(j.row, key...); math.Abs(dollars) >= 1e-6 && math.Abs(dollars) < 1e21 {
		j.row = strconv.AppendFloat(j.row, dollars, 'f', -1, 64)
	} else {
		j.row = append(j.row, j.encode(dollars)...)
	}
}

func (j *jsonAnalysis) time(key string, at time.Time) {
	j.row = append(j.row, key...)
	if row, err := at.AppendText(append(j.row, '"')); err == nil {
		j.row = row
		j.row = append(j.row, '"')
	} else {
		j.row = append(j.row, j.encode(at)...)
	}
}

func (j *jsonAnalysis) text(key, text string) {
	j.row = append(j.row, key...)
	for i := range len(text) {
		// These are the characters below @ that need an escape, # among them for safeJSON.
		const escaped uint64 = 1<<' ' - 1 | 1<<'"' | 1<<'#' | 1<<'&' | 1<<'<' | 1<<'>'
		if c := text[i]; escaped>>c&1 != 0 || c == '\\' || c > '~' {
			j.row = append(j.row, j.encode(text)...)
			return
		}
	}
	j.row = append(append(append(j.row, '"'), text...), '"')
}
