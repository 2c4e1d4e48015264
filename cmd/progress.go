package cmd

import (
	"fmt"
	"io"
	"time"
)

const (
	progressDelay    = 500 * time.Millisecond
	progressInterval = 100 * time.Millisecond
)

// progress is a line on a terminal that counts a long batch. The zero value shows nothing.
type progress struct {
	next  time.Time // when to draw it again
	shown bool
}

func (p *progress) start() { p.next = time.Now().Add(progressDelay) }

func (p *progress) update(w io.Writer, done, files int, doneBytes, bytes int64) {
	if now := time.Now(); !p.next.IsZero() && now.After(p.next) {
		p.next, p.shown = now.Add(progressInterval), true
		_, _ = fmt.Fprintf(w, "\r%d of %d files, %d%%\x1b[K", done, files, 100*doneBytes/max(bytes, 1))
	}
}

func (p *progress) clear(w io.Writer) {
	if p.shown {
		_, _ = io.WriteString(w, "\r\x1b[K")
		p.shown = false
	}
}
