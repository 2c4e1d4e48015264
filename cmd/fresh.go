package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/clients/sessions"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/settings"
	"github.com/winnow/winnow/report"
)

// The formats of fresh.
const (
	asHistory  = "history"
	asMarkdown = "markdown"
	asState    = "json"
)

// freshRun is the flags of fresh.
type freshRun struct {
	options                                compact.FreshOptions
	format                                 string
	summaryFile, systemFile, questionsFile string
	install                                bool

	facts factFlags
	model modelFlags
	notes notesFlags
	read  readFlags
	to    destination

	questions []compact.Question
}

func freshCommand(a *app) *cobra.Command {
	run := freshRun{format: asHistory, options: compact.FreshOptions{MaxTokens: compact.DefaultHandoffTokens}}
	command := &cobra.Command{
		Use:     "fresh [PATH]",
		GroupID: groupShrink,
		Short:   "Replace the history with a short handoff that keeps its facts",
		Long: `Fresh writes a new history in the same format: the system prompt and tools, then a handoff with
the goal, instructions, outcomes, inputs and open items. Ids, amounts, dates and promises are kept
as case facts, which no summary rewrites. An earlier handoff is merged.`,
		Example: `  winnow fresh history.json --next "Now add tests for that" -o fresh.json
  winnow fresh @last --install --next "Now add tests for that"
  winnow fresh case.json --keep 5 --pin tier=gold -o next.json
  winnow fresh session.jsonl --format markdown
  winnow fresh case.json --summarizer anthropic --questions questions.yaml -o fresh.json`,
		RunE: func(command *cobra.Command, args []string) error { return run.run(command.Context(), a, args) },
	}
	run.define(command)
	shortHelp(command, "next", "keep", "handoff-tokens", "pin", "summary", "summarizer", "empty", "format", "output", "install")
	return command
}

func (f *freshRun) define(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.options.Next, "next", "", "end with the user's next request, `TEXT`")
	countFlag(flags, &f.options.Keep, "keep", "keep the last `STEPS` whole, after the handoff")
	sizeFlag(flags, &f.options.MaxTokens, "handoff-tokens", "limit the handoff to `N` tokens")
	flags.BoolVar(&f.options.Empty, "empty", false, "carry nothing over but the system prompt and tools")
	flags.StringVar(&f.systemFile, "system-file", "", "take a new system prompt from `FILE`")
	choiceFlag(command, &f.format, "format", "write the `FORMAT` history, or the handoff alone as markdown or json", asHistory, asMarkdown, asState)
	f.facts.define(command)
	flagGroup(command, "Summary", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.options.Summary, "summary", "", "use your own summary, `TEXT`")
		flags.StringVar(&f.summaryFile, "summary-file", "", "take your own summary from `FILE`")
		f.model.define(command)
		flags.StringVar(&f.questionsFile, "questions", "", "put the questions in `FILE` to the fresh history; a wrong answer exits 1")
	})
	f.notes.define(command)
	f.to.define(command, oneOutput)
	flagGroup(command, "Writing", func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.install, "install", false, "write a client's log as a new session in that client's own folder")
	})
	f.read.define(command)
	settings.AllowInProject(command, "keep", "handoff-tokens")
	settings.SectionOnly(command, "keep")
	settings.CommandLineOnly(command, "next", "empty", "format", "summary", "summary-file", "install")
}

// prepare reads the files that the flags name, and checks everything before a model is paid for.
func (f *freshRun) prepare(a *app) (err error) {
	if f.summaryFile != "" && f.options.Summary != "" {
		return errors.New("give only one of --summary and --summary-file")
	}
	if f.install && (f.to.Output != "" || f.format != asHistory) {
		return errors.New("--install chooses the file and writes a history; leave out -o and --format")
	}
	o := &f.options
	if o.Pins, o.FactRules, err = f.facts.load(a); err != nil {
		return err
	}
	o.PinsInSystem, o.HandoffOnly = f.facts.inSystem, f.format != asHistory && f.questionsFile == ""
	if o.Summarizer, o.SummarizerTokens, err = f.model.open(o.MaxTokens); err != nil {
		return err
	}
	if o.Recall, err = f.notes.recall(a, o.Next); err != nil {
		return err
	}
	if f.questionsFile != "" {
		if o.Summarizer == nil {
			return errors.New("--questions needs a model to answer them; choose one with --summarizer")
		}
		if f.questions, err = readQuestions(f.questionsFile); err != nil {
			return err
		}
	}
	if err := errors.Join(readText("--summary-file", f.summaryFile, &o.Summary), readText("--system-file", f.systemFile, &o.System)); err != nil {
		return err
	}
	return errors.Join(o.Check(), f.read.prepare(a))
}

func (f *freshRun) run(ctx context.Context, a *app, args []string) error {
	if err := f.prepare(a); err != nil {
		return err
	}
	inputs, err := a.oneFile(args)
	if err != nil {
		return err
	}
	if err := f.to.check(inputs); err != nil {
		return err
	}
	if f.options.Summarizer != nil { // an interrupt must end its command too
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
	}
	type outcome struct {
		*compact.FreshResult
		replies []compact.Reply
		askErr  error
	}
	return each(a, inputs, func(file files.Input, r io.Reader) (o outcome, err error) {
		f.options.Input, f.options.RecallWith = compact.Input(f.read.of(file)), sessions.RecallCommandFor(file.Path)
		if r, err = f.notes.takeProject(r, f.options.Input); err != nil {
			return o, err
		}
		if o.FreshResult, err = compact.Fresh(ctx, r, f.options); err != nil {
			return o, err
		}
		if f.install {
			if f.to.Output, err = placeForSession(file, o.Starts); err != nil {
				return o, err
			}
		}
		if err = f.to.Write(file, r, a.stdout, func(w io.Writer) error { return f.write(w, o.FreshResult) }); err == nil {
			o.replies, o.askErr = o.Ask(ctx, f.options.Summarizer, f.questions)
		}
		return o, err
	}, func(file files.Input, o outcome) error {
		a.warn(file.Path, o.Warnings...)
		f.notes.report(a)
		a.note("%s: %s", file.Path, report.DescribeFreshStart(o.Starts))
		if f.format == asHistory {
			a.noteFreshSession(o.Starts, f.to.Path(file), f.options.Next)
		}
		a.noteReplies(o.replies)
		return o.askErr
	})
}

func (f *freshRun) write(w io.Writer, result *compact.FreshResult) error {
	if f.format == asHistory {
		return result.Write(w)
	}
	var texts []string
	separator := "\n---\n\n"
	for _, start := range result.Starts {
		text := display.Lines(start.Handoff) + "\n"
		if f.format == asState {
			text, separator = string(start.State), ""
		}
		texts = append(texts, text)
	}
	_, err := io.WriteString(w, strings.Join(texts, separator))
	return err
}

func (a *app) noteReplies(replies []compact.Reply) {
	right := 0
	for _, reply := range replies {
		if reply.Right {
			right++
			continue
		}
		a.note("%s: wrong answer to %q: wanted %q, got %q", reply.Source, reply.Question.Question, reply.Answer, reply.Text)
		a.fail(exitFailed)
	}
	if len(replies) > 0 {
		a.note("%d of %s answered correctly", right, display.Plural(len(replies), "question"))
	}
}

func readQuestions(path string) (questions []compact.Question, err error) {
	const shape = "a list of entries that each have a question and an answer"
	var text string
	if err := readText("--questions", path, &text); err != nil {
		return nil, err
	}
	if err := yaml.Unmarshal([]byte(text), &questions); err != nil {
		return nil, fmt.Errorf("--questions: %s must be %s: %w", path, shape, err)
	}
	blank := func(q compact.Question) bool {
		return strings.TrimSpace(q.Question) == "" || strings.TrimSpace(q.Answer) == ""
	}
	if len(questions) == 0 || slices.ContainsFunc(questions, blank) {
		return nil, fmt.Errorf("--questions: %s must be %s", path, shape)
	}
	return questions, nil
}
