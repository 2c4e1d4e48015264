package calls_test

import (
	"slices"
	"testing"

	"github.com/winnow/winnow/internal/calls"
	"github.com/winnow/winnow/internal/jsonspan"
)

func TestFiles(t *testing.T) {
	read := func(path string, first, last int, alone bool) calls.Access {
		return calls.Access{Path: path, Action: calls.Read, First: first, Last: last, Alone: alone}
	}
	for _, c := range []struct {
		tool, arguments string
		want            []calls.Access
	}{
		{"Read", `{"file_path":"/a.go"}`, []calls.Access{read("/a.go", 1, calls.ToEnd, true)}},
		{"mcp__fs__read_file", `{"path":"a.go","offset":10,"limit":5}`, []calls.Access{read("a.go", 10, 14, true)}},
		{"str_replace_editor", `{"command":"view","path":"a.py","view_range":[3,-1]}`, []calls.Access{read("a.py", 3, calls.ToEnd, true)}},
		{"Write", `{"file_path":"a.go","content":"x"}`, []calls.Access{{Path: "a.go", Action: calls.Write, Alone: true}}},
		{"exec_command", `{"cmd":"sed -n '5,9p' a.go 2>/dev/null","workdir":"/p"}`, []calls.Access{read("/p/a.go", 5, 9, true)}},
		{"shell", `{"command":["bash","-lc","cat a.go | head"]}`, []calls.Access{read("a.go", 1, calls.ToEnd, false)}},
		{"Bash", `{"command":"cd src && cat > a.sh <<'END'\ncat b > c\nEND\nsed -i s/x/y/ d.go"}`, []calls.Access{{Path: "src/a.sh", Action: calls.Write}, {Path: "src/d.go", Action: calls.Edit}}},
		{"apply_patch", `"*** Begin Patch\n*** Update File: a.go\n+x\n*** Delete File: b.go\n*** End Patch"`, []calls.Access{{Path: "a.go", Action: calls.Edit}, {Path: "b.go", Action: calls.Delete}}},
		{"Bash", `{"command":"go test ./... > /dev/null; cat $FILE; cd a; cd ''; cat ''"}`, nil},
		{"Bash", `{"command":"git mv a b && rm -f c"}`, []calls.Access{{Path: "a", Action: calls.Delete}, {Path: "b", Action: calls.Edit}, {Path: "c", Action: calls.Delete}}},
		{"Bash", `{"command":"mv src/a ."}`, []calls.Access{{Path: "src/a", Action: calls.Delete}, {Path: "a", Action: calls.Edit}}},
		{"get_order", `{"path":"a"}`, nil},
	} {
		arguments, err := jsonspan.ParseString(c.arguments)
		if got := calls.Files(c.tool, arguments); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s %s: got %+v, %v", c.tool, c.arguments, got, err)
		}
	}
}
