package agent

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// RepeatedErrors groups the failed results of one tool that differ in nothing but noise: times, durations,
// request ids and addresses in memory. Each group has two or more, oldest first.
func RepeatedErrors(t *transcript.Transcript, results []int) [][]int {
	type key struct {
		tool, text string
		exit       int
	}
	var groups [][]int
	index, failures := map[key]int{}, map[string]int{}
	for _, i := range results {
		if block := &t.Blocks[i]; block.IsError {
			failures[block.Tool]++
		}
	}
	for _, i := range results {
		if block := &t.Blocks[i]; block.IsError && !block.Marked && failures[block.Tool] > 1 {
			output := ReadOutput(t.Text(i))
			k := key{block.Tool, withoutNoise(output.Text, string(t.Arguments(i).Raw())), output.Exit}
			if _, seen := index[k]; !seen {
				index[k], groups = len(groups), append(groups, nil)
			}
			groups[index[k]] = append(groups[index[k]], i)
		}
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return len(group) < 2 })
}

// withoutNoise blanks the words that differ between two tries of the same thing. A word that the call itself gave is never noise.
func withoutNoise(text, arguments string) string {
	words := strings.FieldsFunc(text, partsWords)
	arguments = texts.Head(arguments, 4<<10)
	var kept strings.Builder
	kept.Grow(len(text))
	for i, word := range words {
		if texts.HasDigit(word) && isNoise(words, i) && !texts.Mentions(arguments, strings.TrimRight(word, ".:")) {
			word = "#"
		}
		kept.WriteString(word)
		kept.WriteByte(' ')
	}
	return kept.String()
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
