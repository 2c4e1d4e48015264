package agent

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// mostLaterReads is how many later reads of one file a read is compared with, to keep the work linear.
const mostLaterReads = 64

// LiveResults lists the results that the next request would hold.
func LiveResults(t *transcript.Transcript) (results []int) {
	for i, block := range t.LiveBlocks() {
		if block.Kind == transcript.ToolResult {
			results = append(results, i)
		}
	}
	return results
}

// Duplicates maps each result to the newest one with the same content, if that is another.
func Duplicates(t *transcript.Transcript, results []int) map[int]int {
	newest, duplicates := map[uint64]int{}, map[int]int{}
	for _, i := range slices.Backward(results) {
		block := &t.Blocks[i]
		if later, seen := newest[block.Hash]; seen {
			duplicates[i] = later
		} else if !block.Marked && block.Bytes > 0 {
			newest[block.Hash] = i
		}
	}
	return duplicates
}

// Superseded maps each read of a file to the result of a later call that read
// all of those lines again or wrote the whole file. An edit supersedes nothing:
// the rest of the file is still known only from the read.
func Superseded(t *transcript.Transcript, results []int) map[int]int {
	type view struct {
		result, first, last int
		written             bool
	}
	later, superseded, moves := map[fileIdentity][]view{}, map[int]int{}, 0
	relative := false // whether a later call names a relative path, before which no move matters
	for _, i := range slices.Backward(results) {
		block, arguments := &t.Blocks[i], t.Arguments(i)
		if relative && movesShell(arguments) {
			moves++
		}
		if block.IsError || !mayShowOrWrite(ownCommand(arguments)) {
			continue
		}
		for _, file := range Files(block.Tool, arguments) {
			if file.Action != Read && file.Action != Write {
				continue
			}
			identity := fileIdentity{path: file.Path, place: fileLocation(block.Tool, arguments)}
			if isRelative(file.Path) {
				identity.moves, relative = moves, true
			}
			views := later[identity]
			if file.Action == Write {
				later[identity] = []view{{i, 1, ToEnd, true}}
			}
			if file.Action != Read || !file.Alone || file.First == 0 {
				continue
			}
			// A client may answer a second read with a short note that the file is unchanged, or cut it short.
			covering := slices.IndexFunc(views, func(v view) bool {
				return v.first <= file.First && file.Last <= v.last && (v.written || t.Blocks[v.result].Bytes >= block.Bytes/2)
			})
			if covering >= 0 {
				superseded[i] = views[covering].result
			} else if len(views) < mostLaterReads && !block.Marked {
				later[identity] = append(views, view{i, file.First, file.Last, false})
			}
		}
	}
	return superseded
}

// fileIdentity is equal for two calls only if they mean the same file.
type fileIdentity struct {
	path, place string
	moves       int // for a relative path, how often the shell changed its folder afterwards
}

func isRelative(path string) bool {
	return !texts.HasAnyPrefix(path, "/", "~", `\`) && strings.IndexByte(path, ':') != 1
}

// mayShowOrWrite spares most commands a parse: only these programs read known lines of a file or write all of it.
func mayShowOrWrite(command string) bool {
	return command == "" || IsPatch(command) || texts.ContainsAny(command, "cat", "nl ", "sed ") ||
		texts.ContainsAny(command, "echo", "printf") && strings.Count(command, ">") > strings.Count(command, "2>")
}

// movesShell reports whether a call may leave the shell in another folder for the calls after it.
func movesShell(arguments jsonspan.Value) bool {
	command := ownCommand(arguments)
	return texts.ContainsAny(command, "cd", "pushd", "popd") && folderOf(arguments) == "" &&
		slices.ContainsFunc(Invocations(command), func(run Invocation) bool { return texts.WordList("cd pushd popd").Has(run.Program) })
}

// fileLocation returns all that a call says of where its file is, besides the path: the server, and a repository, revision or host.
// An argument that is not known to be harmless counts, because a wrong match loses a result.
func fileLocation(tool string, arguments jsonspan.Value) string {
	var parts []string
	if i := strings.LastIndex(tool, "__"); i >= 0 {
		parts = append(parts, tool[:i])
	} else if strings.HasPrefix(plainName(tool), "getfile") { // a service's file, not the disk's
		parts = append(parts, tool)
	}
	for key, value := range arguments.Members() {
		switch name := string(key); name {
		case "command", "cmd", "offset", "limit", "start_line", "end_line", "view_range", "content", "contents", "file_text", "text", "input", "patch",
			"description", "explanation", "justification", "thought", "security_risk", "task_progress", "line_count", "requires_approval",
			"timeout", "timeout_ms", "yield_time_ms", "max_output_tokens", "login", "shell", "tty", "sandbox_permissions", "prefix_rule":
		default:
			inPath := slices.Contains(pathKeys[:], name) || (name == "workdir" || name == "cwd") && ownCommand(arguments) != ""
			if !inPath && !value.IsNull() {
				parts = append(parts, name+"="+string(value.Raw()))
			}
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, "\n")
}
