package agent

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// mostDiagnosed is how many bytes from the two ends of an output are searched for its diagnosis.
const mostDiagnosed = 96 << 10

// DiagnosisLines returns the lines of a failed command's output that say what went wrong, the most useful first.
func DiagnosisLines(output string) []string {
	const lastLines = 3
	d := diagnose(output)
	if len(d.located)+len(d.named) > 0 {
		// One line of each kind leads, so that a long list of places does not crowd out the test's name.
		first := min(1, len(d.located))
		named := min(2, len(d.named))
		return slices.Concat(d.located[:first], d.named[:named], d.located[first:], d.named[named:])
	}
	for _, lines := range [...][]string{d.placed, d.hinted} {
		if len(lines) > 0 {
			return lines
		}
	}
	lines := strings.FieldsFunc(texts.Tail(output, mostDiagnosed), func(r rune) bool { return r == '\n' })
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
	return lines[max(0, len(lines)-lastLines):]
}

// ShowsFailure reports whether a build's or test's output says that it failed. A pipe to tail or grep hides the exit status.
func ShowsFailure(output string) bool {
	for line := range strings.Lines(texts.Shorten(output, mostDiagnosed)) {
		line = strings.TrimSpace(line)
		if line == "FAIL" || texts.HasAnyPrefix(line, "--- FAIL", "FAIL\t", "FAIL ", "FAILED ", "panic: ", "error: ", "error[", "npm ERR!", "npm error", "make: ***",
			"Traceback (most", "test result: FAILED", "BUILD FAILED") || texts.ContainsAny(line, ": error: ", ": error TS", " - error", "ERROR task failed") {
			return true
		}
		if before, _, found := strings.Cut(line, " failed"); found && isCount(before[strings.LastIndexByte(before, ' ')+1:]) &&
			texts.ContainsAny(line, " passed", " in ") {
			return true
		}
		if message, column, found := cutLocation(line); found && column && message != "" && !isWarningOrNote(message) && !isFrame(line) {
			return true
		}
	}
	return false
}

func isCount(word string) bool {
	return strings.Trim(word, texts.Digits) == "" && strings.Trim(word, "0") != ""
}

// IsLogLine reports whether a trimmed line is a stack frame, a compiler's message or an entry of a log.
func IsLogLine(line string) bool {
	line = texts.Head(line, 300)
	if _, _, hasPlace := cutLocation(line); hasPlace && !isSentence(line) || hasPlace && isFrame(line) || strings.HasPrefix(line, `File "`) {
		return true
	}
	if strings.HasPrefix(line, "at ") && strings.HasSuffix(line, ")") ||
		strings.Contains(line, " @ ") && strings.Count(line, " ") == 2 && strings.Contains(line, ":") {
		return true
	}
	words := strings.Fields(line)
	return slices.ContainsFunc(words[:min(len(words), 4)], func(word string) bool {
		return isLogLevel(strings.Trim(word, "[]")) || strings.HasPrefix(word, "level=")
	})
}

// diagnosis sorts the lines of an output by how much they say.
type diagnosis struct {
	located []string // an error at a file and line
	named   []string // an error or a failed test with no place
	placed  []string // a file and line with some other message
	hinted  []string // a word such as "cannot" or "denied"

	file        string   // the last line that was only a path, under which ESLint lists its findings
	frame       string   // the innermost frame of a Python traceback that is not a library's
	logged      []string // the last lines of the running test, which go test -v prints before its name
	underFailed bool     // the lines since a failed test's name have all been indented
}

func diagnose(output string) (d diagnosis) {
	for raw := range strings.Lines(texts.Shorten(output, mostDiagnosed)) {
		if line := strings.TrimSpace(raw); line != "" {
			d.underFailed = d.underFailed && (raw[0] == ' ' || raw[0] == '\t')
			d.read(line)
		}
	}
	return d
}

func (d *diagnosis) read(line string) {
	const most, longest = 12, 600
	add := func(lines *[]string, line string) {
		if line = texts.Clip(line, longest); len(*lines) < most && !slices.Contains(*lines, line) {
			*lines = append(*lines, line)
		}
	}
	line = texts.Head(line, 2*longest)
	message, column, hasPlace := cutLocation(line)
	switch {
	case strings.HasPrefix(line, `File "`):
		file, rest, _ := strings.Cut(line[len(`File "`):], `", line `)
		if number, _, _ := strings.Cut(rest, ","); d.frame == "" || !isLibrary(file) {
			d.frame = file + ":" + number
		}
	case isFrame(line) || hasPlace && message == "":
		// The place of the error above: Rust's arrow, or the first frame of a stack that is not a library's.
		if last := len(d.named) - 1; last >= 0 && len(d.located) == 0 && hasPlace && !isLibrary(line) {
			place := strings.Fields(strings.Split(line, " +0x")[0])
			add(&d.located, strings.Trim(place[len(place)-1], "()")+": "+d.named[last])
			d.named = d.named[:last]
		} else if hasPlace && !isLibrary(line) {
			add(&d.placed, strings.Split(line, " +0x")[0])
		}
	case strings.HasPrefix(line, "=== RUN"), strings.HasPrefix(line, "--- PASS"):
		d.logged = nil
	case hasPlace && isWarningOrNote(message), isFooter(strings.ToLower(line)), isPassed(line):
	case hasPlace && (column || d.underFailed || hintsAtError(message)):
		add(&d.located, line)
	case hasPlace:
		add(&d.placed, line)
		d.logged = append(d.logged[max(0, len(d.logged)-1):], line)
	case d.file != "" && texts.IsDigit(line[0]) && strings.Contains(line, "  error  "):
		add(&d.located, d.file+":"+line)
	case d.frame != "" && namesException(line):
		add(&d.located, d.frame+": "+line)
		d.frame = ""
	case texts.HasAnyPrefix(line, "--- FAIL", "FAILED ", "FAIL ", "● ", "✗ ", "✕ ", "× ", "not ok "):
		add(&d.named, line)
		for _, logged := range slices.Backward(d.logged) {
			add(&d.located, logged)
		}
		d.underFailed, d.logged = true, nil
	case NamesError(line) || texts.HasAnyPrefix(line, "E  ", "CONFLICT", "error[", "ERROR ", "! ["):
		add(&d.named, strings.TrimPrefix(line, "E  "))
	case hintsAtError(line):
		add(&d.hinted, line)
	case strings.Contains(line, "/") && !strings.Contains(line, " "):
		d.file = line
	}
}

func namesException(line string) bool {
	name, _, _ := strings.Cut(line, ":")
	return !strings.Contains(name, " ") && texts.ContainsAny(name, "Error", "Exception", "Exit", "Interrupt", "NotFound", "DoesNotExist")
}

// hintsAtError allows weaker words than MentionsFailure, since the command is known to have failed.
func hintsAtError(line string) bool {
	return MentionsFailure(line) || texts.ContainsAny(strings.ToLower(line), "can't", "could not", "unable to", "rejected", "invalid", "expected", "missing")
}

// isFooter reports whether a line only sums up errors that stand above it.
func isFooter(lower string) bool {
	return lower == "fail" || texts.HasAnyPrefix(lower, "fail\t", "make: ***", "make[", "npm err", "exit status ", "traceback (most", "===", "___",
		"error: could not compile",
		"error: aborting due", "error: script ", "error: recipe ") || texts.ContainsAny(lower, "task failed", "elifecycle", "errors were emitted")
}

func isWarningOrNote(message string) bool {
	return texts.HasAnyPrefix(strings.ToLower(message), "note", "warning", "info", "hint", "in ") || strings.Contains(message, "Warning:")
}

func isFrame(line string) bool {
	return texts.HasAnyPrefix(line, "at ", "--> ", "❯ ") || strings.Contains(line, " +0x")
}

func isLibrary(path string) bool {
	return texts.ContainsAny(path, "node_modules", "site-packages", "/lib/python", "node:", "/src/runtime/", "/src/testing/", "/pkg/mod/", "/rustc/", "<frozen")
}

// cutLocation finds `name.ext:line` or `name.ext(line,column)` in a line's first words, and returns what follows it.
func cutLocation(line string) (message string, column, found bool) {
	const mostWords, longestExtension = 5, 6
	rest := line
	for range mostWords {
		var word string
		word, rest, _ = strings.Cut(rest, " ")
		for i := 1; i+1 < len(word) && (!strings.Contains(word, "://") || isFrame(line)); i++ {
			if word[i] != ':' && word[i] != '(' || !texts.IsDigit(word[i+1]) {
				continue
			}
			dot := strings.LastIndexByte(word[:i], '.')
			extension := word[dot+1 : i]
			if dot < 0 || extension == "" || len(extension) > longestExtension || strings.Trim(extension, "abcdefghijklmnopqrstuvwxyz") != "" ||
				slices.Contains([]string{"com", "org", "net", "io", "dev", "local"}, extension) { // a host and its port
				continue
			}
			after := strings.TrimLeft(word[i+1:], texts.Digits)
			column = len(after) > 1 && (after[0] == ':' || after[0] == ',') && texts.IsDigit(after[1])
			if word[i] == '(' && !column {
				continue
			}
			return strings.TrimLeft(strings.TrimLeft(after, "0123456789:,)")+" "+rest, " :-"), column, true
		}
	}
	return "", false, false
}
