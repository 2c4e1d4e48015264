package sessions

import (
	"strings"
	"testing"
)

func TestClaudeFolderOfALongPath(t *testing.T) {
	t.Setenv("CLAUDE_CODE_PROJECT_DIR_NAME", "")
	project := "/home/🦊/" + strings.Repeat("deep/", 50) + "shop"
	name := claudeFolderName(project)
	if want := ("-home----" + strings.Repeat("deep-", 50))[:200] + "-i91iiw"; name != want {
		t.Errorf("got %s, want %s", name, want)
	}
	holds := claudeCode().projectFolder
	if !holds(name, project) || !holds(name[:126]+"-0123456789abcdef", project) || holds(name, "/home/🦊") {
		t.Error("a folder whose name was cut is not matched by its start")
	}
}
