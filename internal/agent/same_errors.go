package agent

import (
	"maps"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// RepeatedErrors groups the failed results of one tool that differ in nothing but noise: times, durations,
// request ids and addresses in memory. Each group has two or more, oldest first.
func RepeatedErrors(t *transcript.Transcript, results []int) (groups [][]int) {
	type shape struct {
		tool, text string
		exit       int
	}
	failures := map[string]int{}
	for _, i := range results {
		if block := &t.Blocks[i]; block.IsError {
			failures[block.Tool]++
		}
	}
	alike := map[shape][]noisyError{}
	for _, i := range results {
		if block := &t.Blocks[i]; block.IsError && !block.Marked && failures[block.Tool] > 1 {
			output := ReadOutput(t.Text(i))
			text, noise := withoutNoise(output.Text)
			key := shape{block.Tool, text, output.Exit}
			alike[key] = append(alike[key], noisyError{i, noise})
		}
	}
	for _, errors := range alike {
		if len(errors) > 1 {
			groups = append(groups, splitByGivenWords(t, errors)...)
		}
	}
	slices.SortFunc(groups, func(a, b []int) int { return a[0] - b[0] })
	return groups
}

// noisyError is a failed result, with the words of it that look like noise.
type noisyError struct {
	result int
	noise  []string
}

// splitByGivenWords parts errors of one shape that differ in a word which a call itself gave, since that is no noise.
func splitByGivenWords(t *transcript.Transcript, errors []noisyError) (groups [][]int) {
	given := make([]bool, len(errors[0].noise))
	for _, e := range errors {
		arguments := texts.Head(string(t.Arguments(e.result).Raw()), 4<<10)
		for n, word := range e.noise {
			given[n] = given[n] || texts.Mentions(arguments, strings.TrimRight(word, ".:"))
		}
	}
	byWords := map[string][]int{}
	for _, e := range errors {
		var words strings.Builder
		for n, word := range e.noise {
			if given[n] {
				words.WriteString(word + " ")
			}
		}
		byWords[words.String()] = append(byWords[words.String()], e.result)
	}
	return slices.DeleteFunc(slices.Collect(maps.Values(byWords)), func(group []int) bool { return len(group) < 2 })
}

// withoutNoise blanks the words that differ between two tries of the same thing, and returns those too.
func withoutNoise(text string) (rest string, noise []string) {
	words := strings.FieldsFunc(text, partsWords)
	var kept strings.Builder
	kept.Grow(len(text))
	for i, word := range words {
		if texts.HasDigit(word) && isNoise(words, i) {
			noise, word = append(noise, strings.Clone(word)), "" // no word is empty, so equal texts have as much noise
		}
		kept.WriteString(word)
		kept.WriteByte(' ')
	}
	return kept.String(), noise
}

func partsWords(r rune) bool {
	switch r {
	case '"', '\'', ',', ';', '=', '(', ')', '[', ']', '{', '}':
		return true
	}
	return r <= ' '
}

// isNoise judges a word with a digit in it by its shape and its neighbours.
func isNoise(words []string, i int) bool {
	word, next := strings.TrimRight(words[i], ".:"), ""
	if i+1 < len(words) {
		next = strings.TrimRight(words[i+1], ".:")
	}
	number := strings.TrimRight(word, "nµumsh")
	switch {
	case hasClockTime(word), len(word) == len("2006-01-02") && hasClockTime(next) && strings.Trim(word, "0123456789-/") == "":
		return true
	case strings.Trim(number, "0123456789.mh") == "" && (strings.HasSuffix(word, "s") || slices.Contains([]string{"ms", "s", "sec", "seconds"}, next)):
		return true
	case strings.HasPrefix(word, "0x") && len(word) > len("0x80070005"), texts.HasAnyPrefix(word, "req_", "req-"): // shorter numbers are error codes
		return true
	}
	label := strings.Map(func(r rune) rune {
		if r < 'a' || r > 'z' {
			return -1
		}
		return r
	}, strings.ToLower(strings.Join(words[max(0, i-3):i], "")))
	for _, name := range [...]string{"requestid", "reqid", "traceid", "spanid", "correlationid", "rayid", "timestamp", "retryafter", "durationms"} {
		if strings.HasSuffix(label, name) {
			return true
		}
	}
	const counters texts.WordList = "pid goroutine attempt try retry elapsed duration"
	return i > 0 && (counters.Has(strings.ToLower(strings.TrimSuffix(words[i-1], ":"))) || strings.EqualFold(words[i-1], "request") && len(word) >= 8)
}

// hasClockTime reports whether a word is a time of day with its seconds, perhaps with a date and a zone.
func hasClockTime(word string) bool {
	const shape = "00:00:00"
	i := strings.IndexByte(word, ':') - 2
	return i >= 0 && len(word) >= i+len(shape) && word[i+5] == ':' && strings.Trim(word, "0123456789:.-+/TZ") == "" && (i == 0 || word[i-1] == 'T')
}
