package format

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// place is a value in a record, with what the objects around it say of it.
type place struct {
	value    jsonspan.Value
	parent   jsonspan.Value // the object that holds it, if one does
	response jsonspan.Value // the provider's answer, where that was saved beside a request
	model    string
	names
}

// names are what may tell a conversation from the others in its file.
type names struct {
	conversation string // its own id
	id           string // of its record
	trial        string
	key          string // the innermost that it stands under, unless that is a usual key of a history
}

func (p place) child(v jsonspan.Value, key string) place {
	if p.parent = p.value; !p.parent.IsObject() {
		p.parent = jsonspan.Value{}
	}
	p.value = v
	if key != "" && !slices.Contains(historyKeys, key) {
		p.key = key
	}
	return p
}

// describe takes in what the value says of the histories within it.
func (p *place) describe() {
	v := p.value
	if !v.IsObject() {
		return
	}
	p.conversation = cmp.Or(reader.Scalar(v.GetAny("custom_id", "task_id", "instance_id", "conversation_id", "session_id", "name")), p.conversation)
	p.id, p.trial = cmp.Or(reader.Scalar(v.Get("id")), p.id), cmp.Or(reader.Scalar(v.Get("trial")), p.trial)
	if response := v.Get("response"); response.IsObject() {
		p.response = response.Get("body").Or(response)
	}
	config := v.Get("replay_config")
	if config.IsString() {
		config = jsonspan.Of(config.Str())
	}
	p.model = cmp.Or(
		reader.ModelNamedIn(v),
		p.response.GetAny("model", "modelVersion").Str(),
		v.Get("info", "agent_info", "llm").Str(),             // tau2
		v.Get("info", "config", "model", "model_name").Str(), // mini-swe-agent
		config.Get("agent", "model", "name").Str(),           // SWE-agent
		p.model,
	)
}

// nameApart adds to the names of several transcripts the first kind of label that tells them all apart, or else their positions.
func nameApart(transcripts []*transcript.Transcript, all []names) {
	if len(transcripts) < 2 {
		return
	}
	labels := make([]string, len(all))
	for _, label := range []func(int) string{
		func(i int) string { return all[i].conversation },
		func(i int) string { return strings.Trim(all[i].conversation+"."+all[i].trial, ".") },
		func(i int) string { return all[i].id },
		func(i int) string { return all[i].key },
		func(i int) string { return strconv.Itoa(i + 1) },
	} {
		seen := map[string]bool{"": true}
		for i := range all {
			labels[i] = label(i)
			seen[labels[i]] = true
		}
		if len(seen) > len(all) {
			break
		}
	}
	for i, t := range transcripts {
		t.Name += "#" + labels[i]
	}
}
