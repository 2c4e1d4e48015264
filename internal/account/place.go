package account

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
	// Root is the folder that the session started in. Entries give paths from there.
	Root        string `json:"-"`
	Folder      string `json:"folder,omitempty"`
	Branch      string `json:"branch,omitempty"`
	Worktree    string `json:"worktree,omitempty"`
	PullRequest string `json:"pull_request,omitempty"` // the address of the last that the agent opened, unless it merged or closed it
}

// relative takes the Root off the paths in a text.
func (p *Place) relative(text string) string {
	if strings.Count(p.Root, "/") < 2 { // a short one, such as /app, could be the middle of other paths
		return strings.TrimPrefix(text, strings.TrimSuffix(cmp.Or(p.Root, "."), "/")+"/")
	}
	if !strings.Contains(text, p.Root) {
		return text
	}
	var kept strings.Builder
	for i, piece := range strings.Split(strings.ReplaceAll(text, "file://"+p.Root+"/", ""), p.Root+"/") {
		last := texts.Tail(kept.String(), 1)
		if i > 0 && last != "" && (texts.IsAlnum(last[0]) || strings.ContainsAny(last, "_.-/:~")) { // it is part of another path
			kept.WriteString(p.Root + "/")
		}
		kept.WriteString(piece)
	}
	return kept.String()
}

// Absolute undoes what was done to the path of an entry.
func (p *Place) Absolute(name string) string {
	if !path.IsAbs(p.Root) || path.IsAbs(name) || strings.HasPrefix(name, "~") {
		return name
	}
	return path.Join(p.Root, name)
}

// shortCommand returns a script as it would be run from the Root. Folder is where the call ran it, or "".
func (p *Place) shortCommand(script, folder string) string {
	if folder != "" && folder != p.Root && folder != "." {
		return "cd " + folder + " && " + script
	}
	if script = strings.TrimPrefix(script, "cd "+p.Root+" && "); strings.Contains(script, "cd ") || strings.Count(p.Root, "/") < 2 {
		return script
	}
	if strings.HasPrefix(script, p.Root+"/") { // the program itself
		return "./" + p.relative(script)
	}
	return p.relative(strings.ReplaceAll(script, p.Root+"/ ", "./ "))
}

// follow learns from a script that did not fail, and from its output.
func (p *Place) follow(runs []agent.Invocation, output string) {
	for _, run := range runs {
		operands := run.Operands()
		elsewhere := strings.HasPrefix(run.Text, "git -C") || run.Folder != "" && run.Folder != p.Worktree && !strings.HasPrefix(run.Folder, cmp.Or(p.Root, "."))
		switch {
		case elsewhere:
		case run.Program == "git worktree" && len(operands) > 2 && operands[1] == "add":
			branch := run.Option("-b -B")
			if folders := slices.DeleteFunc(operands[2:], func(word string) bool { return word == branch }); len(folders) > 0 {
				p.Worktree, p.Branch = folders[0], cmp.Or(branch, p.Branch)
			}
		case run.Program == "git worktree" && len(operands) > 2 && operands[1] == "remove" && path.Base(operands[2]) == path.Base(p.Worktree):
			p.Worktree = ""
		case run.Program == "git checkout", run.Program == "git switch":
			p.Branch = cmp.Or(branchIn(output), run.Option("-b -B -c -C --create"), p.Branch)
		case run.Program == "git status", run.Program == "git commit":
			p.Branch = cmp.Or(branchIn(output), p.Branch)
		case run.Program == "gh pr create", run.Program == "glab mr create":
			for word := range strings.FieldsSeq(output) {
				if strings.HasPrefix(word, "http") && agent.LinksPullRequest(word) && !strings.Contains(word, "/new/") {
					p.PullRequest = word
				}
			}
		case run.Purpose == agent.Publish && len(operands) > 1 && (operands[1] == "merge" || operands[1] == "close") && run.Words[0] != "git":
			if !slices.Contains(run.Words, "--auto") && (len(operands) == 2 || path.Base(operands[2]) == path.Base(p.PullRequest)) {
				p.PullRequest = ""
			}
		}
	}
}

// branchIn returns the last branch that git's output names as the current one.
func branchIn(output string) (branch string) {
	for line := range strings.Lines(output) {
		words := strings.Fields(line)
		if _, _, isCommit := agent.CommitIn(line); isCommit && len(words) > 1 && strings.HasSuffix(words[1], "]") {
			branch = words[0][1:]
		} else if texts.HasAnyPrefix(line, "Switched to ", "Already on ", "On branch ") {
			branch = strings.Trim(words[len(words)-1], "'")
		}
	}
	return branch
}

// ReadLog adds what the client recorded. Claude Code logs the branch with every message, so it sees
// what the user does outside the session. Codex logs it once, so there the agent's commands know better.
func (p *Place) ReadLog(t *transcript.Transcript) {
	if t.Rules.LogsBranch || p.Folder == "" {
		p.Folder = cmp.Or(t.Folder, p.Folder)
	}
	if t.Branch != "" && t.Branch != "HEAD" && (t.Rules.LogsBranch || p.Branch == "") {
		p.Branch = t.Branch
	}
}
