package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestRootOf(t *testing.T) {
	disk := t.TempDir()
	for _, folder := range []string{"shop/.git/worktrees/fix", "shop/web/src", "fix/web"} {
		if err := os.MkdirAll(filepath.Join(disk, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	writeFile(t, filepath.Join(disk, "fix", ".git"), []byte("gitdir: "+filepath.Join(disk, "shop", ".git", "worktrees", "fix")+"\n"))
	for folder, want := range map[string]string{
		filepath.Join(disk, "shop", "web", "src"): "shop", filepath.Join(disk, "fix", "web"): "shop",
		"/home/dev/blog/": "blog", `C:\Users\dev\blog`: "blog", "/srv/blog/.claude/worktrees/12/core": "blog", "/srv/blog/.worktrees/2": "blog",
		"/home/dev": "", `C:\Users\dev`: "", "/": "", "": "",
	} {
		if got := RootOf(folder); got[strings.LastIndex(got, "/")+1:] != want {
			t.Errorf("%q is in %q, want %q", folder, got, want)
		}
	}
}

func TestCurrentProjectIsFoundInACrowd(t *testing.T) {
	store := newStore(t)
	records := []Record{{Text: "Warm the cache before the sale opens", Scope: Scope{Project: "shop"}}}
	for i := range 2 * searchLimit {
		records = append(records, Record{Text: fmt.Sprint("cache ", i), Scope: Scope{Project: "blog"}})
	}
	learn(t, store, records...)
	store.Prefer("shop")
	if got := search(t, store, "cache", Scope{}); got[0] != records[0].Text {
		t.Errorf("got %q first", got[0])
	}
}

func TestRecordsLearnedWithoutAProject(t *testing.T) {
	store := newStore(t)
	records := []Record{{Text: "The pool was full", Source: "a"}, {Text: "The lock was stale", Source: "a"}}
	learn(t, store, records...)
	if err := store.Remove(t.Context(), 2); err != nil {
		t.Fatal(err)
	}
	for i := range records {
		records[i].Root = "/home/dev/shop"
	}
	for range 2 {
		if counts := learn(t, store, records...); counts != (Counts{Identical: 1, Removed: 1}) {
			t.Errorf("got %+v", counts)
		}
	}
	if own, other := search(t, store, "pool", Scope{Project: "shop"}), search(t, store, "pool", Scope{Project: "blog"}); len(own) != 1 || len(other) != 0 {
		t.Errorf("its project finds %q, and another %q", own, other)
	}
}

func TestRepositoriesOfOneNameShareNothing(t *testing.T) {
	store := newStore(t)
	learn(t, store, Record{Text: "The pool was full", Root: "/srv/acme/api"}, Record{Text: "The pool was empty", Root: "/srv/zenith/api"})
	for folder, want := range map[string][]string{"/srv/acme/api": {"The pool was full"}, "/srv/zenith/api": {"The pool was empty"}, "/srv/third/api": nil} {
		project, err := store.ProjectAt(t.Context(), folder)
		if got := search(t, store, "pool", Scope{Project: project}); !slices.Equal(got, want) || err != nil {
			t.Errorf("%s is %q and finds %q, %v", folder, project, got, err)
		}
	}
}
