package format

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/winnow/winnow/internal/jsonspan"
)

// path is a gjson path in its steps. It is followed here, and gjson only judges
// each step, because gjson loses the positions of what a nested path finds.
type path []string

// parsePath splits at the dots outside queries. Each record of a file is searched, so gjson's prefix for that changes nothing.
func parsePath(text string) (steps path, err error) {
	rest := strings.TrimPrefix(strings.TrimPrefix(text, "..#"), ".")
	start, depth, quoted := 0, 0, false
	for i := 0; i <= len(rest) && rest != ""; i++ {
		switch {
		case i == len(rest) || (rest[i] == '.' || rest[i] == '|') && depth == 0:
			step := rest[start:i]
			if step == "" || depth != 0 || strings.ContainsAny(step[:1], "@[{!$") && step != "@this" || step[0] != '#' && strings.Contains(step, "[") {
				return nil, fmt.Errorf("the path %q cannot be followed: use keys, numbers, # and #(…)# between dots, as in runs.#.messages", text)
			}
			start = i + 1
			if step != "@this" {
				steps = append(steps, step)
			}
		case rest[i] == '\\' && i+1 < len(rest):
			i++
		case rest[i] == '"' && depth > 0:
			quoted = !quoted
		case rest[i] == '(' && !quoted:
			depth++
		case rest[i] == ')' && !quoted:
			depth--
		}
	}
	return steps, nil
}

// follow returns the places that the path leads to in a record: for no path, the record itself.
func (p path) follow(record jsonspan.Value) []place {
	places := []place{{value: record}}
	for _, step := range p {
		var next []place
		for _, at := range places {
			at.describe()
			next = appendStep(next, at, step)
		}
		places = next
	}
	return places
}

func appendStep(places []place, at place, step string) []place {
	for key, member := range at.value.Members() {
		if gjson.Get("{"+jsonspan.Quote(string(key))+":0}", step).Exists() {
			places = append(places, at.child(member, string(key)))
		}
	}
	index, query := 0, strings.HasPrefix(step, "#(")
	for item := range at.value.Items() {
		if step == "#" || step == strconv.Itoa(index) || query && gjson.Get("["+string(item.Raw())+"]", strings.TrimSuffix(step, "#")).Exists() {
			places = append(places, at.child(item, ""))
			if !strings.HasSuffix(step, "#") {
				break
			}
		}
		index++
	}
	return places
}
