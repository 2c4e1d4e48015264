package plugin

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/clients/sessions"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/jsonspan"
)

//go:embed all:claude-code pi
var templates embed.FS

// What an agent is told of its tool.
const (
	recallDescription = "Search all that this session ever held, including the steps that were folded or compacted out of your context, and what subagents did. " +
		"Use it before you repeat earlier work or guess at an earlier detail. It returns the best passages, each under a name in brackets."
	recallSchema = `{"type": "object", "required": ["query"], "properties": {"query": {"type": "string", ` +
		`"description": "Plain words, a question or an exact string; or a name in brackets, such as [12.1], to read more of that text"}}}`
)

// Clients lists those that winnow can be installed in.
func Clients() []string { return []string{"claude-code", "codex", "pi"} }

// Setup is what it takes to install winnow in a client, or to take it out.
type Setup struct {
	Changes []Change // none if all is as it should be
	Next    string   // what the person does next

	root string // the folders below it that a removal leaves empty go too
}

// Change is what happens to one file.
type Change struct {
	Path     string
	Action   string // "create", "update" or "delete"
	Purpose  string
	contents []byte
}

// Plan works out a setup, and changes nothing. With a folder, all goes there, and winnow is looked for on the PATH when it is needed.
func Plan(client, folder string, remove bool) (s Setup, err error) {
	if !slices.Contains(Clients(), client) {
		return s, display.Unknown("client", client, Clients())
	}
	program, inClient := "winnow", folder == ""
	if s.root = folder; inClient {
		if s.root = sessions.Home(client); s.root == "" {
			return s, errors.New("there is no home folder; name a folder with --dir")
		}
		if program, err = ownPath(); err != nil {
			return s, err
		}
	}
	in := func(parts ...string) string {
		if inClient {
			return filepath.Join(s.root, filepath.Join(parts...))
		}
		return folder
	}
	fill := strings.NewReplacer(`winnow = "winnow"`, "winnow = "+jsonspan.Quote(program), `"winnow hook"`, jsonspan.Quote(hookCommand(program)),
		"RECALL_DESCRIPTION", jsonspan.Quote(recallDescription), "RECALL_SCHEMA", recallSchema)
	switch client {
	case "claude-code":
		hasHook := false
		if inClient && !remove {
			if hasHook, err = hasOwnHook(in("settings.json")); err != nil {
				return s, err
			}
		}
		s.Next = "in each new session, /compact and automatic compaction now fold, and the agent can recall"
		if !inClient {
			s.Next = "to use it, have winnow on the PATH and run: claude --plugin-dir " + display.ShellWord(files.Absolute(folder))
		}
		err = s.copy(client, in("skills", "winnow"), remove, func(text string) string { // the client loads a plugin from among its skills
			if hooks, _ := jsonspan.ParseString(text); hasHook && hooks.Get("hooks").Exists() { // it would say everything twice
				return `{"modules": ` + string(hooks.Get("modules").Raw()) + "}\n"
			}
			return fill.Replace(text)
		})
	case "pi":
		s.Next = "in each new session, or after /reload, /compact and automatic compaction now fold, and the agent can recall"
		if !inClient {
			s.Next = "to use it, have winnow on the PATH and run: pi --extension " + display.ShellWord(files.Absolute(filepath.Join(folder, "winnow.js")))
		}
		err = s.copy(client, in("extensions"), remove, fill.Replace)
	case "codex":
		s.Next = "Codex runs the hook once you have trusted it with /hooks"
		err = s.editHooks(filepath.Join(s.root, "hooks.json"), program, remove)
	}
	return s, err
}

// ownPath returns where this program is. Its place on the PATH is the better one, since that outlasts an upgrade.
func ownPath() (string, error) {
	own, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("finding winnow's own path: %w", err)
	}
	if onPath, err := exec.LookPath("winnow"); err == nil && files.Resolve(onPath) == files.Resolve(own) {
		return files.Absolute(onPath), nil
	}
	return own, nil
}

// hookCommand falls back on the PATH, in case winnow moves. Windows PowerShell cannot say that.
func hookCommand(program string) string {
	command := display.ShellWord(filepath.ToSlash(program)) + " hook"
	if program != "winnow" && runtime.GOOS != "windows" {
		command += " || winnow hook"
	}
	return command
}

// copy plans a client's embedded files into a folder, or out of it.
func (s *Setup) copy(client, folder string, remove bool, fill func(string) string) error {
	return fs.WalkDir(templates, client, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		path := filepath.Join(folder, filepath.FromSlash(strings.TrimPrefix(name, client)))
		before, err := readIfThere(path)
		if err != nil {
			return err
		}
		template, _ := templates.ReadFile(name) // it was just listed
		purpose, mark := "the manifest", `"name": "winnow"`
		if filepath.Ext(name) == ".js" {
			purpose, mark = "the compaction and the recall tool", "// Written by winnow install."
		} else if entry.Name() == "hooks.json" {
			purpose, mark = "the list of hooks", `["./winnow.js"]`
		}
		switch foreign := before != nil && !bytes.Contains(before, []byte(mark)); {
		case foreign && !remove:
			return fmt.Errorf("%s is not winnow's, so nothing was changed", path)
		case !remove:
			s.change(path, purpose, before, []byte(fill(string(template))))
		case !foreign:
			s.change(path, purpose, before, nil)
		}
		return nil
	})
}

// readIfThere returns nil for a file that is missing.
func readIfThere(path string) ([]byte, error) {
	contents, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return contents, err
}

// change notes a file's new contents, where nil is no file.
func (s *Setup) change(path, purpose string, before, after []byte) {
	action := "update"
	if before == nil {
		action = "create"
	} else if after == nil {
		action = "delete"
	}
	if !bytes.Equal(before, after) {
		s.Changes = append(s.Changes, Change{path, action, purpose, after})
	}
}

// Apply carries out one of the setup's changes.
func (s *Setup) Apply(c Change) error {
	if c.contents == nil {
		err := os.Remove(c.Path)
		for folder := filepath.Dir(c.Path); folder != filepath.Clean(s.root) && os.Remove(folder) == nil; {
			folder = filepath.Dir(folder)
		}
		return err
	}
	if err := os.MkdirAll(filepath.Dir(c.Path), 0o755); err != nil {
		return err
	}
	return files.Write(c.Path, files.WriteOptions{}, func(w io.Writer) error {
		_, err := w.Write(c.contents)
		return err
	})
}
