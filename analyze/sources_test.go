package analyze_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/dev/seeded"
)

func pastedLog(lines int) string {
	return strings.Repeat("2026-03-01T10:00:00Z INFO worker=3 served /cart in 41ms\n", lines)
}

func sourceOf(sources []analyze.Source, kind, name string) analyze.Source {
	if i := slices.IndexFunc(sources, func(s analyze.Source) bool { return s.Kind == kind && s.Name == name }); i >= 0 {
		return sources[i]
	}
	return analyze.Source{}
}

func tokensOf(sources []analyze.Source, kind string) (tokens int) {
	for _, source := range sources {
		if kind == "" || source.Kind == kind {
			tokens += source.Tokens
		}
	}
	return tokens
}

func drawLog(t *rapid.T) *clientLog {
	l, size := newClientLog(), 0
	for range rapid.IntRange(1, 12).Draw(t, "records") {
		n := rapid.IntRange(1, 3000).Draw(t, "size")
		switch rapid.IntRange(0, 5).Draw(t, "record") {
		case 0:
			l.user("Why is this slow?\n\n" + pastedLog(n/50))
		case 1:
			l.attach(object{"type": "deferred_tools_delta", "addedLines": []string{"Monitor", "mcp__crm__" + prose(0, n)}})
		case 2:
			size /= 4
			l.compacted()
		default:
			size += rapid.IntRange(1, 6000).Draw(t, "growth")
			l.step(0, size, prose(size, n))
		}
	}
	return l
}

func TestSourcesAndGrowthAddUp(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		p := profileOf(t, drawLog(t), rapid.SampledFrom([]string{"estimate", "chars4"}).Draw(t, "count"))
		for kind, tokens := range p.ByKind.All() {
			if got := tokensOf(p.BySource, kind); got != tokens {
				t.Fatalf("the sources of %s have %d tokens, want %d", kind, got, tokens)
			}
		}
		size := 0
		for _, r := range p.Requests {
			if size += sumOf(r.Added) - r.RemovedTokens; size != sumOf(*r.ByKind) {
				t.Fatalf("the growth up to request %d is %d, want %d", r.Step, size, sumOf(*r.ByKind))
			}
		}
		for _, jump := range p.Jumps {
			if jump.Step < p.Steps && (tokensOf(jump.Sources, "") != sumOf(p.Requests[jump.Step].Added) || jump.RemovedTokens != p.Requests[jump.Step].RemovedTokens) {
				t.Fatalf("the jump %+v differs from its request, %+v", jump, p.Requests[jump.Step])
			}
		}
	})
}

func TestEachSourceHasItsName(t *testing.T) {
	l := newClientLog().user("Why is this slow?\n\n" + pastedLog(40) + "\nDo not restart it.")
	l.attach(object{
		"type": "hook_success", "hookEvent": "SessionStart", "command": "notify --token ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8",
		"content": "Hi.",
	})
	l.attach(object{"type": "mcp_instructions_delta", "addedBlocks": []string{"## crm\nLook up first.", "## mail\nNever send twice."}})
	l.attach(object{"type": "queued_command", "commandMode": "task-notification", "prompt": "The build is done."})
	l.attach(object{"type": "queued_command", "commandMode": "prompt", "prompt": "And add a test."})
	l.user("<command-name>/release</command-name>")
	l.add(object{"type": "user", "isMeta": true, "message": object{"role": "user", "content": "Open the release branch."}})
	var names []string
	for _, source := range profileOf(t, l, "chars4").BySource {
		names = append(names, fmt.Sprintf("%s/%s/%d", source.Kind, source.Name, source.Count))
	}
	for _, want := range []string{
		"user/pasted text/1", "user/typed text/3", "injected/MCP instructions (crm)/1", "injected/MCP instructions (mail)/1",
		"injected/notification/1", "injected/skill: release/1", "injected/hook SessionStart (notify --token ",
	} {
		if all := strings.Join(names, "\n"); !strings.Contains(all, want) || strings.Contains(all, "a1B2c3D4") {
			t.Errorf("want %q and no credential among\n%s", want, all)
		}
	}
}

func TestWhatIsNotInTheLogIsSplitAtItsStep(t *testing.T) {
	l := newClientLog().step(0, 20_000, "ok").step(0, 20_050, "ok").step(0, 29_100, "ok").step(0, 29_150, "ok")
	p := profileOf(t, l, "estimate")
	fixed, rise := sourceOf(p.BySource, "unlogged", "fixed prompt"), sourceOf(p.BySource, "unlogged", "growth after step 2")
	if fixed.Tokens < 19_950 || fixed.Tokens > 20_000 || rise.Tokens < 8950 || rise.Tokens > 9050 || fixed.Advice == "" || rise.Advice == "" {
		t.Errorf("want 20k fixed and 9k after step 2, each with advice: %+v", p.BySource)
	}
	equal(t, "the step of the largest jump", p.Jumps[0].Step, 2)
	equal(t, "its largest source", p.Jumps[0].Sources[0].Kind, "unlogged")
}
