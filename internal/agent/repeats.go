package agent

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/transcript"
)

const (
	// errorBytes is how much of an error's start and of its end identifies it.
	errorBytes = 1000
	// remembered is how many later reads of one file a read is held against, to keep the work linear.
	remembered = 64
)

// LiveResults lists the results that the next request would hold.
func LiveResults(t *transcript.Transcript) (results []int) {
	for i, block := range t.LiveBlocks() {
		if block.Kind == transcript.ToolResult {
			results = append(results, i)
		}
	}
	return results
}

// Duplicates maps each result to the newest one with the same content, if that is another.
func Duplicates(t *transcript.Transcript, results []int) map[int]int {
	newest, duplicates := map[uint64]int{}, map[int]int{}
	for _, i := range slices.Backward(results) {
		block := &t.Blocks[i]
		if later, seen := newest[block.Hash]; seen {
			duplicates[i] = later
		} else if !block.Marked && block.Bytes > 0 {
			newest[block.Hash] = i
		}
	}
	return duplicates
}

// Superseded maps each read of a file to the result of a later call that read
// all of those lines again or wrote the whole file. An edit supersedes nothing:
// the rest of the file is still known only from the read.
func Superseded(t *transcript.Transcript, results []int) map[int]int {
	type view struct {
		result, first, last int
		written             bool
	}
	later, superseded := map[string][]view{}, map[int]int{}
	for _, i := range slices.Backward(results) {
		block := &t.Blocks[i]
		if block.IsError {
			continue
		}
		for _, file := range Files(block.Tool, t.Arguments(i)) {
			views := later[file.Path]
			if file.Action == Write {
				later[file.Path] = []view{{i, 1, ToEnd, true}}
			}
			if file.Action != Read || !file.Alone || file.First == 0 {
				continue
			}
			// A client may answer a second read with a short note that the file is unchanged, or cut it short.
			covering := slices.IndexFunc(views, func(v view) bool {
				return v.first <= file.First && file.Last <= v.last && (v.written || t.Blocks[v.result].Bytes >= block.Bytes/2)
			})
			if covering >= 0 {
				superseded[i] = views[covering].result
			} else if len(views) < remembered && !block.Marked {
				later[file.Path] = append(views, view{i, file.First, file.Last, false})
			}
		}
	}
	return superseded
}

// RepeatedErrors groups the failed results that have the same tool and, numbers aside,
// the same error. Each group has two or more, oldest first.
func RepeatedErrors(t *transcript.Transcript, results []int) [][]int {
	type key struct{ tool, text string }
	var groups [][]int
	index := map[key]int{}
	for _, i := range results {
		if block := &t.Blocks[i]; block.IsError && !block.Marked {
			k := key{block.Tool, withoutNumbers(t.Text(i))}
			if _, seen := index[k]; !seen {
				index[k], groups = len(groups), append(groups, nil)
			}
			groups[index[k]] = append(groups[index[k]], i)
		}
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return len(group) < 2 })
}

// withoutNumbers drops the words that hold a digit: times, durations and request ids differ between tries.
func withoutNumbers(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || r == '"' || r == ',' || r == ':' })
	text = strings.Join(slices.DeleteFunc(words, func(word string) bool { return strings.ContainsAny(word, "0123456789") }), " ")
	if len(text) > 2*errorBytes {
		return text[:errorBytes] + text[len(text)-errorBytes:]
	}
	return text
}
