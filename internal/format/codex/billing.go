package codex

import (
	"cmp"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/google/uuid"

	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// usageLine is a kind of line that reports a request's usage. Newer releases write
// one of each kind for a response, and only a token_usage_record for a compaction.
type usageLine uint8

const (
	noUsageLine usageLine = iota
	tokenCountLine
	usageRecordLine
)

// billing is what it takes to bill each request of a rollout once, and to know it again in a fork.
// A fork copies its parent's lines with new timestamps, but keeps their turn ids and their usage.
type billing struct {
	total int // of the last token count, which the client repeats
	tier  model.Tier

	family   uint64    // the session that the forks in this file descend from
	forkedAt time.Time // zero unless this session is a fork
	turn     uint64
	// inheritedAt is when the current turn started, if that was before the fork.
	inheritedAt time.Time

	responses map[uint64]bool // the response ids that were billed
	repeats   map[uint64]int  // how often each request id came up since the turn began
	// lastLine reported lastUsage, and its twin of the other kind has not come yet.
	lastLine  usageLine
	lastUsage model.Usage
	// early holds the requests before the first response, which is billed with them.
	early []transcript.ExtraCall
}

// header takes each session_meta in turn: the session's own, and then its ancestors'.
func (c *billing) header(meta jsonspan.Value) {
	parent := meta.Get("forked_from_id")
	if c.family == 0 && parent.IsString() {
		c.forkedAt = timeOfUUID(meta.Get("id"))
	}
	if meta.Get("history_base").IsObject() { // it points at its parent's lines, and copies none
		parent = jsonspan.Value{}
	}
	c.family = cmp.Or(reader.IDOf(parent), reader.IDOf(meta.Get("id")))
}

func (c *billing) turnContext(context jsonspan.Value) {
	c.startTurn(context.Get("turn_id"))
	if tier := context.Get("service_tier"); tier.Exists() {
		c.tier = reader.OpenAITier(tier)
	}
}

func (c *billing) startTurn(id jsonspan.Value) {
	// Some releases only number their turns, which tells no session from another.
	if turn := reader.IDOf(id); turn != c.turn && uuid.Validate(id.Str()) == nil {
		c.turn, c.inheritedAt = turn, time.Time{}
		clear(c.repeats)
		if started := timeOfUUID(id); started.Before(c.forkedAt) {
			c.inheritedAt = started
		}
	}
}

// timeOfUUID returns the time in a version 7 UUID, as Codex's ids are, or else zero.
func timeOfUUID(v jsonspan.Value) time.Time {
	id, err := uuid.ParseBytes(v.Bytes())
	if err != nil || id.Version() != 7 {
		return time.Time{}
	}
	return time.Unix(id.Time().UnixTime()).UTC()
}

// openStep takes each new step.
func (c *billing) openStep(step *transcript.Step) {
	c.lastLine = noUsageLine
	if step.Inherited = !c.inheritedAt.IsZero(); step.Inherited {
		step.Time = c.inheritedAt
	}
	step.Extra, c.early = c.early, nil
}

func (r *rolloutReader) usageRecord(record, payload jsonspan.Value) {
	if id := reader.IDOf(payload.Get("response_id")); !r.billing.responses[id] {
		r.billing.responses[id] = id != 0
		r.bill(record, payload.Get("usage"), usageRecordLine)
	}
}

// bill gives the usage that a line reports to the response before it, unless the line's twin already has.
func (r *rolloutReader) bill(record, counts jsonspan.Value, line usageLine) {
	c := &r.billing
	usage := reader.ReportedUsage(counts.Get("input_tokens").Int(), counts.Get("cached_input_tokens").Int(),
		counts.Get("cache_write_input_tokens").Int(), counts.Get("output_tokens").Int())
	if usage.Prompt() == 0 {
		return
	}
	// Until a fork's first own response, a token count only repeats the parent's last.
	step, inherited := r.b.LastStep(), !c.inheritedAt.IsZero()
	answered := step != nil && step.Inherited == inherited
	if line == tokenCountLine && !answered {
		return
	}
	if c.lastLine != noUsageLine && c.lastLine != line && c.lastUsage.Prompt() == usage.Prompt() && c.lastUsage.Output == usage.Output {
		c.lastLine = noUsageLine
		return
	}
	c.lastLine, c.lastUsage, usage.Tier = line, usage, c.tier

	id := r.requestID(usage)
	r.b.EndStep()
	if answered && !step.Recorded() {
		step.Usage, step.RequestID = usage, id
		return
	}
	// A request that left no item, as a compaction does, was still paid for.
	call := transcript.ExtraCall{Model: r.model, Time: c.inheritedAt, Usage: usage, RequestID: id, Inherited: inherited}
	if !inherited {
		call.Time = reader.TimeOf(record.Get("timestamp"))
	}
	if step == nil {
		c.early = append(c.early, call)
	} else {
		step.Extra = append(step.Extra, call)
	}
}

// requestID identifies a request by its turn and its usage. Where turns have no
// ids, the session's family and what the model last said stand in for the turn.
func (r *rolloutReader) requestID(usage model.Usage) uint64 {
	c := &r.billing
	turn := c.turn
	if turn == 0 {
		if c.family == 0 {
			return 0
		}
		turn = transcript.HashID(c.family, r.lastSaid())
	}
	id := transcript.HashID(turn, uint64(usage.Prompt()), uint64(usage.CacheRead), uint64(usage.Output))
	c.repeats[id]++
	return transcript.HashID(id, uint64(c.repeats[id]))
}

// lastSaid is a hash of the last block, if the model wrote it or it answers a call: of its id, or else of its text.
func (r *rolloutReader) lastSaid() uint64 {
	if len(r.b.Blocks) == 0 {
		return 0
	}
	switch block := &r.b.Blocks[len(r.b.Blocks)-1]; {
	case block.ID != "":
		return xxhash.Sum64String(block.ID)
	case block.Kind == transcript.Assistant:
		return block.Hash
	}
	return 0
}
