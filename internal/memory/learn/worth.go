package learn

import (
	"slices"

	"github.com/winnow/winnow/internal/texts"
)

// This file decides what would help next month. Most of a session would not: the repository records what was
// changed, and an agent can list files or read a test's result again. What is lost is why, and what went wrong.

var (
	problemWords = texts.Cues{
		"why", "error*", "fail*", "bug*", "debug*", "fix*", "broke*", "break*", "crash*", "hang*", "stuck", "slow*", "wrong*", "problem*", "issue*",
		"missing", "lost", "leak*", "time out", "times out", "timing out", "timeout*", "flaky", "twice", "down", "damaged", "conflict*", "blocked",
		"can't", "cannot", "unable", "doesn't", "does not", "isn't", "is not", "won't", "not working", "no longer",
		"fehler*", "warum", "erreur*", "错误", "失败", "报错", "超时", "问题", "为什么", "エラー", "ошибк*",
	}
	explanations = texts.Cues{
		"because", "cause*", "due to", "reason", "turns out", "that's why", "so that", "otherwise", "which means", "the problem", "the bug", "the issue",
		"instead", "rather than", "decided", "chose", "trade off*", "tradeoff*", "workaround", "requires", "must", "by default", "depends on",
		"didn't help", "did not help", "didn't work", "did not work", "weil", "ursache", "porque", "parce que", "因为", "原因", "потому",
	}
	repairs = texts.Cues{"fix*"}
	// setupErrors are in the errors that come from how a machine or a service is set up, which will be the same next month.
	setupErrors = texts.Cues{
		"permission*", "permitted", "denied", "unauthorized", "forbidden", "quota", "command not found", "not installed", "no module named",
		"cannot find", "unknown flag", "unknown option", "unsupported", "deprecated", "requires", "disable", "already in use",
	}
	// progress asks where the work stands, which is out of date by the next turn.
	progress = texts.Cues{
		"what's next", "whats next", "what is next", "what's left", "what is left", "what is missing", "what's missing", "where are we",
		"are you done", "is it done", "did you", "a summary", "status", "create a pr", "open a pr",
	}
)

func mentions(text string, cues texts.Cues) bool {
	return texts.PhraseOf(texts.Head(text, mostScanned)).Contains(cues)
}

// hasLastingResult reports whether what the agent concluded in a turn is worth a record.
func (e *extraction) hasLastingResult(t turn, asked, said string) bool {
	const (
		leastWords    = 15 // less only confirms an order
		longestNudge  = 20 // words; a longer request asks for more than a status
		leastAnalysis = 80 // words
	)
	aboutProblem, explained := mentions(asked, problemWords), mentions(said, explanations) || mentions(said, repairs)
	analysed := wordCount(t.Reply) >= leastAnalysis && mentions(t.Reply, explanations)
	switch {
	case e.delegated: // its parent has what mattered of the rest
		return aboutProblem && explained
	case t.Reply == "" && e.coding: // the user broke in, and a later turn has the end of it
		return mentions(said, explanations)
	case t.Reply == "" && !e.changesOtherSystem:
		return aboutProblem || explained
	case wordCount(t.Request) <= longestNudge && mentions(t.Request, progress) && !aboutProblem && len(t.Changed) == 0:
		return false
	case aboutProblem, explained && e.usesTools, analysed, e.changesOtherSystem && t.changesOtherSystem():
		return true
	}
	answers := e.usesTools && (texts.HasQuestion(texts.Head(t.Request, longestAsked)) || wordCount(t.Reply) >= leastAnalysis)
	return (answers || len(t.Changed) > 0) && wordCount(said) >= leastWords
}

// failedOnOwnEdits reports whether a command failed over the agent's unfinished edits, as tests and builds do all the time.
func (t turn) failedOnOwnEdits(failed action) bool {
	return len(t.Changed) > 0 && failed.program != "" && !mentions(failed.Output, setupErrors)
}

// changesOtherSystem reports whether the turn changed something in another system, such as a booking, of which no repository has a record.
func (t turn) changesOtherSystem() bool {
	return slices.ContainsFunc(t.Actions, func(a action) bool { return a.program == "" && a.worked() && isWork(a) })
}
