package analyze

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/winnow/winnow/internal/display"
)

// The names of limits, and of what else a gate objects to.
const (
	tokensLimit       = "max-tokens"
	windowShareLimit  = "max-window-share"
	resultTokensLimit = "max-result-tokens"
	resultShareLimit  = "max-result-share"
	toolTokensLimit   = "max-tool-tokens"
	allResultsLimit   = "max-all-results-share"
	inputTokensLimit  = "max-input-tokens"
	costLimit         = "max-cost"
	growthLimit       = "max-growth"

	partialRule    = "partly-read"
	unreadableRule = "unreadable"
	everyFinding   = "all"
)

const defaultGrowth = 0.1

// Limit is one requirement.
type Limit struct {
	// Name is a limit, spelled as the flag of winnow check is: "max-tokens", "max-cost" and so on.
	// Or it is one of Rules, whose findings are then objected to, or "all" for the rules that no other Limit names.
	Name string
	Max  float64 // tokens, dollars or a fraction; +Inf lifts a wider limit
	Warn bool    // it warns and does not fail

	Tool string // a glob; only for the limits on results, tools and cost
	// Path is a glob for the files, or for a folder above them. Without a slash it fits at any depth.
	// Files in Dir are matched by their path from there, and others by that from the working folder.
	Path, Dir string
}

// DefaultLimits are for conversations that have no others. The share of the window is judged only where the window is known.
func DefaultLimits() []Limit {
	return []Limit{{Name: tokensLimit, Max: 150_000}, {Name: windowShareLimit, Max: 0.8}, {Name: resultTokensLimit, Max: 25_000}}
}

func defaultLimitsFor(p *Profile) limitSet {
	return slices.DeleteFunc(DefaultLimits(), func(l Limit) bool { return l.Name == windowShareLimit && p.Window == 0 })
}

func limitRules() []Rule {
	return []Rule{
		{Name: tokensLimit, Summary: "The context is larger than its limit."},
		{Name: windowShareLimit, Summary: "The context fills more of the model's window than its limit."},
		{Name: resultTokensLimit, Summary: "One tool result is larger than its limit."},
		{Name: resultShareLimit, Summary: "One tool result is a larger share of the context than its limit."},
		{Name: toolTokensLimit, Summary: "One tool's results together are larger than their limit."},
		{Name: allResultsLimit, Summary: "Tool results together are a larger share of the context than their limit."},
		{Name: inputTokensLimit, Summary: "The input of all requests together is larger than its limit."},
		{Name: costLimit, Summary: "The session, or one tool's results, cost more than the limit."},
		{Name: growthLimit, Summary: "The context grew more since the baseline than its limit."},
	}
}

// GateRules lists everything that a Violation can name.
func GateRules() []Rule {
	return slices.Concat(limitRules(), Rules(), []Rule{
		{Name: partialRule, Summary: "Some lines of the file could not be read."},
		{Name: unreadableRule, Summary: "The file could not be read."},
	})
}

func namesOfRules(rules []Rule) (names []string) {
	for _, rule := range rules {
		names = append(names, rule.Name)
	}
	return names
}

// Check refuses a limit that could never apply.
func (l Limit) Check() error {
	findings := append(namesOfRules(Rules()), everyFinding)
	forTools := []string{resultTokensLimit, resultShareLimit, toolTokensLimit, costLimit}
	switch {
	case !slices.Contains(findings, l.Name) && !slices.Contains(namesOfRules(limitRules()), l.Name):
		if strings.HasPrefix(l.Name, "max") {
			return display.Unknown("limit", l.Name, namesOfRules(limitRules()))
		}
		return display.Unknown("rule", l.Name, findings)
	case l.Max < 0 || math.IsNaN(l.Max):
		return fmt.Errorf("%s cannot be %v", l.Name, l.Max)
	case l.Tool != "" && !slices.Contains(forTools, l.Name):
		return fmt.Errorf("%s is about a whole session; a tool takes %s", l.Name, strings.Join(forTools, ", "))
	}
	for _, glob := range []string{l.Tool, l.Path} {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a valid glob", glob)
		}
	}
	return nil
}

func (l Limit) precedence() (n int) {
	if l.Tool != "" {
		n += 2
	}
	if l.Path != "" {
		n++
	}
	return n
}

func (l Limit) level() Level {
	if l.Warn {
		return Warned
	}
	return Failed
}

func (l Limit) fitsTool(tool string) bool {
	// A slash in a tool's name is no folder, so a star crosses it.
	unslash := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") }
	return l.Tool == "" || l.Tool == tool || doublestar.MatchUnvalidated(unslash(l.Tool), unslash(tool))
}

func (l Limit) fitsPath(path string) bool {
	if l.Path == "" {
		return true
	}
	glob := strings.TrimSuffix(l.Path, "/")
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(glob, "./")
	from, inside := pathFrom(l.Dir, path)
	if filepath.IsAbs(glob) {
		from, _ = filepath.Abs(path) // an empty path fits nothing
	} else if !inside {
		from, _ = pathFrom(".", path)
	}
	from = strings.TrimPrefix(filepath.ToSlash(from), "/")
	return doublestar.MatchUnvalidated(strings.TrimPrefix(glob, "/")+"{,/**}", from)
}

// pathFrom returns a path as seen from a folder that holds it, and otherwise cleaned.
func pathFrom(folder, path string) (from string, inside bool) {
	folder, folderErr := filepath.Abs(folder)
	absolute, pathErr := filepath.Abs(path)
	relative, err := filepath.Rel(folder, absolute)
	if folderErr != nil || pathErr != nil || err != nil || !filepath.IsLocal(relative) {
		return filepath.Clean(path), false
	}
	return relative, true
}

// limitSet is the limits that fit one file, the one that wins first.
type limitSet []Limit

func (s limitSet) has(name string) bool {
	return slices.ContainsFunc(s, func(l Limit) bool { return l.Name == name })
}

// inForce returns the error's limit and then the warning's, where they are set and not lifted.
func (s limitSet) inForce(name, tool string) (limits []Limit) {
	for _, warn := range [...]bool{false, true} {
		i := slices.IndexFunc(s, func(l Limit) bool {
			// The cost of a tool and that of the session are separate limits under one name.
			return l.Name == name && l.Warn == warn && l.fitsTool(tool) && (name != costLimit || (l.Tool == "") == (tool == ""))
		})
		if i >= 0 && !math.IsInf(s[i].Max, 1) {
			limits = append(limits, s[i])
		}
	}
	return limits
}

// exceeded returns the heavier of the limits that a value is over.
func exceeded(limits []Limit, value float64) (Limit, bool) {
	const roundoff = 1e-12 // 110 tokens are 10% more than 100, though not quite in binary
	for _, limit := range limits {
		if value > limit.Max+roundoff {
			return limit, true
		}
	}
	return Limit{}, false
}
