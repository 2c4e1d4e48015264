package agent_test

import (
	"slices"
	"testing"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
)

func TestFiles(t *testing.T) {
	read := func(path string, first, last int, alone bool) agent.Access {
		return agent.Access{Path: path, Action: agent.Read, First: first, Last: last, Alone: alone}
	}
	for _, c := range []struct {
		tool, arguments string
		want            []agent.Access
	}{
		{"Read", `{"file_path":"/a.go"}`, []agent.Access{read("/a.go", 1, agent.ToEnd, true)}},
		{"mcp__fs__read_file", `{"path":"a.go","offset":10,"limit":5}`, []agent.Access{read("a.go", 10, 14, true)}},
		{"str_replace_editor", `{"command":"view","path":"a.py","view_range":[3,-1]}`, []agent.Access{read("a.py", 3, agent.ToEnd, true)}},
		{"Write", `{"file_path":"a.go","content":"x"}`, []agent.Access{{Path: "a.go", Action: agent.Write, Alone: true}}},
		{"exec_command", `{"cmd":"sed -n '5,9p' a.go 2>/dev/null","workdir":"/p"}`, []agent.Access{read("/p/a.go", 5, 9, true)}},
		{"shell", `{"command":["bash","-lc","cat a.go | head"]}`, []agent.Access{read("a.go", 1, agent.ToEnd, false)}},
		{
			"Bash", `{"command":"cd src && cat > a.sh <<'END'\ncat b > c\nEND\nsed -i s/x/y/ d.go"}`,
			[]agent.Access{{Path: "src/a.sh", Action: agent.Write}, {Path: "src/d.go", Action: agent.Edit}},
		},
		{
			"apply_patch", `"*** Begin Patch\n*** Update File: a.go\n+x\n*** Delete File: b.go\n*** End Patch"`,
			[]agent.Access{{Path: "a.go", Action: agent.Edit}, {Path: "b.go", Action: agent.Delete}},
		},
		{"Bash", `{"command":"go test ./... > /dev/null; cat $FILE; cd a; cd ''; cat ''"}`, nil},
		{
			"Bash", `{"command":"git mv a b && rm -f c"}`,
			[]agent.Access{{Path: "b", Action: agent.Move, From: "a"}, {Path: "c", Action: agent.Delete}},
		},
		{"Bash", `{"command":"mv src/a ."}`, []agent.Access{{Path: "a", Action: agent.Move, From: "src/a"}}},
		{"get_order", `{"path":"a"}`, nil},
	} {
		arguments, err := jsonspan.ParseString(c.arguments)
		if got := agent.Files(c.tool, arguments); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s %s: got %+v, %v", c.tool, c.arguments, got, err)
		}
	}
}
