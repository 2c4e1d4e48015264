package handoff

import (
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/account"
	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
)

// This file reads version 1 of handoffs, in which each section had a syntax of its own:
//
//	- step 4 | user: "Fix it." | agent: "It is fixed."
//	- refund_order ×2, 1 failed: "A-4471" "A-4398"

// parseFirstVersion returns the entries of a section.
func (h *Handoff) parseFirstVersion(n int, bodies [sections]string) (entries []account.Entry) {
	add := func(e account.Entry) {
		if e.Times = max(e.Times, 1); e.Text+e.Subject+e.Tool != "" {
			entries = append(entries, e.Classified())
		}
	}
	root, asked := "", h.Through
	if _, err := fmt.Sscanf(bodies[replySection], "Your last words, at step %d:", &asked); err == nil && strings.HasPrefix(bodies[nextSection], answered) {
		asked--
	}
	switch body := bodies[n]; n {
	case summarySection:
		add(account.Entry{Step: h.Through, Kind: account.Summary, Text: blockquoted(body)})
	case replySection:
		e := account.Entry{Step: asked, Kind: account.Said, Text: blockquoted(body)}
		if strings.HasPrefix(bodies[nextSection], answered) {
			e.Step, e.Kind = asked+1, account.Replied
		}
		add(e)
	case goalSection, latestSection:
		if n == goalSection {
			asked = 0
		}
		for body != "" {
			words, rest, fenced := account.Unfence(body)
			if !fenced {
				words, rest, _ = strings.Cut(body, "\n")
				words, _, _ = texts.Unquote(strings.TrimPrefix(words, "Finished: "))
			}
			add(account.Entry{Step: asked, Kind: account.User, Text: words})
			body = rest
		}
	default:
		for line := range strings.SplitSeq(body, "\n") {
			if folder, found := strings.CutPrefix(line, "… stands for "); found {
				root = unquoted(folder)
			} else if item, found := strings.CutPrefix(line, "- "); found {
				for _, e := range firstVersionItem(n, item, root) {
					if n != wordsSection || !strings.Contains(bodies[goalSection]+bodies[latestSection], e.Text) {
						add(e)
					}
				}
			}
		}
	}
	return entries
}

// firstVersionItem reads an item of a list. Root is what an ellipsis stands for in its paths.
func firstVersionItem(section int, item, root string) (entries []account.Entry) {
	step, fields := labelledTexts(item)
	switch section {
	case wordsSection:
		return []account.Entry{{Kind: account.User, Text: unquoted(item)}}
	case changedSection, readSection:
		item, deleted := strings.CutSuffix(item, " (deleted)")
		e := account.Entry{Kind: account.Edited, Subject: unquoted(item)}
		if rest, under := strings.CutPrefix(e.Subject, "…"); under {
			e.Subject = root + rest
		}
		if deleted {
			e.Kind = account.Deleted
		} else if section == readSection {
			e.Kind = account.Read
		}
		return []account.Entry{e}
	case doneSection:
		e, failed := account.Entry{Kind: account.Called}, 0
		counts, subjects, _ := strings.Cut(item, ": ")
		if n, _ := fmt.Sscanf(counts, "%s ×%d, %d failed", &e.Tool, &e.Times, &failed); n == 3 {
			subjects += fmt.Sprintf(" (%d failed)", failed)
		}
		e.Subject = subjects
		return []account.Entry{e}
	case todoSection:
		e := account.Entry{Kind: account.Todo}
		e.Status, item, _ = strings.Cut(strings.TrimPrefix(item, "["), "] ")
		if numbered, found := strings.CutPrefix(item, "#"); found {
			e.ID, item, _ = strings.Cut(numbered, " ")
		}
		if e.Subject = unquoted(item); len(fields) > 0 {
			e.Text = fields[0].text
		}
		return []account.Entry{e}
	case storySection:
		for _, f := range fields {
			e := account.Entry{Step: step, Kind: account.Reported, Text: f.text}
			switch {
			case f.text == "(the original goal)":
				continue
			case f.label == "user":
				e.Step, e.Kind = max(0, step-1), account.User
			case f.label == "agent", f.label == "summary":
				e.Kind = map[string]account.Kind{"agent": account.Said, "summary": account.Summary}[f.label]
			case agent.AsksUser(f.label):
				e.Kind = account.Answer
			}
			entries = append(entries, e)
		}
	case commandsSection, errorsSection, abandonedSection, lastStepsSection:
		if len(fields) > 0 {
			entries = append(entries, firstVersionCall(section, step, fields))
		}
	}
	return entries
}

func firstVersionCall(section, step int, fields []labelled) account.Entry {
	e := account.Entry{Step: step, Kind: account.Called, Tool: fields[0].label, Subject: fields[0].text}
	if len(fields) > 1 && section != commandsSection {
		e.Output = fields[1].text
	}
	switch {
	case e.Tool == "you said" || e.Tool == "agent":
		return account.Entry{Step: step, Kind: account.Said, Text: e.Subject}
	case section == commandsSection, agent.IsShell(e.Tool): // "worked" was said of commands whose status a pipe hid, so it is not carried
		e.Kind, e.Tool = account.Ran, ""
	}
	if section == errorsSection || strings.HasPrefix(e.Output, "failed") {
		e.Outcome = account.Failed
	} else if strings.HasPrefix(e.Output, "declined by the user") {
		e.Outcome = account.Refused
	}
	return e
}

type labelled struct{ label, text string }

func labelledTexts(line string) (step int, fields []labelled) {
	_, _ = fmt.Sscanf(line, "step %d", &step) // 0 if it has none
	for {
		_, rest, found := strings.Cut(line, " | ")
		label, rest, _ := strings.Cut(rest, ": ")
		text, rest, ok := texts.Unquote(rest)
		if !found || !ok {
			return step, fields
		}
		fields, line = append(fields, labelled{label, text}), rest
	}
}

func blockquoted(body string) string {
	var lines []string
	for line := range strings.SplitSeq(body, "\n") {
		if quoted, found := strings.CutPrefix(line, "> "); found && quoted != "" {
			lines = append(lines, quoted)
		}
	}
	return strings.Join(lines, "\n")
}

// unquoted also takes a text that has no quotes.
func unquoted(text string) string {
	if value, _, ok := texts.Unquote(text); ok {
		return value
	}
	return text
}
