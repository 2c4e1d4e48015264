package display

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressKeepsOutOfTheOutput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		p := Progress{Terminal: &screen}
		output := p.Around(&screen)
		expectAfter := func(wait time.Duration, want string) {
			t.Helper()
			time.Sleep(wait)
			synctest.Wait()
			p.mutex.Lock()
			defer p.mutex.Unlock()
			if screen.String() != want {
				t.Errorf("the screen got %q, want %q", screen.String(), want)
			}
			screen.Reset()
		}

		p.Start(2, 100)
		p.Advance(25)
		expectAfter(progressDelay-progressInterval, "")
		expectAfter(progressInterval, "\r1 of 2 files, 25%\x1b[K")
		_, _ = io.WriteString(output, "half a")
		expectAfter(time.Second, "\r\x1b[Khalf a")
		_, _ = io.WriteString(output, " line\n")
		expectAfter(progressInterval, " line\n\r1 of 2 files, 25%\x1b[K")
		p.Stop()
		expectAfter(time.Second, "\r\x1b[K")

		p.Start(1, 100)
		expectAfter(progressDelay, "\rworking, 0.5s\x1b[K")
		p.Stop()
	})
}
