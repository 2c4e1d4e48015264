package llm

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

// countCacheFile has a line "COUNT HASH" for each text, and no text. Its name
// carries the format's version. The hash comes last so that a line cut short
// matches nothing, and lines are only appended, so processes can share the file.
const countCacheFile = "token-counts-v1"

// A countCache remembers counts by hash. Its file is only a saving: where it
// cannot be read or written, the API is asked again.
type countCache struct {
	dir    string // empty for memory only
	mu     sync.Mutex
	counts map[string]int
}

func newCountCache(dir string) *countCache {
	c := &countCache{dir: dir, counts: map[string]int{}}
	if dir == "" {
		return c
	}
	data, _ := os.ReadFile(filepath.Join(dir, countCacheFile))
	for line := range strings.Lines(string(data)) {
		number, key, _ := strings.Cut(strings.TrimSpace(line), " ")
		if count, err := strconv.Atoi(number); err == nil && count > 0 {
			c.counts[key] = count
		}
	}
	return c
}

func (c *countCache) get(key string) (int, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	count, ok := c.counts[key]
	return count, ok
}

func (c *countCache) put(key string, count int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts[key] = count
	if c.dir == "" || os.MkdirAll(c.dir, 0o700) != nil {
		return
	}
	file, err := os.OpenFile(filepath.Join(c.dir, countCacheFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	fmt.Fprintf(file, "\n%d %s", count, key) // the newline first, to end a line that was cut short
}
