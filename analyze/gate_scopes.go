package analyze

import (
	"fmt"
	"maps"
	"slices"

	"github.com/winnow/winnow/internal/display"
)

// scopes finds the limits whose tool or path matches nothing, as a mistyped one does.
type scopes struct {
	all   []scope
	tools map[string]bool // those that were seen
}

// scope is a tool and a path that some limits have in common.
type scope struct {
	Limit
	pathMatched, toolMatched bool
}

func newScopes(limits []Limit) scopes {
	s := scopes{tools: map[string]bool{}}
	for _, limit := range limits {
		next := scope{Limit: Limit{Tool: limit.Tool, Path: limit.Path, Dir: limit.Dir}}
		if (limit.Tool != "" || limit.Path != "") && !slices.Contains(s.all, next) {
			s.all = append(s.all, next)
		}
	}
	return s
}

// match takes a file and the tools that have results in it.
func (s *scopes) match(path string, tools []Tool) {
	for i := range s.all {
		if scope := &s.all[i]; !scope.toolMatched && scope.fitsPath(path) {
			scope.pathMatched = true
			scope.toolMatched = scope.Tool == "" || slices.ContainsFunc(tools, func(t Tool) bool { return scope.fitsTool(t.Tool) })
		}
	}
	for _, tool := range tools {
		s.tools[tool.Tool] = true
	}
}

func (s *scopes) unmatched() (warnings []string) {
	for _, scope := range s.all {
		var warning string
		switch {
		case !scope.pathMatched:
			warning = fmt.Sprintf("the limits for the path %q matched no file", scope.Path)
		case scope.toolMatched:
			continue
		case scope.Path != "":
			warning = fmt.Sprintf("the limits for the tool %q matched no result under the path %q", scope.Tool, scope.Path) + s.suggestion(scope.Tool)
		default:
			warning = fmt.Sprintf("the limits for the tool %q matched no result", scope.Tool) + s.suggestion(scope.Tool)
		}
		if !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// suggestion offers a tool that was seen and has nearly this name.
func (s *scopes) suggestion(tool string) string {
	const lettersPerTypo = 4
	if nearest := display.Nearest(tool, slices.Sorted(maps.Keys(s.tools)), len(tool)/lettersPerTypo); nearest != "" && nearest != tool {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}
