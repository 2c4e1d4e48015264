package agent

import (
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/texts"
)

// Call is one use of a tool.
type Call struct {
	Tool      string
	Arguments jsonspan.Value
}

// scriptCalls returns the calls inside one of Codex's exec scripts, which are JavaScript such as
// `await tools.exec_command({cmd: "ls"})`. Arguments that the script computes are left out. Any other arguments give nil.
func scriptCalls(arguments jsonspan.Value) (calls []Call) {
	const object = "tools."
	if !arguments.IsString() {
		return nil
	}
	script := arguments.Str()
	if !strings.Contains(script, object) || strings.HasPrefix(script, patchOpening) {
		return nil
	}
	s := scriptScanner{rest: script, constants: map[string]string{}}
	for s.skipSpace(); s.rest != ""; s.skipSpace() {
		switch name := s.name(); {
		case name == "const" || name == "let" || name == "var":
			if constant := s.name(); s.take("=") {
				s.constants[constant] = s.value(0)
			}
		case name == "tools" && s.take("."):
			if tool := s.name(); s.take("(") {
				parsed, _ := jsonspan.ParseString(s.value(0)) // no value, if the script computes it
				calls = append(calls, Call{tool, parsed})
			}
		case name == "":
			s.skipToken()
		}
	}
	return calls
}

// scriptScanner reads the literals of a JavaScript program as JSON.
type scriptScanner struct {
	rest      string
	constants map[string]string
}

func (s *scriptScanner) skipSpace() {
	for s.rest = strings.TrimSpace(s.rest); strings.HasPrefix(s.rest, "//"); s.rest = strings.TrimSpace(s.rest) {
		_, s.rest, _ = strings.Cut(s.rest, "\n")
	}
}

func (s *scriptScanner) take(token string) (found bool) {
	s.skipSpace()
	s.rest, found = strings.CutPrefix(s.rest, token)
	return found
}

func (s *scriptScanner) at(anyOf string) bool {
	s.skipSpace()
	return s.rest != "" && strings.IndexByte(anyOf, s.rest[0]) >= 0
}

// name reads an identifier or a whole number.
func (s *scriptScanner) name() string {
	s.skipSpace()
	end := 0
	for end < len(s.rest) && (texts.IsAlnum(s.rest[end]) || s.rest[end] == '_' || s.rest[end] == '$') {
		end++
	}
	name := s.rest[:end]
	s.rest = s.rest[end:]
	return name
}

const scriptQuotes = "\"'`"

func (s *scriptScanner) skipToken() {
	if s.at(scriptQuotes) {
		s.text()
	} else if s.rest != "" {
		s.rest = s.rest[1:]
	}
}

// value reads a literal or a known constant. For anything else it returns "" and reads nothing that could hold a call.
func (s *scriptScanner) value(depth int) string {
	const deepest = 8
	switch {
	case s.at(scriptQuotes):
		return jsonspan.Quote(s.text())
	case depth < deepest && s.take("{"):
		return "{" + s.entries("}", depth) + "}"
	case depth < deepest && s.take("["):
		return "[" + s.entries("]", depth) + "]"
	}
	start := s.rest
	name := s.name()
	if _, err := strconv.Atoi(name); err == nil || name == "true" || name == "false" {
		return name
	}
	if depth < 2 && !s.at(".([") && s.constants[name] != "" && (depth == 0 || s.constants[name][0] == '"') {
		return s.constants[name]
	}
	s.rest = start
	return ""
}

// entries reads the members of an object or the items of an array, up to the first that the script computes.
func (s *scriptScanner) entries(closer string, depth int) string {
	var entries []string
	for !s.take(closer) {
		key, value := "", ""
		switch {
		case closer == "]":
		case s.at(scriptQuotes):
			key = s.text()
		default:
			key = s.name()
		}
		if closer == "]" || s.take(":") {
			value = s.value(depth + 1)
		} else if strings.HasPrefix(s.constants[key], `"`) { // {cmd} is short for {cmd: cmd}
			value = s.constants[key]
		}
		if value == "" {
			break
		}
		if closer == "}" {
			value = jsonspan.Quote(key) + ":" + value
		}
		if entries = append(entries, value); !s.take(",") && !s.at(closer) {
			break
		}
	}
	return strings.Join(entries, ",")
}

// text reads a string in any of the three kinds of quote.
func (s *scriptScanner) text() string {
	var text strings.Builder
	quote := s.rest[0]
	for s.rest = s.rest[1:]; s.rest != "" && s.rest[0] != quote; {
		if s.rest[0] == '\\' && len(s.rest) > 1 {
			if r, _, rest, err := strconv.UnquoteChar(s.rest, '"'); err == nil {
				text.WriteRune(r)
				s.rest = rest
				continue
			}
			s.rest = s.rest[1:]
		}
		text.WriteByte(s.rest[0])
		s.rest = s.rest[1:]
	}
	s.rest = s.rest[min(1, len(s.rest)):]
	return text.String()
}

// ScriptTool is the tool that runs the scripts of scriptCalls.
const ScriptTool = "exec"
