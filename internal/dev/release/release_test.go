package main

import (
	"strings"
	"testing"

	"github.com/winnow/winnow/cmd"
)

func requireAll(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("missing %q", want)
		}
	}
}

func TestManPages(t *testing.T) {
	pages := manPages(cmd.Root(), edition{version: "1.2.3", date: "2026-12-01"})
	requireAll(t, pages["winnow"], `.TH WINNOW 1 "2026-12-01" "winnow 1.2.3"`, `.BR winnow\-compact (1)`, `\-\-version`)
	requireAll(t, pages["winnow-compact"], `\fB\-\-keep\fR \fISTEPS\fR`, "(default 3)", `\fB\-o\fR, `, `\-\-config`, ".nf\nwinnow compact")
}

func TestTextIsNotTakenForRoff(t *testing.T) {
	var page roff
	page.add(".PP", ".winnow.yaml\n'a\\b'")
	if want := ".PP\n\\&.winnow.yaml\n\\(aqa\\eb\\(aq\n"; page.String() != want {
		t.Errorf("got %q, want %q", page.String(), want)
	}
}

func TestModuleWithoutLicenceIsRefused(t *testing.T) {
	root := t.TempDir()
	if _, err := (module{root, map[string]bool{root: true}}).licences(); err == nil {
		t.Error("no error")
	}
}
