package advice

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/display"
)

// Commands writes command lines for one conversation, quoted for a POSIX shell.
type Commands struct {
	Path   string   // of the input
	Source string   // the conversation's name: Path, and its place there if the file holds several
	Flags  []string // that the input must be read with
	// Session, such as "@4a37fa2d", stands for Path. Commands then write where the session's client finds it.
	Session  string
	ReadOnly bool
}

// ReadingFlags spells the options that a command must repeat to read an input in the same way.
func ReadingFlags(format, path, model string) (flags []string) {
	for _, flag := range [...][2]string{{"--input-format", format}, {"--path", path}, {"--model", model}} {
		if flag[1] != "" {
			flags = append(flags, flag[:]...)
		}
	}
	return flags
}

// Carry returns the command that carries a choice out, or "" if there is nothing to run. Next is the user's next request, if it is known.
func (c Commands) Carry(choice string, deep bool, next string) string {
	var flags []string
	switch {
	case c.ReadOnly && choice == Summary:
		return c.line("fresh", c.Source, "--format", "markdown")
	case choice == Continue:
		return ""
	case choice == Compact && deep:
		return c.Compact("--deep")
	case choice == Compact:
		return c.Compact()
	case choice == Empty:
		flags = append(flags, "--empty")
	}
	if next != "" {
		flags = append(flags, "--next", next)
	}
	return c.Fresh(flags...)
}

// Compact is a compaction with some flags. Like Fresh, it is "" for a history that winnow cannot rewrite.
func (c Commands) Compact(flags ...string) string { return c.write("compact", flags, "-w", ".small") }

// Fresh is a fresh start with some flags.
func (c Commands) Fresh(flags ...string) string {
	return c.write("fresh", flags, "--install", ".fresh")
}

// Read is a command that only reads the whole file.
func (c Commands) Read(name string, flags ...string) string { return c.line(name, c.Path, flags...) }

// write is a command whose output goes where the client finds it, for a session that was named, and
// otherwise to the current folder, under the input's name with a suffix.
func (c Commands) write(name string, flags []string, forClient, suffix string) string {
	switch {
	case c.ReadOnly:
		return ""
	case c.Session != "":
		return c.line(name, c.Path, append(flags, forClient)...)
	}
	base := filepath.Base(c.Path)
	stem, extension := "history", ".json"
	if at := strings.LastIndex(base, ".json"); at > 0 {
		stem, extension = strings.TrimLeft(base[:at], "-@"), base[at:]
	}
	return c.line(name, c.Source, append(flags, "-o", stem+suffix+extension)...)
}

func (c Commands) line(name, input string, flags ...string) string {
	switch {
	case c.Session != "":
		input = c.Session
	case c.Path == "" || c.Path == "-":
		input = cmp.Or(c.Path, "FILE")
	case input[0] == '-' || input[0] == '@': // it would be taken for a flag or a session's name
		input = "./" + input
	}
	return display.Line(display.ShellLine(slices.Concat([]string{"winnow", name, input}, c.Flags, flags)))
}
