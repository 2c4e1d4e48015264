package agent

import "testing"

func TestProgramIsWhatPrinted(t *testing.T) {
	for script, want := range map[string]string{
		"cd api && go test ./... 2>&1 | tail -20":         "go test",
		"git status --short; npm run build":               "npm run build",
		"git checkout -q main; echo ---; git diff HEAD~1": "git diff",
		"git checkout main | tail -1":                     "git checkout",
		"pwd && rg --files":                               "rg",
		"timeout 60 python -m pytest -q":                  "pytest",
		"# nothing":                                       "",
	} {
		if got := Program(script); got != want {
			t.Errorf("Program(%q) = %q, want %q", script, got, want)
		}
	}
}
