package cmd_test

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/tidwall/gjson"

	"github.com/winnow/winnow/cmd"
)

var recordIn = flag.String("record-release", "", "write today's interface to interface.txt in this folder")

var releasedFolder = filepath.Join("..", "testdata", "released")

// TestReleasedInterface holds that every command, flag, JSON key and exported Go name of each release is still there.
func TestReleasedInterface(t *testing.T) {
	today := slices.Concat(commandsAndFlags(cmd.Root()), jsonKeys(t), exportedNames(t))
	slices.Sort(today)
	today = slices.Compact(today)
	if *recordIn != "" {
		if err := os.WriteFile(filepath.Join(*recordIn, "interface.txt"), []byte(strings.Join(today, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	lists, _ := filepath.Glob(filepath.Join(releasedFolder, "*", "interface.txt"))
	if len(lists) == 0 {
		t.Fatalf("no interface.txt under %s", releasedFolder)
	}
	for _, list := range lists {
		promised, err := os.ReadFile(list)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(promised)) {
			if _, found := slices.BinarySearch(today, strings.TrimSpace(line)); !found {
				t.Errorf("%s promises what is gone or has changed: %s", list, strings.TrimSpace(line))
			}
		}
	}
}

func commandsAndFlags(command *cobra.Command) []string {
	lines := []string{"command " + command.CommandPath()}
	add := func(f *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("flag %s --%s", command.CommandPath(), f.Name))
		if f.Shorthand != "" {
			lines = append(lines, fmt.Sprintf("flag %s -%s for --%s", command.CommandPath(), f.Shorthand, f.Name))
		}
	}
	command.LocalFlags().VisitAll(add)
	command.InheritedFlags().VisitAll(add)
	for _, child := range command.Commands() {
		lines = append(lines, commandsAndFlags(child)...)
	}
	return lines
}

// jsonKeys runs each command that writes JSON, and lists the paths of the keys in its output.
func jsonKeys(t *testing.T) (lines []string) {
	home := t.TempDir()
	for _, run := range []struct{ name, arguments string }{
		{"analyze", "inputs/claude-code.jsonl inputs/codex.jsonl inputs/shapes.json inputs/support.json"},
		{"check", "inputs/shapes.json inputs/codex.jsonl --max-tokens 1k --max-result-tokens 100 --warn-on all"},
		{"compare", "inputs/codex.jsonl"},
		{"advise", "inputs/claude-code.jsonl --next tests"},
		{"fresh", "inputs/support.json --pin tier=gold"},
		{"fresh", "inputs/codex.jsonl"},
		{"memory learn", "inputs/codex.jsonl --project shop --user dana"},
		{"memory add", "towpath"},
		{"memory search", "towpath"},
		{"memory list", ""},
		{"memory export", ""},
	} {
		command := exec.CommandContext(t.Context(), "winnow", strings.Fields(run.name+" "+run.arguments+" --format json")...)
		command.Dir = filepath.Join(releasedFolder, "v1")
		command.Env = []string{"HOME=" + home, "WINNOW_STORE=" + filepath.Join(home, "memory.db")}
		var stderr strings.Builder
		command.Stderr = &stderr
		output, err := command.Output() // a gate that fails still writes its report
		if !gjson.ValidBytes(output) {
			t.Fatalf("%s wrote no JSON: %v\n%s", command, err, &stderr)
		}
		lines = append(lines, keyPaths("json "+run.name+" ", gjson.ParseBytes(output))...)
	}
	return lines
}

func keyPaths(path string, value gjson.Result) (paths []string) {
	if value.Type != gjson.JSON {
		return nil
	}
	for key, member := range value.ForEach {
		inner := path + "[]"
		if value.IsObject() {
			inner = path + "." + key.Str
			paths = append(paths, inner)
		}
		paths = append(paths, keyPaths(inner, member)...)
	}
	return paths
}

// exportedNames lists what the public packages export, with types, from the compiler's export data.
func exportedNames(t *testing.T) (lines []string) {
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		file, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(file)))
	})
	for _, name := range []string{"analyze", "compact", "report"} {
		public, err := packages.Import("github.com/winnow/winnow/" + name)
		if err != nil {
			t.Fatal(err)
		}
		for _, member := range public.Scope().Names() {
			if object := public.Scope().Lookup(member); object.Exported() {
				lines = append(lines, describe("go "+name+"."+member, object)...)
			}
		}
	}
	return lines
}

// describe lists an object and, for a type, its exported fields, their JSON keys and its methods.
func describe(name string, object types.Object) []string {
	if _, isType := object.(*types.TypeName); !isType {
		return []string{name + " " + typeText(object.Type())}
	}
	lines := []string{name}
	if fields, ok := object.Type().Underlying().(*types.Struct); ok {
		for i := range fields.NumFields() {
			field := fields.Field(i)
			if !field.Exported() {
				continue
			}
			lines = append(lines, name+"."+field.Name()+" "+typeText(field.Type()))
			if key, _, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("json"), ","); key != "" && key != "-" {
				lines = append(lines, name+"."+field.Name()+" is "+key+" in JSON")
			}
		}
	}
	receiver := types.Type(types.NewPointer(object.Type()))
	if methods, ok := object.Type().Underlying().(*types.Interface); ok {
		receiver = methods
		lines = append(lines, fmt.Sprintf("%s has %d methods", name, methods.NumMethods())) // one more would break its implementations
	}
	for method := range types.NewMethodSet(receiver).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, name+"."+method.Obj().Name()+" "+typeText(method.Type()))
		}
	}
	return lines
}

// typeText spells a type without the names of parameters and packages, which may change.
func typeText(t types.Type) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, func(*types.Package) string { return "" })
	}
	list := func(tuple *types.Tuple) string {
		var parts []string
		for variable := range tuple.Variables() {
			parts = append(parts, typeText(variable.Type()))
		}
		return "(" + strings.Join(parts, ", ") + ")"
	}
	return "func" + list(signature.Params()) + " " + list(signature.Results())
}
