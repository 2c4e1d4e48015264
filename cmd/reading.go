package cmd

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/llm"
	"github.com/winnow/winnow/internal/settings"
	"github.com/winnow/winnow/internal/transcript"
)

// readFlags is the flags of every command that reads transcripts.
type readFlags struct{ options format.Options }

type modelSetting struct {
	Name       string
	Window     int
	Input      float64
	Output     float64
	CacheRead  float64 `mapstructure:"cache-read"`
	CacheWrite float64 `mapstructure:"cache-write"`
}

func (r *readFlags) define(command *cobra.Command) {
	flagGroup(command, "Reading", func(flags *pflag.FlagSet) {
		r.options.Count = transcript.Estimate
		flags.StringVar(&r.options.Model, "model", "", "count and price for the model `NAME`, not the transcript's own")
		choiceFlag(command, &r.options.Count, "count", "`METHOD`: estimate, chars4, or api to ask Anthropic",
			transcript.Estimate, transcript.Chars4, transcript.API)
		choiceFlag(command, &r.options.Format, "input-format", "read as the format `NAME` in place of detecting it", format.Names()...)
		flags.StringVar(&r.options.Path, "path", "", "find the messages at this `GJSON` path, such as runs.#.messages")
	})
	settings.AllowInProject(command, "model", "input-format", "path")
	settings.AllowValuesInProject(command, "count", transcript.Estimate, transcript.Chars4)
}

// prepare completes the options from the settings. Call it once, before of.
func (r *readFlags) prepare(a *app) error {
	models, err := settings.List[modelSetting](&a.settings, "models")
	for i := len(models) - 1; i >= 0; i-- { // of overrides, the last wins
		r.options.Models = append(r.options.Models, analyze.Model(models[i]))
	}
	if r.options.Count == transcript.API {
		cache, err := os.UserCacheDir()
		if err == nil {
			cache = filepath.Join(cache, "winnow", "counts")
		}
		r.options.Counter = llm.NewCounter(context.Background(), anthropicConfig(), cache)
	}
	return err
}

// of returns the options for one file. They convert to analyze.Input and compact.Input.
func (r *readFlags) of(file files.Input) format.Options {
	options := r.options
	options.Name, options.Conversation = file.Path, file.Conversation
	return options
}

// anthropicConfig is read from the variables that Anthropic's SDKs use.
func anthropicConfig() llm.Config {
	key := cmp.Or(os.Getenv("ANTHROPIC_API_KEY"), os.Getenv("ANTHROPIC_AUTH_TOKEN")) // both are sent as a bearer token
	return llm.Config{BaseURL: os.Getenv("ANTHROPIC_BASE_URL"), APIKey: key}
}

// openAIConfig is read from the variables that OpenAI's SDKs use.
func openAIConfig() llm.Config {
	return llm.Config{BaseURL: os.Getenv("OPENAI_BASE_URL"), APIKey: os.Getenv("OPENAI_API_KEY")}
}
