package editor

import (
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
)

// alternate joins the messages of one role that a change leaves side by side, for a provider that wants roles to take turns.
func (c *ListChange) alternate(src *source.Source) {
	var run []slot   // of one role
	touched := false // the change added or removed something since the last of them
	add := func(next slot) {
		if len(run) > 0 && (!touched || !next.message.Get("role").Is(run[0].message.Get("role").Str())) {
			c.join(run)
			run = nil
		}
		run, touched = append(run, next), false
	}
	for entry := range len(c.Entries) + 1 {
		added := c.Added[entry]
		delete(c.Added, entry)
		for _, message := range added {
			touched = true
			add(slot{entry, true, jsonspan.Of(message)})
			touched = true
		}
		if c.Removed[entry] {
			touched = true
		} else if entry < len(c.Entries) {
			add(slot{entry, false, EditedValue(src, c.Entries[entry], c.Within)})
		}
	}
	c.join(run)
}

// slot is a message of the output: an entry, or one added before it.
type slot struct {
	entry   int
	added   bool
	message jsonspan.Value
}

// join puts one message in place of a run.
func (c *ListChange) join(run []slot) {
	if len(run) == 0 || len(run) == 1 && !run[0].added {
		return
	}
	var blocks []string
	for _, s := range run {
		content := s.message.Get("content")
		if content.IsString() {
			blocks = append(blocks, `{"text":`+string(content.Raw())+"}")
		}
		for block := range content.Items() {
			blocks = append(blocks, string(block.Raw()))
		}
		if !s.added {
			c.Removed[s.entry] = true
		}
	}
	first := run[0]
	c.Added[first.entry] = append(c.Added[first.entry], Spliced(first.message, SetMember(first.message, "content", "["+strings.Join(blocks, ",")+"]")))
}
