package llm

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/secret"
)

type commandCompleter struct {
	line    string
	timeout time.Duration
}

// NewCommand returns a Completer that runs line in the platform's shell. The
// command reads the system text, a blank line and the prompt on standard input,
// and writes its reply on standard output. It is run once, and is killed with
// its children on a timeout or when the context ends. Of config, only Timeout counts.
func NewCommand(line string, config Config) Completer {
	return commandCompleter{line, config.timeout()}
}

func (c commandCompleter) Complete(parent context.Context, system, prompt string) (string, error) {
	ctx, cancel := context.WithTimeout(parent, c.timeout)
	defer cancel()
	if system != "" {
		prompt = system + "\n\n" + prompt
	}
	var stdout, stderr strings.Builder
	command := shellCommand(ctx, c.line)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(prompt), &stdout, &stderr
	command.WaitDelay = time.Second // a child that outlives the shell may hold the pipes open

	err := command.Run()
	switch complaint := excerpt(secret.Mask(stderr.String())); {
	case command.ProcessState != nil && command.ProcessState.Success():
		var reply string
		if reply, err = nonEmpty(stdout.String()); err == nil {
			return reply, nil
		}
	case parent.Err() != nil:
		err = parent.Err()
	case ctx.Err() != nil:
		err = fmt.Errorf("%w after %s; raise the timeout", ErrTimeout, c.timeout)
	case complaint != "":
		err = fmt.Errorf("%w: %s", err, complaint)
	}
	return "", fmt.Errorf("command %q: %w", secret.Mask(c.line), err)
}
