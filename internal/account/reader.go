package account

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/terminal"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// These bound the memory that a gigabyte of log takes. No useful room could show more.
const (
	mostWords    = 256 << 10 // bytes of one message
	mostDetailed = 20_000    // entries; older ones lose their outputs and changed lines
)

// Reader turns the blocks of a transcript into entries.
type Reader struct {
	// Mask hides secrets in all that is read. NewReader's hides nothing.
	Mask func(string) string
	// Text returns a block's text. NewReader's takes it from the transcript.
	Text func(block int) string
	// Needless holds the results that later ones have outdated, which are not quoted.
	Needless map[int]bool
	// StepsBefore is added to the transcript's step numbers, where a handoff stands for earlier steps.
	StepsBefore int
	Place       Place

	t       *transcript.Transcript
	numbers []int
	calls   []bool // by step, whether it has any
	entries []Entry
	running map[string]Entry // by ID
	message int              // that of the user's last words
	command Entry            // a slash command, which is a request if the model and not the client answers it
}

// NewReader starts on a transcript.
func NewReader(t *transcript.Transcript) *Reader {
	r := &Reader{
		Mask: func(text string) string { return text }, Text: t.Text, Place: Place{Root: cmp.Or(t.Project, t.Folder)},
		t: t, numbers: t.StepNumbers(), calls: make([]bool, len(t.Steps)+1), running: map[string]Entry{}, message: transcript.None,
	}
	for i := range t.Blocks {
		if b := &t.Blocks[i]; b.Kind == transcript.ToolUse {
			r.calls[b.Step] = true
		}
	}
	return r
}

// Number returns a step's number, counted from the start of the conversation.
func (r *Reader) Number(step int) int { return r.StepsBefore + r.numbers[step] }

// Add reads a block. Blocks come in the order that they happened.
func (r *Reader) Add(i int) {
	b := &r.t.Blocks[i]
	if b.FromModel() && r.command.Text != "" {
		r.add(r.command)
		r.command = Entry{}
	}
	switch {
	case b.IsLedger():
		r.addLedger(i)
	case b.Kind == transcript.User:
		r.AddUser(i, r.t.Text(i))
	case b.Kind == transcript.Summary && b.Origin != agent.OriginEarlierReply:
		r.addWords(i, Summary, agent.SummaryBody(r.Text(i)))
	case b.Kind == transcript.Assistant && r.calls[b.Step]:
		r.addWords(i, Said, r.t.Text(i))
	case b.Kind == transcript.Assistant, b.Origin == agent.OriginEarlierReply:
		r.addWords(i, Replied, r.t.Text(i))
	case b.Kind == transcript.ToolUse:
		r.addCall(i)
	case b.Kind == transcript.Injected:
		r.addInjected(i)
	}
}

// AddUser reads a block of the user's, with the text given in place of its own.
func (r *Reader) AddUser(i int, text string) {
	b, e := &r.t.Blocks[i], r.entry(i, User)
	e.Text, r.command = r.verbatim(agent.OwnWords(text)), Entry{}
	if objective := agent.Objective(text); objective != "" { // outside Codex's own log, nothing marks it as injected
		e.Kind, e.Text = Goal, r.verbatim(objective)
	}
	if e.Text == "" && len(r.t.Content(i).Media) > 0 {
		e.Pictures = []int{i}
	}
	if last := len(r.entries) - 1; r.message == b.Message && last >= 0 && r.entries[last].Kind == User {
		earlier := &r.entries[last]
		earlier.Text, earlier.Pictures = strings.TrimSpace(earlier.Text+"\n\n"+e.Text), append(earlier.Pictures, e.Pictures...)
	} else if e.Text != "" || e.Pictures != nil {
		r.add(e)
		r.message = b.Message
	}
}

// Carry takes in the entries of an earlier ledger or handoff.
func (r *Reader) Carry(entries []Entry) {
	for _, e := range entries {
		e.Subject, e.Text, e.Output = r.Mask(e.Subject), r.Mask(e.Text), r.Mask(e.Output)
		if e.Kind == Read || e.Kind.IsChange() {
			e.Subject = r.Place.relative(e.Subject)
		}
		r.add(e)
	}
}

func (r *Reader) addLedger(i int) {
	entries, _ := OfLedger(r.t.Text(i))
	for n := range entries {
		e := &entries[n]
		e.Step += r.StepsBefore
		if text := e.Output; text != "" { // its quotations compete with all others
			e.sources = []digest.Source{r.source(i, len(text)/bytesPerToken+1, func() string { return text })}
		}
		if e.Kind == Ran && e.Outcome != Failed && e.Outcome != Refused {
			r.Place.follow(agent.Invocations(e.Command()), e.Output)
		}
	}
	r.Carry(entries)
}

func (r *Reader) addWords(i int, kind Kind, text string) {
	e := r.entry(i, kind)
	e.Text = r.prose(text)
	if last := len(r.entries) - 1; last >= 0 && r.entries[last].Kind == kind && r.entries[last].Step == e.Step && kind != Summary {
		r.entries[last].Text = strings.TrimSpace(r.entries[last].Text + "\n" + e.Text)
	} else if e.Text != "" {
		r.add(e)
	}
}

func (r *Reader) addInjected(i int) {
	b, text, e := &r.t.Blocks[i], r.Text(i), r.entry(i, Received)
	e.Subject = cmp.Or(b.Origin, agent.TextOrigin(text), agent.OriginClient)
	switch notice, objective := agent.ReadNotice(text), agent.Objective(text); {
	case objective != "":
		r.add(Entry{Step: e.Step, Kind: Goal, Times: 1, Text: r.verbatim(objective)})
	case e.Subject == agent.OriginCommand && agent.SlashCommand(text) != "":
		r.command = Entry{Step: e.Step, Kind: User, Times: 1, Text: r.verbatim(agent.SlashCommand(text))}
	case e.Subject == agent.OriginNotification && notice != agent.Notice{}:
		r.addNotice(i, notice)
	case agent.RoleOf(e.Subject) == agent.OneOff || agent.RoleOf(e.Subject) == agent.Skill:
		if e.Subject == agent.OriginCommandOutput {
			r.command = Entry{}
		}
		e.sources = []digest.Source{r.source(i, b.Tokens, func() string { return r.Text(i) })}
		r.add(e)
	}
}

// addNotice tells that work in the background has ended.
func (r *Reader) addNotice(i int, notice agent.Notice) {
	e := r.entry(i, Received)
	e.Subject = agent.OriginNotification
	if started := r.running[notice.ID]; started.Kind == Ran {
		e.Kind, e.Subject, e.Purpose, e.Outcome = Ran, started.Subject, started.Purpose, Unknown
		if notice.Completed && !hidesStatus(agent.Invocations(started.Command())) {
			e.Outcome = OK
		}
	}
	if e.ID, e.Output = r.line(notice.ID, longestName), r.line(notice.Summary, longestLine); notice.Failed {
		e.Outcome = Failed
	}
	if notice.Report == "" || e.Outcome != "" {
		r.add(e)
	}
	if notice.Report != "" {
		r.addReport(i, e.ID, notice.Report)
	}
}

func (r *Reader) addReport(i int, id, report string) {
	e := r.entry(i, Reported)
	e.ID, e.Text = id, r.prose(report)
	e.sources = []digest.Source{r.source(i, len(report)/bytesPerToken, func() string { return e.Text })}
	e.sources[0].Report = true
	r.add(e)
}

func (r *Reader) add(e Entry) {
	if e.Outcome == Running {
		r.running[e.ID] = e
	} else if e.Kind != Todo {
		delete(r.running, e.ID)
	}
	r.entries = append(r.entries, e)
	if old := len(r.entries) - mostDetailed; old >= 0 && !r.entries[old].Kind.isWords() {
		r.entries[old].Text, r.entries[old].Output, r.entries[old].sources = "", "", nil
	}
}

// IsEmpty reports whether nobody has said or done anything so far.
func (r *Reader) IsEmpty() bool {
	return !slices.ContainsFunc(r.entries, func(e Entry) bool { return e.Kind != Received })
}

// Take returns the entries since it was last called, each repeat by itself. Merge tells them once.
func (r *Reader) Take() (entries []Entry) {
	entries, r.entries = r.entries, nil
	answered := false
	for i := range slices.Backward(entries) {
		e := &entries[i]
		answered = answered || e.Kind == Replied
		e.Answered = e.Kind.IsUsers() && (e.Answered || answered)
		if e.Text == "" && e.Pictures != nil {
			e.Text = "[a picture]"
		}
	}
	return entries
}

func (r *Reader) entry(block int, kind Kind) Entry {
	return Entry{Step: r.Number(r.t.Blocks[block].Step), Kind: kind, Times: 1}
}

// bytesPerToken sizes a source that is only part of its block.
const bytesPerToken = 3

func (r *Reader) source(block, tokens int, text func() string) digest.Source {
	return digest.Source{Text: func() string { return r.Mask(text()) }, Step: r.t.Blocks[block].Step, Tokens: tokens}
}

// verbatim returns a text masked and without colour codes, in memory of its own.
func (r *Reader) verbatim(text string) string {
	return strings.Clone(r.Mask(terminal.Plain(texts.Shorten(strings.TrimSpace(text), mostWords))))
}

// prose is verbatim without blank lines, and with paths from the working folder.
func (r *Reader) prose(text string) string {
	text = r.Place.relative(r.verbatim(text))
	if strings.Contains(text, "](") {
		text = fileLink().ReplaceAllStringFunc(text, func(link string) string {
			label, target, _ := strings.Cut(link[1:len(link)-1], "](")
			if name, _, _ := strings.Cut(strings.Trim(label, "`"), ":"); strings.Contains(target, name) && !strings.Contains(target, "://") {
				return target
			}
			return link
		})
	}
	return WithoutBlankLines(text)
}

// fileLink matches a link in Markdown. Codex writes each path twice so, as the label and as the target.
var fileLink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[[^\]\s]+\.[^\]\s]+\]\([^)\s]+\)`) })

// WithoutBlankLines returns a text as entries hold all but the user's.
func WithoutBlankLines(text string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// line returns a text masked, on one line of about n bytes.
func (r *Reader) line(text string, n int) string {
	const lookAhead = 4 << 10 // so that no secret is cut in two before it is found
	return texts.Clip(r.Mask(texts.Head(text, n+lookAhead)), n)
}
