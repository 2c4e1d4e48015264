package cmd

import (
	"cmp"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/llm"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/settings"
)

// The summarizers.
const (
	byExtract   = "extract"
	byAnthropic = "anthropic"
	byOpenAI    = "openai"
	byCommand   = "command"
)

// The models that summarize where none is named.
const defaultClaude, defaultGPT = "claude-haiku-4-5", "gpt-4.1-mini"

// modelFlags is the flags that choose a model to write summaries and answer questions.
type modelFlags struct {
	kind, name, url, command string
	tokens                   int
	timeout                  time.Duration
}

func (m *modelFlags) define(command *cobra.Command) {
	flags := command.Flags()
	m.kind = byExtract
	choiceFlag(command, &m.kind, "summarizer", "`NAME`: extract (offline), anthropic, openai or command", byExtract, byAnthropic, byOpenAI, byCommand)
	flags.StringVar(&m.name, "summarizer-model", "", "its model `NAME` (default "+defaultClaude+" or "+defaultGPT+")")
	flags.StringVar(&m.url, "summarizer-url", "", "its base `URL`, in place of ANTHROPIC_BASE_URL or OPENAI_BASE_URL")
	flags.StringVar(&m.command, "summarizer-command", "", "the shell `COMMAND` that reads the transcript and prints a summary")
	sizeFlag(flags, &m.tokens, "summarizer-tokens", "send it at most `N` tokens at once (default half its window, or 24k)")
	flags.DurationVar(&m.timeout, "summarizer-timeout", llm.DefaultTimeout, "give up on a request and its retries after `TIME`")
	settings.AllowValuesInProject(command, "summarizer", byExtract)
}

// open returns the model, or nil for none, and how many tokens of history to send it at once.
// ReplyTokens is the longest reply that can be used, or 0 for the usual.
func (m *modelFlags) open(replyTokens int) (summarizer compact.Summarizer, tokens int, err error) {
	configure := func(config llm.Config, usualModel string) llm.Config {
		m.name = cmp.Or(m.name, usualModel)
		config.BaseURL, config.Model, config.Timeout, config.ReplyTokens = cmp.Or(m.url, config.BaseURL), m.name, m.timeout, replyTokens
		return config
	}
	switch {
	case m.timeout <= 0:
		err = errors.New("--summarizer-timeout must be more than 0")
	case m.kind == byAnthropic:
		summarizer = llm.NewAnthropic(configure(anthropicConfig(), defaultClaude))
	case m.kind == byOpenAI:
		summarizer = llm.NewOpenAI(configure(openAIConfig(), defaultGPT))
	case m.kind == byCommand && m.command == "":
		err = errors.New("--summarizer command needs --summarizer-command")
	case m.kind == byCommand:
		summarizer = llm.NewCommand(m.command, configure(llm.Config{}, ""))
	}
	return summarizer, cmp.Or(m.tokens, model.Lookup(m.name, model.Other, nil).Window/2), err
}
