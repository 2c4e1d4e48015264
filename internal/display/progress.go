package display

import (
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	progressDelay    = 500 * time.Millisecond
	progressInterval = 100 * time.Millisecond
)

// Progress is a line on a terminal that shows that a long run is alive. It is redrawn by a
// timer, since one large file has no other event. It is safe for concurrent use.
type Progress struct {
	Terminal io.Writer // nil to show nothing

	mutex   sync.Mutex
	timer   *time.Timer // nil unless a run is under way
	began   time.Time
	done    tally
	total   tally
	shown   bool
	midLine bool // other output has ended in the middle of a line, which drawing would erase
}

type tally struct {
	files int
	bytes int64
}

// Start begins a run over some files that have so many bytes in all.
func (p *Progress) Start(files int, bytes int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.Terminal != nil && bytes > 0 { // a pipe is as slow as whatever fills it
		p.began, p.done, p.total = time.Now(), tally{}, tally{files, bytes}
		p.timer = time.AfterFunc(progressDelay, p.draw)
	}
}

// Advance counts a file of the given size as done.
func (p *Progress) Advance(bytes int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done.files++
	p.done.bytes += bytes
}

// Stop ends the run and erases the line.
func (p *Progress) Stop() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	p.clear()
}

func (p *Progress) draw() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer == nil {
		return
	}
	p.timer.Reset(progressInterval)
	if p.midLine {
		return
	}
	line := fmt.Sprintf("working, %.1fs", time.Since(p.began).Seconds())
	if p.total.files > 1 {
		line = fmt.Sprintf("%d of %d files, %d%%", p.done.files, p.total.files, 100*p.done.bytes/p.total.bytes)
	}
	_, _ = fmt.Fprintf(p.Terminal, "\r%s\x1b[K", line)
	p.shown = true
}

func (p *Progress) clear() {
	if p.shown {
		_, _ = io.WriteString(p.Terminal, "\r\x1b[K")
		p.shown = false
	}
}

// Around returns a writer to w, which may show on the same terminal, that keeps the line out of its way.
func (p *Progress) Around(w io.Writer) io.Writer { return &sharedScreen{p, w} }

type sharedScreen struct {
	progress *Progress
	w        io.Writer
}

// Write holds the lock throughout, so nothing is drawn over a pager that has stopped reading.
func (s *sharedScreen) Write(text []byte) (int, error) {
	p := s.progress
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.clear()
	if len(text) > 0 {
		p.midLine = text[len(text)-1] != '\n'
	}
	return s.w.Write(text)
}
