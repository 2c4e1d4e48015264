package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/cmd"
)

// edition is what the footer of a man page says.
type edition struct{ version, date string }

// manPages returns a page in roff for a command and each one under it, by name.
// Cobra's own generator loses the flags' headings and the names of their values.
func manPages(command *cobra.Command, e edition) map[string]string {
	command.InitDefaultHelpFlag()
	command.InitDefaultVersionFlag()
	pages := map[string]string{pageName(command): manPage(command, e)}
	for _, sub := range subcommands(command) {
		maps.Copy(pages, manPages(sub, e))
	}
	return pages
}

func subcommands(command *cobra.Command) []*cobra.Command {
	return slices.DeleteFunc(slices.Clone(command.Commands()), func(sub *cobra.Command) bool { return !sub.IsAvailableCommand() })
}

func pageName(command *cobra.Command) string {
	return strings.ReplaceAll(command.CommandPath(), " ", "-")
}

func manPage(command *cobra.Command, e edition) string {
	var page roff
	name, usage := pageName(command), command.UseLine()
	if command.HasAvailableSubCommands() {
		usage = command.CommandPath() + " COMMAND"
	}
	fmt.Fprintf(&page, ".TH %s 1 %q %q \"User Commands\"\n.nh\n.ad l\n", strings.ToUpper(name), e.date, "winnow "+e.version)
	page.add(".SH NAME", name+" - "+command.Short)
	page.add(".SH SYNOPSIS", usage)
	opening := ".SH DESCRIPTION"
	for paragraph := range strings.SplitSeq(cmp.Or(command.Long, command.Short), "\n\n") {
		page.add(opening, paragraph)
		opening = ".PP"
	}
	if command.HasAvailableSubCommands() {
		page.WriteString(".SH COMMANDS\n")
	}
	for _, sub := range subcommands(command) {
		page.add(".TP\n.BR "+escape(pageName(sub))+" (1)", sub.Short)
	}
	page.WriteString(".SH OPTIONS\n")
	for _, group := range cmd.FlagGroups(command) {
		page.add(".SS", group.Name())
		group.VisitAll(page.flag)
	}
	if command.HasExample() {
		page.add(".SH EXAMPLES\n.nf", strings.ReplaceAll("\n"+command.Example, "\n  ", "\n")[1:])
		page.WriteString(".fi\n")
	}
	if command.HasParent() {
		fmt.Fprintf(&page, ".SH SEE ALSO\n.BR %s (1)\n", escape(pageName(command.Parent())))
	}
	return page.String()
}

type roff struct{ strings.Builder }

// add writes requests as they are, and then text that cannot be taken for one.
func (r *roff) add(requests, text string) {
	r.WriteString(requests + "\n")
	for line := range strings.SplitSeq(text, "\n") {
		if strings.HasPrefix(line, ".") {
			r.WriteString(`\&`)
		}
		r.WriteString(escape(line) + "\n")
	}
}

func (r *roff) flag(flag *pflag.Flag) {
	if flag.Hidden {
		return
	}
	value, usage := pflag.UnquoteUsage(flag)
	tag := `\fB` + escape("--"+flag.Name) + `\fR`
	if flag.Shorthand != "" {
		tag = `\fB\-` + flag.Shorthand + `\fR, ` + tag
	}
	if value != "" {
		tag += ` \fI` + escape(value) + `\fR`
	}
	if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, flag.DefValue) {
		usage += " (default " + flag.DefValue + ")"
	}
	r.add(".TP\n"+tag, usage)
}

// escape keeps the characters that a typesetter would replace, so that examples can be pasted.
var escape = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`).Replace
