package archive

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// history is the calls, results and entries of the file that is being restored, by name.
type history struct {
	file    *format.File
	placed  []placedBlock // in order
	blocks  map[string]placedBlock
	entries map[string]*entry
	keys    map[string]string // those that have been worked out, since that reads the text
	hashes  map[uint64]bool   // of every block
}

// placedBlock is a call or a result.
type placedBlock struct {
	t     *transcript.Transcript
	block int
	name  string
}

func (b placedBlock) key() string { return b.name + textKey(b.t.Text(b.block)) }

func (r *restorer) historyOf(file *format.File) *history {
	h := &history{file: file, blocks: map[string]placedBlock{}, entries: map[string]*entry{}, keys: map[string]string{}, hashes: map[uint64]bool{}}
	seen := places{}
	for _, t := range file.Transcripts {
		if t.Source != file.Source { // a trace, whose blocks do not stand in the file as they are
			continue
		}
		for i := range t.Blocks {
			h.hashes[t.Blocks[i].Hash] = true
		}
		for block, at := range seen.of(t) {
			b := placedBlock{t, block, at.name()}
			h.placed, h.blocks[b.name] = append(h.placed, b), b
		}
	}
	if !r.onlyBlocks && len(r.patches) > 0 {
		for _, entries := range entriesOf(file) {
			for i := range entries {
				h.entries[entries[i].name] = &entries[i]
			}
		}
	}
	return h
}

// nameIn returns the name that a key opens with.
func nameIn(key string) string { return key[:min(len(key), nameDigits)] }

// has reports whether a block or an entry has a key.
func (h *history) has(key string) bool {
	name := nameIn(key)
	if _, known := h.keys[name]; !known {
		if b, found := h.blocks[name]; found {
			h.keys[name] = b.key()
		} else if e, found := h.entries[name]; found {
			h.keys[name] = e.key()
		}
	}
	return key != "" && h.keys[name] == key
}

// lacks reports whether this is the history that a gap is in.
func (h *history) lacks(g gap) bool {
	_, found := h.blocks[g.Beside]
	return found && !h.hashes[g.Removed]
}

// find returns the first of a change's entries, or nil unless all of them stand side by side.
func (h *history) find(c change) *entry {
	first := h.entries[nameIn(c.Keys[0])]
	for n, key := range c.Keys {
		if e := h.entries[nameIn(key)]; e == nil || e.list != first.list || e.index != first.index+n || !h.has(key) {
			return nil
		}
	}
	if c.Trail > c.Lead && first.index > 0 { // what was removed stood at the very start
		return nil
	}
	return first
}

// fit is the parts of a patch that are found in a history and have not been undone.
type fit struct {
	*patch
	blocks   []string // their keys
	changes  []change
	complete bool // nothing else of the patch is left
}

// fitOf loads a patch if it may be for the history. The fit is empty if it is not.
func (r *restorer) fitOf(p *patch, h *history) (f fit, err error) {
	f = fit{patch: p, complete: true}
	lacks := !r.onlyBlocks && h.lacks(p.Gap)
	if p.undone || !lacks && !slices.ContainsFunc(p.Anchors, h.has) {
		return f, nil
	}
	if err := p.load(r.store); err != nil {
		return f, err
	}
	for _, patched := range p.Blocks {
		switch b := h.blocks[nameIn(patched.Key)]; {
		case p.done[patched.Key]:
		case b.t != nil && h.has(patched.Key) && len(patched.Hunks) == len(b.t.Bodies(b.block)):
			f.blocks = append(f.blocks, patched.Key)
		default:
			f.complete = false
		}
	}
	for _, c := range p.Changes {
		switch {
		case p.done[c.id()]:
		case h.find(c) != nil && takesEntriesOf(h.find(c).t, p.Format):
			f.changes = append(f.changes, c)
		default:
			f.complete = false
		}
	}
	// An entry such as "Done." may stand in many histories, so alone it proves nothing.
	hasLedger := slices.ContainsFunc(f.changes, func(c change) bool { return c.Ledger })
	if !f.complete && !lacks && !hasLedger && len(f.blocks)+len(p.done) == 0 {
		f.changes = nil
	} else if lacks && !slices.Contains(r.partial, p) {
		r.partial = append(r.partial, p)
	}
	return f, nil
}

// takesEntriesOf reports whether a history has not been converted to another format. One without calls reads as several.
func takesEntriesOf(t *transcript.Transcript, format string) bool {
	return t.Format == format || !slices.ContainsFunc(t.Blocks, func(b transcript.Block) bool { return b.Kind == transcript.ToolUse })
}

// undoByContent undoes the latest edits of a history whose bytes no patch fits, because a program has saved it again.
// It goes by the patches or, once none is left, by the files that placeholders name.
func (r *restorer) undoByContent(file *format.File) (bool, error) {
	h := r.historyOf(file)
	var fits []fit
	for _, p := range r.patches {
		f, err := r.fitOf(p, h)
		if err != nil {
			return false, err
		}
		if len(f.blocks)+len(f.changes) > 0 {
			fits = append(fits, f)
		}
	}
	grafts, err := r.fromPatches(h, fits)
	if len(fits) == 0 {
		grafts = r.fromOriginals(h)
	}
	if err = cmp.Or(err, file.Source.Err()); err != nil || len(grafts) == 0 {
		return false, err
	}
	slices.SortStableFunc(grafts, func(a, b source.Graft) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End)) })
	return true, r.graft(grafts, grafts[len(grafts)-1].End)
}

// fromPatches undoes the latest round, and with it the rounds before that need no new reading of the history.
// Entries that come back change the names of others, so a round with changes goes alone.
func (r *restorer) fromPatches(h *history, fits []fit) (grafts []source.Graft, err error) {
	slices.SortStableFunc(fits, func(a, b fit) int { return slices.Compare(b.Steps, a.Steps) })
	first := max(0, slices.IndexFunc(fits, func(f fit) bool { return f.complete }))
	taken := map[string]bool{} // by name
	for n, f := range fits[first:] {
		if n > 0 && (!f.complete || len(f.changes)+len(fits[first].changes) > 0) {
			break
		}
		entries, err := r.undoChanges(h, f, fits, taken)
		if err != nil {
			return nil, err
		}
		blocks, err := r.undoBlocks(h, f, fits, taken)
		if err != nil {
			return nil, err
		}
		grafts = slices.Concat(grafts, entries, blocks)
	}
	return grafts, nil
}

// undoChanges puts back whole entries. It adds the calls and results that those replace to taken.
func (r *restorer) undoChanges(h *history, f fit, fits []fit, taken map[string]bool) (grafts []source.Graft, err error) {
	type edit struct {
		sample  *entry
		removed map[int]bool
		added   map[int][]string
	}
	edits := map[*transcript.Transcript]edit{}
	for _, c := range f.changes {
		rivals := patchesOf(fits, func(other fit) bool { return slices.Equal(other.Anchors, f.Anchors) && other.changeOf[c.id()] != nil })
		p, err := r.choose(rivals, func(p *patch) string { return p.contentOfChange(c.id()) })
		if err != nil {
			return nil, err
		}
		first := h.find(c)
		if edits[first.t].sample == nil {
			edits[first.t] = edit{first, map[int]bool{}, map[int][]string{}}
		}
		e, at := edits[first.t], first.index+c.Lead
		for i := at; i < first.index+len(c.Keys)-c.Trail; i++ {
			e.removed[i] = true
		}
		e.added[at] = append(e.added[at], p.entries(c.id(), first.list.Array.Len() == 0)...)
		r.markDone(c.id(), p, rivals)
		r.Blocks++
	}
	for _, b := range h.placed {
		if e, found := edits[b.t]; found && e.removed[e.sample.list.IndexOf(b.t.Blocks[b.block].Body)] {
			taken[b.name] = true
			f.done[b.key()] = true
		}
	}
	for _, e := range edits {
		for _, splice := range e.sample.list.Splices(h.file.Source, e.removed, e.added) {
			grafts = append(grafts, splice.Graft())
		}
	}
	return grafts, nil
}

// undoBlocks puts back the content of the calls and results that are not taken, and takes them.
func (r *restorer) undoBlocks(h *history, f fit, fits []fit, taken map[string]bool) (grafts []source.Graft, err error) {
	for _, key := range f.blocks {
		b := h.blocks[nameIn(key)]
		if taken[b.name] {
			continue
		}
		rivals := patchesOf(fits, func(other fit) bool { return len(other.hunksOf[key]) == len(f.hunksOf[key]) })
		p, err := r.choose(rivals, func(p *patch) string { return p.contentOfBlock(key) })
		if err != nil {
			return nil, err
		}
		for i, body := range b.t.Bodies(b.block) {
			graft := p.grafts[p.hunksOf[key][i]]
			graft.Span = body.Body
			grafts = append(grafts, graft)
		}
		taken[b.name] = true
		r.markDone(key, p, rivals)
		r.Blocks++
	}
	return grafts, nil
}

func patchesOf(fits []fit, suits func(fit) bool) (patches []*patch) {
	for _, f := range fits {
		if suits(f) {
			patches = append(patches, f.patch)
		}
	}
	return patches
}

// markDone notes that a block or a change, which several patches may hold, was put back from one of them.
func (r *restorer) markDone(key string, from *patch, holders []*patch) {
	for _, p := range holders {
		p.done[key] = true
	}
	if r.use(from); !slices.Contains(r.partial, from) {
		r.partial = append(r.partial, from)
	}
}
