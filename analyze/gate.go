package analyze

import (
	"errors"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/display"
)

// GateOptions say what a Gate requires.
type GateOptions struct {
	// Limits with the same name and level replace each other: of those that fit, one with a tool
	// and a path wins, then one with a tool, then one with a path, then the first listed.
	// A conversation that none fits is held to DefaultLimits.
	Limits []Limit
	// Baseline is what "max-growth" compares with. Without such a limit, growth of 10% is allowed.
	Baseline     *Baseline
	Live         bool // judge the live context and its results, not the peak and every result
	AllowPartial bool // only warn of a file with lines that could not be read
}

// Level says how much an objection weighs.
type Level string

// The levels, lightest first.
const (
	Passed   Level = "passed"
	Warned   Level = "warning"
	Failed   Level = "error"
	Unjudged Level = "unjudged" // what was asked could not be told, which is never a pass
)

// Compare orders levels by weight.
func (l Level) Compare(other Level) int {
	order := []Level{Passed, Warned, Failed, Unjudged}
	return slices.Index(order, l) - slices.Index(order, other)
}

// Outcome is a gate's judgement of all its inputs.
type Outcome struct {
	Level    Level     `json:"level"` // the heaviest of the verdicts'
	Verdicts []Verdict `json:"verdicts"`
	Skipped  []Skipped `json:"skipped,omitempty"`
	// Warnings tell of limits whose tool or path matched nothing. They do not change Level.
	Warnings []string `json:"warnings,omitempty"`
}

// Skipped is a file that was found beside the transcripts and is something else.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Verdict is the judgement of one conversation, of an input that could not be
// read, or of the renamed sessions together. As in a Profile, its text is
// masked and free of control characters, except for Path.
type Verdict struct {
	Source      string      `json:"source"`
	Path        string      `json:"path,omitempty"`         // "" for the renamed sessions
	CountMethod string      `json:"count_method,omitempty"` // "" unless it is of a conversation
	Recorded    bool        `json:"recorded,omitempty"`     // as in a Profile
	Tokens      int         `json:"tokens"`
	PeakTokens  int         `json:"peak_tokens"`
	Window      int         `json:"window,omitempty"`   // 0 if unknown
	Defaults    bool        `json:"defaults,omitempty"` // it was held to DefaultLimits
	Level       Level       `json:"level"`              // the heaviest of the violations'
	Violations  []Violation `json:"violations"`         // the heaviest first
}

// Violation is one objection.
type Violation struct {
	Rule    string `json:"rule"` // one of GateRules
	Level   Level  `json:"level"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
	// Value and Limit are tokens, dollars or a fraction, as the limit is. A finding has its tokens at stake, and 0.
	Value float64  `json:"value"`
	Limit float64  `json:"limit"`
	Tool  string   `json:"tool,omitempty"`
	ID    string   `json:"id,omitempty"` // where it is about one result
	Line  int      `json:"line,omitempty"`
	Blame []Result `json:"blame,omitempty"` // the results that add most to Value
}

// Gate judges files as they come. It is not safe for concurrent use.
type Gate struct {
	options  GateOptions
	verdicts []Verdict
	skipped  []Skipped
	growth   *growthCheck // nil without a baseline
	scopes   scopes
}

// NewGate checks the options.
func NewGate(options GateOptions) (*Gate, error) {
	var problems error
	for _, limit := range options.Limits {
		problems = errors.Join(problems, limit.Check())
	}
	if problems != nil {
		return nil, problems
	}
	g := &Gate{options: options, scopes: newScopes(options.Limits)}
	g.options.Limits = slices.Clone(options.Limits)
	if options.Baseline != nil {
		g.growth = newGrowthCheck(options.Baseline, options.Live)
	}
	slices.SortStableFunc(g.options.Limits, func(a, b Limit) int { return b.precedence() - a.precedence() })
	return g, nil
}

// Judge judges each conversation in a file.
func (g *Gate) Judge(file *File) {
	for i, p := range file.Profiles {
		limits := g.limitsFor(p.Path)
		g.scopes.match(p.Path, p.ByTool)
		verdict := Verdict{
			Source: p.Source, Path: p.Path, CountMethod: p.CountMethod, Recorded: p.Recorded,
			Tokens: p.Tokens, PeakTokens: p.PeakTokens, Window: p.Window,
		}
		if verdict.Defaults = len(limits) == 0; verdict.Defaults {
			limits = defaultLimitsFor(p)
		}
		verdict.Violations = checkSession(p, limits, g.options.Live)
		if g.growth != nil {
			verdict.Violations = append(verdict.Violations, g.growth.judge(p, limits)...)
		}
		if p.NotUnderstood != "" {
			verdict.Violations = append(verdict.Violations, g.partlyRead("the history was not understood: "+p.NotUnderstood, "save it in a format that winnow reads"))
		}
		if file.Partial && i == 0 {
			verdict.Violations = append(verdict.Violations, g.partlyRead(describeDamage(file), "repair the file"))
		}
		g.verdicts = append(g.verdicts, verdict.withLevel())
	}
}

// limitsFor returns the limits that fit a file, the one that wins first.
func (g *Gate) limitsFor(path string) (limits limitSet) {
	for _, limit := range g.options.Limits {
		if limit.fitsPath(path) && (limit.Name != growthLimit || g.growth != nil) {
			limits = append(limits, limit)
		}
	}
	if g.growth != nil && !limits.has(growthLimit) {
		limits = append(limits, Limit{Name: growthLimit, Max: defaultGrowth})
	}
	return limits
}

func (g *Gate) partlyRead(message, fix string) Violation {
	if g.options.AllowPartial {
		return Violation{Rule: partialRule, Level: Warned, Message: message}
	}
	return Violation{Rule: partialRule, Level: Unjudged, Message: message, Fix: fix + ", or pass --allow-partial to judge what could be read"}
}

func describeDamage(file *File) string {
	message := "part of the file could not be read, so its figures may be too low"
	if len(file.Warnings) > 0 {
		isLine := func(warning string) bool { return strings.HasPrefix(warning, "line ") }
		message += ": " + display.Line(file.Warnings[max(0, slices.IndexFunc(file.Warnings, isLine))])
	}
	return message
}

// Unreadable records an input that could not be read, so that the outcome is no pass.
func (g *Gate) Unreadable(path string, cause error) {
	g.scopes.match(path, nil)
	v := Violation{Rule: unreadableRule, Level: Unjudged, Message: display.Line(cause.Error())}
	g.verdicts = append(g.verdicts, Verdict{Source: display.Line(path), Path: path, Violations: []Violation{v}}.withLevel())
}

// Skip records a file that is no transcript, so that the outcome lists it.
func (g *Gate) Skip(path string, cause error) {
	g.skipped = append(g.skipped, Skipped{path, display.Line(cause.Error())})
}

// Outcome returns the judgement so far. With nothing to judge, its level is Unjudged.
func (g *Gate) Outcome() Outcome {
	if len(g.verdicts) == 0 {
		return Outcome{Level: Unjudged, Verdicts: []Verdict{}, Skipped: slices.Clip(g.skipped)}
	}
	verdicts := slices.Clip(g.verdicts)
	if g.growth != nil {
		verdicts = append(verdicts, g.growth.judgeRest(g.limitsFor)...)
	}
	if g.allEmpty() {
		v := Violation{Rule: unreadableRule, Level: Unjudged, Message: "no transcript holds a message, so nothing was checked"}
		verdicts = append(verdicts, Verdict{Source: "the input", Violations: []Violation{v}}.withLevel())
	}
	heaviest := slices.MaxFunc(verdicts, func(a, b Verdict) int { return a.Level.Compare(b.Level) })
	return Outcome{Level: heaviest.Level, Verdicts: verdicts, Skipped: slices.Clip(g.skipped), Warnings: g.scopes.unmatched()}
}

// allEmpty reports whether every input was read, and none had any content: the export, not the agent, is at fault then.
func (g *Gate) allEmpty() bool {
	return !slices.ContainsFunc(g.verdicts, func(v Verdict) bool { return v.PeakTokens > 0 || v.Level == Unjudged })
}

// withLevel orders the violations and sets the level.
func (v Verdict) withLevel() Verdict {
	slices.SortStableFunc(v.Violations, func(a, b Violation) int { return b.Level.Compare(a.Level) })
	if len(v.Violations) == 0 {
		v.Level, v.Violations = Passed, []Violation{}
	} else {
		v.Level = v.Violations[0].Level
	}
	return v
}
