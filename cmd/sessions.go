package cmd

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/clients/sessions"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/settings"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/report"
)

func sessionsCommand(a *app) *cobra.Command {
	var (
		options report.SessionsOptions
		since   time.Time
	)
	command := &cobra.Command{
		Use:     "sessions",
		GroupID: groupInspect,
		Short:   "List this project's sessions of Claude Code, Codex, pi, Copilot and Gemini CLI",
		Long: `Sessions lists what the clients have saved for the working folder, or for its nearest parent that
has any, the newest first. Wherever a command takes a PATH, @ and the start of an id names one of
them, @last the newest (inside a client, the one that runs the command), and @all every project's.`,
		Example: `  winnow sessions
  winnow sessions --all --since 7d
  winnow analyze @3f2a`,
		Args: argumentCount(0, 0),
		RunE: func(*cobra.Command, []string) error { return a.sessions(since, options) },
	}
	command.Flags().BoolVar(&options.AllProjects, "all", false, "list every project's sessions")
	command.Flags().Var(&parsedFlag{parse: func(text string) (err error) {
		since, _, err = display.ParseWhen(text, time.Now())
		return err
	}}, "since", "list only those used since `WHEN`: a date, or an age such as 7d")
	formatFlag(command, &options.Format, report.SessionsFormats()...)
	settings.CommandLineOnly(command, "all", "since")
	return command
}

func (a *app) sessions(since time.Time, options report.SessionsOptions) (err error) {
	index := sessions.NewIndex()
	var found []sessions.Session
	if options.AllProjects {
		found = index.All()
	} else if found, err = index.InProject(); err != nil {
		return err
	}
	a.noteUnreadable(index)
	rows := make([]report.Session, 0, len(found))
	for _, s := range found {
		if !s.Updated.Before(since) {
			rows = append(rows, report.Session(s.Listing))
		}
	}
	switch {
	case len(rows) > 0:
	case len(found) > 0:
		a.note("none of %s was used since %s", display.Plural(len(found), "session"), since.Format(sessions.TimeLayout))
	case options.AllProjects:
		a.note("no sessions; %s", index.Searched())
	default:
		a.note("%s", index.NoneInProject())
	}
	options.Color = a.color()
	return report.WriteSessions(a.stdout, rows, options)
}

func (a *app) noteUnreadable(index *sessions.Index) {
	for _, err := range index.Unreadable {
		a.note("warning: %v", err)
	}
	index.Unreadable = nil
}

// withSessions puts logs in place of the arguments that name sessions. Without such a name it looks in no client's folder.
func (a *app) withSessions(args []string) (inputs []files.Input, err error) {
	const longestTitle = 40
	index := sync.OnceValue(sessions.NewIndex)
	for _, argument := range args {
		switch {
		case !sessions.IsName(argument):
			inputs = append(inputs, files.Input{Path: argument})
			continue
		case argument != sessions.All:
			var s sessions.Session
			if s, err = index().Named(argument); err == nil {
				title := fmt.Sprintf(", %q", texts.Clip(s.Title, longestTitle))
				if a.noText {
					title = ""
				}
				a.note("%s is %s%s (%s, %s)", argument, s.ShortID, title, s.Client, s.Updated.Local().Format(sessions.TimeLayout))
				inputs = append(inputs, files.Input{Path: s.Path, SessionName: sessions.Sign + s.ShortID})
			}
		case len(index().Logs) == 0:
			err = fmt.Errorf("%s: no sessions; %s", argument, index().Searched())
		default:
			inputs = append(inputs, index().Inputs()...)
		}
		if a.noteUnreadable(index()); err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

// noteResuming says how to go on with what was written to output, if that is a client's log with the input's id.
func (a *app) noteResuming(input, output string) {
	if output == "" {
		return
	}
	written, ok := sessions.Recognize(output)
	if !ok {
		return
	}
	written.From = input
	if written.Running() {
		a.note("this is the running session, and its client goes on from the history in its memory until you leave it")
	}
	if how := written.HowToResume(); how != "" {
		a.note("%s", how)
	}
}

// noteFreshSession says how to go on from a fresh start. A client's log does not hold the next request, so the command asks it.
func (a *app) noteFreshSession(starts []compact.Start, output, next string) {
	if i := slices.IndexFunc(starts, func(s compact.Start) bool { return s.NeedsUserTurn }); i >= 0 && next != "" {
		written := sessions.Written{Format: starts[i].Format, ID: starts[i].Session, Path: output, Prompt: next}
		if how := written.HowToResume(); how != "" {
			a.note("new session %s; %s", written.ID, how)
			return
		}
	}
	if how := report.DescribeResuming(starts, output); how != "" {
		a.note("%s", how)
	}
}

// placeForSession returns where the input's client finds a fresh start, and makes that folder.
func placeForSession(input files.Input, starts []compact.Start) (string, error) {
	if len(starts) != 1 {
		return "", fmt.Errorf("--install takes one session, and this file holds %d", len(starts))
	}
	path, err := sessions.PlaceFor(starts[0].Format, starts[0].Session, input.Path)
	if err != nil {
		return "", fmt.Errorf("--install: %w; use -o FILE", err)
	}
	return path, os.MkdirAll(filepath.Dir(path), 0o700)
}
