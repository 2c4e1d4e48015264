package analyze

import (
	"iter"
	"time"
)

// Profile says where one conversation's tokens and money go. Text from the
// transcript has its control characters replaced, and in calls, previews and
// findings its credentials masked. It is not escaped for any markup.
type Profile struct {
	Source  string `json:"source"`         // Path, and the place in it if it holds several conversations
	Path    string `json:"path"`           // Input.Name
	Name    string `json:"name,omitempty"` // Options.SessionName
	Format  string `json:"format"`
	Model   string `json:"model"`
	Session string `json:"session,omitempty"` // the client's id for it
	Parent  string `json:"parent,omitempty"`  // for a subagent's log, the Session that started it
	Project string `json:"project,omitempty"` // the folder that it started in

	// Title is a client's name for the session, or else the start of its first prompt. Only a client's log has one.
	Title   string    `json:"title,omitempty"`
	Updated time.Time `json:"updated,omitzero"` // the time of its last step, if the file has it

	// NotUnderstood says what in the history was not understood, where that is enough to make the figures unreliable.
	NotUnderstood string `json:"not_understood,omitempty"`

	CountMethod string `json:"count_method"`           // "estimate", "chars4" or "api"
	CountCaveat string `json:"count_caveat,omitempty"` // set where the counter is not the model's own
	Recorded    bool   `json:"recorded"`               // Tokens rests on the provider's recorded usage
	// PromptUnknown says that the figures lack what the client sends and does not log, since no usage shows its size.
	PromptUnknown bool `json:"prompt_unknown,omitempty"`

	Steps      int   `json:"steps"`  // without those of subagents
	Tokens     int   `json:"tokens"` // the live context: what the next request would hold
	PeakTokens int   `json:"peak_tokens"`
	PeakStep   int   `json:"peak_step"`        // the step after which the context was at its peak
	Window     int   `json:"window,omitempty"` // 0 if unknown
	ByKind     Kinds `json:"by_kind"`          // adds up to Tokens

	// BySource has the largest first, and last those that are gone. It adds up to Tokens, TotalInputTokens and Cost.InputDollars.
	BySource []Source `json:"by_source"`
	// Jumps are the three largest rises of the context, largest first, or with Options.Detail every change.
	Jumps    []Jump    `json:"jumps"`
	ByTool   []Tool    `json:"by_tool"`  // largest first
	Results  []Result  `json:"results"`  // every one in the file, largest first
	Requests []Request `json:"requests"` // Requests[n-1] asked for step n; subagents' come last

	TotalInputTokens int   `json:"total_input_tokens"`
	Cost             *Cost `json:"cost,omitempty"` // nil if the model has no known price
	// Removed is set where those two lack steps that an edit took out.
	Removed *Removed `json:"removed,omitempty"`

	First    Action    `json:"first"`
	Findings []Finding `json:"findings"` // the weightiest first
	// CompactSaves is roughly how many of Tokens a compaction with the default settings would remove.
	CompactSaves int `json:"compact_saves_tokens"`
	DeepSaves    int `json:"deep_saves_tokens"` // the same for a deep compaction
	// CompactCommand is the compaction that First has chosen, or would if it were worth it. It is "" if that would do nothing.
	CompactCommand string `json:"compact_command,omitempty"`

	// With Options.Detail:
	Blocks      []Block `json:"blocks,omitempty"`       // all that is not a result, in file order
	ShowCommand string  `json:"show_command,omitempty"` // prints a result, given its Ref as one more argument

	bill *itemized // what a Billing reads
}

// Kinds divides a context's tokens by what they are.
type Kinds struct {
	System     int `json:"system"`
	Tools      int `json:"tools"` // their definitions
	User       int `json:"user"`
	Assistant  int `json:"assistant"`
	Thinking   int `json:"thinking"`
	ToolUse    int `json:"tool_use"`
	ToolResult int `json:"tool_result"`
	Injected   int `json:"injected,omitempty"` // what a client added in the user's name
	Summary    int `json:"summary,omitempty"`  // what stands for compacted history
	Other      int `json:"other,omitempty"`
	Framing    int `json:"framing,omitempty"` // what the provider adds around blocks
	// Unlogged is what recorded usage shows and the file does not, such as a
	// client's system prompt.
	Unlogged int `json:"unlogged,omitempty"`
}

// All iterates over every kind by its JSON key, always in the same order.
func (k Kinds) All() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		_ = yield("unlogged", k.Unlogged) && yield("system", k.System) && yield("tools", k.Tools) &&
			yield("summary", k.Summary) && yield("injected", k.Injected) && yield("user", k.User) &&
			yield("assistant", k.Assistant) && yield("thinking", k.Thinking) && yield("tool_use", k.ToolUse) &&
			yield("tool_result", k.ToolResult) && yield("other", k.Other) && yield("framing", k.Framing)
	}
}

// Source is where some tokens came from: one tool's results or arguments, one
// hook, one kind of reminder, one server's tool definitions.
type Source struct {
	Kind   string `json:"kind"` // a key of Kinds
	Name   string `json:"name"`
	Count  int    `json:"count"` // of its blocks
	Tokens int    `json:"tokens"`

	// In Profile.BySource, what it has taken of all requests, its blocks that are gone included.
	ResentTokens int     `json:"resent_tokens,omitempty"`
	Dollars      float64 `json:"dollars,omitempty"`

	// For what is not in the log: the step after which it came, and what it is and what can be done about it.
	Step   int    `json:"step,omitempty"`
	Advice string `json:"advice,omitempty"`
}

// Jump is the change of the context from a step's request to the next.
type Jump struct {
	Step          int      `json:"step"`
	Line          int      `json:"line"`
	Tokens        int      `json:"tokens"`                   // those of Sources, less RemovedTokens
	Sources       []Source `json:"sources"`                  // all that was added, largest first
	RemovedTokens int      `json:"removed_tokens,omitempty"` // what left the context, or was overestimated
}

// Block is a piece of a history that is not a result, or that part of it which has one source.
type Block struct {
	Ref     string  `json:"ref"` // unique in its Profile
	Kind    string  `json:"kind"`
	Name    string  `json:"name"` // of its source
	Step    int     `json:"step"`
	Line    int     `json:"line"`
	Tokens  int     `json:"tokens"`
	Live    bool    `json:"live"`
	Resent  int     `json:"resent"`
	Dollars float64 `json:"dollars,omitempty"`
	Call    string  `json:"call,omitempty"` // the telling part of a call's arguments
	Text    string  `json:"text,omitempty"` // all of a call's arguments, or the first lines of anything else
}

// Tool adds up one tool's results, live or not.
type Tool struct {
	Tool         string  `json:"tool"`
	Results      int     `json:"results"`
	Tokens       int     `json:"tokens"`
	LiveTokens   int     `json:"live_tokens"`
	ResentTokens int     `json:"resent_tokens"`
	Dollars      float64 `json:"dollars,omitempty"`
}

// Result is one tool result.
type Result struct {
	ID     string `json:"id"`
	Tool   string `json:"tool"`
	Call   string `json:"call"` // the telling part of the call's arguments
	Step   int    `json:"step"`
	Line   int    `json:"line"`
	Tokens int    `json:"tokens"` // of its content, without framing
	Bytes  int    `json:"bytes"`
	Live   bool   `json:"live"`

	Program string `json:"program,omitempty"` // what a shell ran, such as "go test"

	Error       bool `json:"error,omitempty"`
	Placeholder bool `json:"placeholder,omitempty"`  // winnow has already shortened it
	MediaTokens int  `json:"media_tokens,omitempty"` // the part of Tokens that is images and documents

	Resent       int     `json:"resent"`            // how many requests held it
	ResentTokens int     `json:"resent_tokens"`     // its share of their input
	Dollars      float64 `json:"dollars,omitempty"` // its share of those requests' input bills

	// With Options.Detail:
	Preview string `json:"preview,omitempty"`  // its first lines
	Ref     string `json:"ref,omitempty"`      // a name that fits no other result in the file
	CallRef string `json:"call_ref,omitempty"` // the Ref of its call's Block
}

// Request is one call to the model.
type Request struct {
	Step     int       `json:"step"`
	Line     int       `json:"line"`
	Time     time.Time `json:"time,omitzero"`
	Subagent bool      `json:"subagent,omitempty"`

	// ContextTokens is the size of the request. InputTokens is what was billed for it, which is more
	// where the model made several passes or compacted the history, and 0 where it is Unbilled.
	ContextTokens int  `json:"context_tokens"`
	Unbilled      bool `json:"unbilled,omitempty"` // the response is a copy, such as one that a fresh start kept

	InputTokens  int  `json:"input_tokens"`
	RunningTotal int  `json:"running_total"` // of InputTokens, up to and with this request
	OutputTokens int  `json:"output_tokens"`
	Recorded     bool `json:"recorded"` // these are the provider's figures, not winnow's count
	// Where they were not recorded, these are what the provider's cache would give.
	CacheReadTokens  int `json:"cache_read_tokens"`
	CacheWriteTokens int `json:"cache_write_tokens"`

	// The cost of the input, with and without the prompt cache; 0 if the model has no known price.
	Dollars         float64 `json:"dollars,omitempty"`
	UncachedDollars float64 `json:"uncached_dollars,omitempty"`

	Compacted  bool `json:"compacted,omitempty"`   // the history was compacted just before it
	CacheBreak bool `json:"cache_break,omitempty"` // it paid again for much that had been cached

	// Added is what came since the request before.
	Added         Kinds `json:"added"`
	RemovedTokens int   `json:"removed_tokens,omitempty"` // what left the context meanwhile, or was overestimated

	ByKind *Kinds `json:"by_kind,omitempty"` // its context, with Options.Detail
}

// Cost is a session's bill in US dollars, at list prices.
type Cost struct {
	Dollars         float64 `json:"dollars"` // InputDollars, OutputDollars and SearchDollars
	InputDollars    float64 `json:"input_dollars"`
	OutputDollars   float64 `json:"output_dollars"`
	SearchDollars   float64 `json:"search_dollars,omitempty"` // the fees for web searches that the provider ran
	UncachedDollars float64 `json:"uncached_dollars"`         // what Dollars would be without the prompt cache
	// InheritedDollars is the part of Dollars that a fork is known to have copied from its parent.
	InheritedDollars float64 `json:"inherited_dollars,omitempty"`
	// UnpricedRequests went to a model with no known price, and are left out.
	UnpricedRequests int `json:"unpriced_requests,omitempty"`
	UnpricedTokens   int `json:"unpriced_tokens,omitempty"` // their input and output
}
