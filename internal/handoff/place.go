package handoff

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// Place is where the work happens. What the session does not show is empty.
type Place struct {
	Folder string `json:"folder,omitempty"`
	Branch string `json:"branch,omitempty"`
	// LastBranch is the branch that the agent last made, where the client has recorded another since.
	LastBranch  string `json:"last_branch,omitempty"`
	Worktree    string `json:"worktree,omitempty"`
	PullRequest string `json:"pull_request,omitempty"` // the latest that is open: its address, or #number
	// PullBranch is the PullRequest's branch.
	PullBranch string `json:"pull_request_branch,omitempty"`

	named bool   // a call named the Folder as its own
	ended bool   // a pull request was merged or closed
	made  string // the last branch that the agent made
}

// readCommand learns from a command and its output.
func (p *Place) readCommand(command agent.ShellCommand, runs []agent.Invocation, output string, failed bool) {
	if command.Folder != "" && (!p.named || agent.MainInvocation(runs).Purpose != agent.Look) {
		p.Folder, p.named = oneLine(command.Folder, longestResult), true
	}
	for _, run := range runs {
		switch program := run.Words[0]; {
		case program == "git" && !p.inScratchRepository(run):
			if !failed {
				p.followGit(run)
			}
			if branch := branchIn(run, output, len(runs) == 1); branch != "" && !texts.IsHash(branch) {
				p.Branch = oneLine(branch, longestSubject)
			}
		case (program == "gh" || program == "glab") && !failed:
			p.followPullRequest(run, output)
		}
	}
}

// inScratchRepository reports whether a command went to a scratch repository.
func (p *Place) inScratchRepository(run agent.Invocation) bool {
	scratch := func(text string) bool { return strings.Contains(text, "/tmp") || strings.Contains(text, "$") }
	return !scratch(p.Folder) && (scratch(run.Setup) || strings.HasPrefix(run.Text, "git -C") && scratch(strings.Fields(run.Text + " .")[2]))
}

func (p *Place) followGit(run agent.Invocation) {
	operands, branch := operandsOf(run.Words), ""
	switch run.Program {
	case "git checkout", "git switch":
		branch = flagValue(run.Words, "-b -B -c -C --create")
		p.made = cmp.Or(branch, p.made)
		if branch == "" && len(operands) == 3 && !slices.Contains(run.Words, "--") && !slices.Contains(run.Words, "--detach") && isBranchName(operands[2]) {
			branch = operands[2]
		}
	case "git branch":
		if flagValue(run.Words, "-m -M") != "" && (len(operands) == 3 || len(operands) == 4 && operands[2] == p.Branch) {
			branch = operands[len(operands)-1]
		}
	case "git worktree":
		if len(operands) > 3 && operands[2] == "add" {
			branch = flagValue(run.Words, "-b -B")
			if folders := slices.DeleteFunc(operands[3:], func(word string) bool { return word == branch }); len(folders) > 0 {
				p.Worktree = oneLine(folders[0], longestResult)
			}
		} else if len(operands) > 3 && operands[2] == "remove" && path.Base(operands[3]) == path.Base(p.Worktree) {
			p.Worktree = ""
		}
	}
	if branch != "" && !strings.Contains(branch, "$") {
		p.Branch = oneLine(branch, longestSubject)
	}
}

// isBranchName tells a branch from the file or commit that git checkout also takes.
func isBranchName(word string) bool {
	extension := path.Ext(word)
	return !texts.IsHash(word) && !strings.ContainsAny(word, "~^") && !strings.HasSuffix(word, "/") && !strings.HasPrefix(word, "origin/") &&
		!strings.HasSuffix(word, "HEAD") && (extension == "" || len(extension) > 1 && texts.IsDigit(extension[1]))
}

// branchIn returns the last branch that git's output names as the current one. Alone says that the output is all this command's.
func branchIn(run agent.Invocation, output string, alone bool) (branch string) {
	if slices.Contains(run.Words, "--show-current") || slices.Contains(run.Words, "--abbrev-ref") && run.Words[len(run.Words)-1] == "HEAD" {
		if alone && !strings.ContainsAny(output, " \n") && output != "HEAD" {
			return output
		}
		return ""
	}
	for line := range strings.Lines(texts.Head(output, mostScanned)) {
		words := strings.Fields(texts.Head(line, longestResult))
		switch {
		case len(words) < 2:
		case strings.HasPrefix(line, "Switched to ") || strings.HasPrefix(line, "Already on "):
			branch = strings.Trim(words[len(words)-1], "'")
		case run.Program == "git status" && strings.HasPrefix(line, "On branch "):
			branch = words[len(words)-1]
		case run.Program == "git status" && words[0] == "##" && (strings.Contains(words[1], "...") || len(words) == 2 && strings.HasPrefix(output, line)):
			branch, _, _ = strings.Cut(words[1], "...")
		case run.Program == "git branch" && words[0] == "*" && words[1][0] != '(':
			branch = words[1]
		case run.Program == "git commit" && words[0][0] == '[' && strings.HasSuffix(words[1], "]") && texts.IsHash(strings.TrimSuffix(words[1], "]")):
			branch = words[0][1:]
		case len(words) > 3 && words[1] == "(HEAD" && words[2] == "->":
			branch = strings.TrimRight(words[3], ",)")
		}
	}
	return branch
}

func (p *Place) followPullRequest(run agent.Invocation, output string) {
	operands := operandsOf(run.Words)
	if len(operands) < 3 || operands[1] != "pr" && operands[1] != "mr" {
		return
	}
	number := ""
	if len(operands) > 3 && strings.Trim(path.Base(operands[3]), "#0123456789") == "" {
		number = strings.TrimPrefix(path.Base(operands[3]), "#")
	}
	isKnown := number == "" || number == strings.TrimPrefix(path.Base(p.PullRequest), "#")
	switch action := operands[2]; {
	case action == "create":
		if address := pullRequestIn(output); address != "" {
			p.PullRequest, p.PullBranch = address, cmp.Or(oneLine(flagValue(run.Words, "--head -H"), longestSubject), p.Branch)
		}
	case action == "close" || action == "merge" && !slices.Contains(run.Words, "--auto"),
		action == "view" && (strings.Contains(output, "MERGED") || strings.Contains(output, `"CLOSED"`) || strings.Contains(output, "\tCLOSED")):
		if isKnown {
			p.PullRequest, p.PullBranch, p.ended = "", "", true
		}
	case !isKnown && (action == "checkout" || p.PullRequest == ""):
		p.PullRequest, p.PullBranch = "#"+number, ""
	}
}

// pullRequestIn returns the last address of a pull request in a text, or "".
func pullRequestIn(text string) (address string) {
	for word := range strings.FieldsFuncSeq(texts.Shorten(text, mostScanned), func(r rune) bool { return r <= ' ' || strings.ContainsRune("()<>*`\",", r) }) {
		folder, number := path.Split(strings.TrimRight(word, "."))
		if (strings.HasSuffix(folder, "/pull/") || strings.HasSuffix(folder, "/merge_requests/")) && number != "" && texts.IsDigit(number[0]) {
			address = oneLine(folder+number, longestResult)
		}
	}
	return address
}

// readReply takes the pull request that the agent says it opened, since a tool or a subagent may have done that out of sight.
func (p *Place) readReply(text string) {
	if !agent.LinksPullRequest(text) {
		return
	}
	for line := range texts.Lines(texts.Head(text, mostScanned)) {
		address, phrase := pullRequestIn(line), texts.PhraseOf(line)
		if address == "" || address == p.PullRequest || phrase.Contains(texts.Cues{"merged", "closed"}) {
			continue
		}
		if p.PullRequest == "#"+path.Base(address) || !p.ended && p.PullRequest == "" && phrase.Contains(texts.Cues{"created", "opened"}) {
			p.PullRequest = address
		}
	}
}

// readRequest closes the pull request when the user says that it has been merged.
func (p *Place) readRequest(words string) {
	if p.PullRequest == "" {
		return
	}
	merged := texts.Cues{"i merged", "i've merged", "i have merged", "just merged", "is merged", "was merged", "got merged", "been merged"}
	for sentence := range texts.AllSentences(texts.Head(words, longestAsked)) {
		phrase := texts.PhraseOf(sentence)
		isThisOne := phrase.Contains(texts.Cues{path.Base(strings.TrimPrefix(p.PullRequest, "#"))}) ||
			phrase.Contains(texts.Cues{"pr", "pull request"}) && !texts.HasDigit(sentence)
		isCondition := phrase.Contains(texts.Cues{"if", "when", "once", "after", "until", "before"})
		if isThisOne && phrase.Contains(merged) && !isCondition && !strings.HasSuffix(sentence, "?") {
			p.PullRequest, p.PullBranch, p.ended = "", "", true
			return
		}
	}
}

// readLog adds what the client wrote in its log. Claude Code records the folder and the branch with every message, so
// it sees what the user does outside the session. Codex records the branch once, so there the agent's own commands know better.
func (p *Place) readLog(t *transcript.Transcript) {
	if t.Folder != "" && !p.named {
		p.Folder = oneLine(t.Folder, longestResult)
	}
	branch := oneLine(t.Branch, longestSubject)
	if branch == "" || branch == "HEAD" || branch == p.Branch {
		return
	}
	if p.Branch == "" || t.Format == agent.ClaudeCodeFormat {
		if p.LastBranch = ""; p.Branch == p.made {
			p.LastBranch = p.Branch
		}
		p.Branch = branch
	}
}
