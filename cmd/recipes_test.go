//go:build unix

package cmd_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// TestRecipes runs each loop of docs/recipes.md with a scripted model, and restores its history.
// A loop is skipped where what it needs is missing. See testdata/README.md.
func TestRecipes(t *testing.T) {
	winnow, err := exec.LookPath("winnow")
	if err != nil {
		t.Fatal(err)
	}
	packages := filepath.Join("..", "testdata", "packages")
	python := cmp.Or(os.Getenv("WINNOW_PYTHON"), "python3")
	modules := cmp.Or(os.Getenv("WINNOW_NODE_MODULES"), filepath.Join(packages, "node_modules"))
	hasPython := []string{python, "-c", "from itertools import pairwise"}
	for loop, needs := range map[string][]string{
		"python": hasPython, "shell": hasPython, "go": hasPython,
		"langchain": {python, "-c", "from langchain.agents import create_agent"},
		"vercel":    {"test", "-d", filepath.Join(modules, "ai")},
	} {
		t.Run(loop, func(t *testing.T) {
			if exec.CommandContext(t.Context(), needs[0], needs[1:]...).Run() != nil {
				t.Skipf("needs %q to succeed", needs)
			}
			t.Parallel()
			check := exec.CommandContext(t.Context(), python, "-B", filepath.Join(packages, "recipes", "check.py"), winnow, loop)
			if output, err := check.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}
