package cmd_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const elision = "..."

// example is an sh block, or one command of a console block.
type example struct {
	marks
	line    int
	script  string
	shown   string // the output on the page, if any
	shownAt int    // the index of its first line
}

// marks are the words after a block's language.
type marks struct {
	skip  bool
	needs []string
	exit  int // a status that is allowed, beside 0
}

func parseMarks(words []string) (m marks, err error) {
	for _, word := range words {
		switch key, value, _ := strings.Cut(word, "="); key {
		case "skip":
			m.skip = true
		case "needs":
			m.needs = strings.Split(value, ",")
		case "exit":
			m.exit, err = strconv.Atoi(value)
		default:
			return m, fmt.Errorf("unknown mark %q; use skip, needs=TOOL or exit=N", word)
		}
	}
	return m, err
}

var shellLine = regexp.MustCompile(`(?m)^(\$ |winnow [a-z]+( |$))`)

func examplesIn(lines []string) (examples []example, problems error) {
	for i := 0; i < len(lines); i++ {
		indent, info, isFence := strings.Cut(lines[i], "```")
		if !isFence || strings.TrimSpace(indent) != "" {
			continue
		}
		first := i + 1
		var body []string
		for i++; i < len(lines) && strings.TrimSpace(lines[i]) != "```"; i++ {
			body = append(body, strings.TrimPrefix(lines[i], indent))
		}
		found, err := blockExamples(strings.Fields(info), body, first)
		if err != nil {
			problems = errors.Join(problems, fmt.Errorf("%d: %w", first, err))
		}
		examples = append(examples, found...)
	}
	return examples, problems
}

// blockExamples reads a block whose body starts at the line with the index first.
func blockExamples(info, body []string, first int) ([]example, error) {
	text := strings.Join(body, "")
	if len(info) == 0 || slices.Contains([]string{"bash", "shell"}, info[0]) {
		if shellLine.MatchString(text) {
			return nil, errors.New("label this block sh or console, so that it is tested")
		}
		return nil, nil
	}
	if info[0] != "sh" && info[0] != "console" {
		return nil, nil
	}
	m, err := parseMarks(info[1:])
	if err != nil {
		return nil, err
	}
	if info[0] == "sh" {
		return []example{{marks: m, line: first + 1, script: text}}, nil
	}
	var examples []example
	for i := 0; i < len(body); i++ {
		command, prompted := strings.CutPrefix(body[i], "$ ")
		switch {
		case prompted:
			e := example{marks: m, line: first + i + 1, script: command}
			for i+1 < len(body) && (strings.HasSuffix(body[i], "\\\n") || strings.HasSuffix(body[i], "|\n")) {
				i++
				e.script += body[i]
			}
			e.shownAt = first + i + 1
			examples = append(examples, e)
		case len(examples) == 0:
			return nil, errors.New("a console block must start with a command, after $ and a space")
		default:
			examples[len(examples)-1].shown += body[i]
		}
	}
	return examples, nil
}

// around matches output against the pieces that a page shows between elisions, and returns what each matched.
func around(shown, output string, pattern func(piece string) string) []string {
	pieces := strings.Split(strings.TrimSpace(shown), elision)
	for i, piece := range pieces {
		pieces[i] = "(" + pattern(regexp.QuoteMeta(piece)) + ")"
	}
	return regexp.MustCompile(`(?s)^` + strings.Join(pieces, ".*?") + `$`).FindStringSubmatch(strings.TrimSpace(output))
}

func fits(shown, output string) bool {
	return around(shown, output, func(piece string) string { return piece }) != nil
}

// revise returns what a page should show. Its elisions stay if only figures have changed.
func revise(shown, output string) string {
	figure := regexp.MustCompile(` *\d((\d|,|\\\.)*\d)?`)
	if found := around(shown, output, func(piece string) string { return figure.ReplaceAllString(piece, ` *\d(?:[\d,.]*\d)?`) }); found != nil {
		output = strings.Join(found[1:], elision)
	}
	return strings.TrimRight(output, "\n") + "\n"
}

func TestShownOutput(t *testing.T) {
	const output = "total 1,204 tokens.\nfirst\nsecond\n 9.5k last\n"
	for shown, want := range map[string]string{
		output:                                 output,
		"total ... tokens.\n...\n 9.5k last\n": "total ... tokens.\n...\n 9.5k last\n",
		"total 980 tokens.\n...\n10.1k last\n": "total 1,204 tokens.\n...\n 9.5k last\n",
		"total 1,204 tokens.\n":                output,
		"total 1,204 tokens.\n...\nthe last\n": output,
	} {
		if got := revise(shown, output); got != want || fits(shown, output) != (shown == want) {
			t.Errorf("%q: revised to %q, want %q; fits: %t", shown, got, want, fits(shown, output))
		}
	}
}
