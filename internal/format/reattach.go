package format

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// Reattach returns the splices that keep a log's chain whole when a compaction is undone. A client that went on from the
// compacted text may have hung records on one that the compaction added. Those stand in the restored text from
// appendedAt on, and are hung on the last of the records that the added one stood for.
func Reattach(compacted, restored *source.Source, appendedAt int64) (splices []source.Splice) {
	old := readLinks(restored, appendedAt)
	if len(old.parents) == 0 {
		return nil
	}
	var added *links // read only if needed
	standIn := func(id string) (string, bool) {
		if _, stays := old.parents[id]; stays || id == "" {
			return "", false
		}
		if added == nil {
			added = readLinks(compacted, compacted.Size()-(restored.Size()-appendedAt))
		}
		if _, wasAdded := added.parents[id]; !wasAdded {
			return "", false
		}
		for range added.parents { // bounds a circle
			id = added.children[id]
			if parent, stays := old.parents[id]; stays || id == "" {
				return cmp.Or(parent, old.last), true
			}
		}
		return old.last, true
	}
	for scanner := restored.Scan(); scanner.Next(); {
		record := scanner.Record()
		if record.Span().Start < appendedAt {
			continue
		}
		for _, key := range []string{"parentUuid", "logicalParentUuid", "leafUuid", "parentId", "firstKeptEntryId"} {
			if id, gone := standIn(record.Get(key).Str()); gone {
				splices = append(splices, source.Splice{Span: record.Get(key).Span(), Text: jsonspan.Quote(id)})
			}
		}
		// Claude Code keeps none of the records that its own compaction preserves if one of them is missing.
		preserved := record.Get("compactMetadata", "preservedMessages", "uuids")
		var gone []jsonspan.Span
		for id := range preserved.Items() {
			if _, wasAdded := standIn(id.Str()); wasAdded {
				gone = append(gone, id.Span())
			}
		}
		if len(gone) > 0 {
			splices = append(splices, transcript.RemoveWithin(preserved, gone...)...)
		}
	}
	slices.SortFunc(splices, func(a, b source.Splice) int { return cmp.Compare(a.Start, b.Start) })
	return splices
}

// links is how the records at the start of a Claude Code or pi log hang together, by id.
type links struct {
	parents  map[string]string
	children map[string]string // the last of each
	last     string            // the last record of the main thread
}

func readLinks(log *source.Source, end int64) *links {
	l := &links{parents: map[string]string{}, children: map[string]string{}}
	for scanner := log.Scan(); scanner.Next() && scanner.Record().Span().Start < end; {
		record := scanner.Record()
		id, parent := record.Get("uuid").Str(), record.Get("parentUuid")
		if !parent.Exists() {
			id, parent = record.Get("id").Str(), record.Get("parentId")
		}
		if id != "" && parent.Exists() && !record.Get("isSidechain").Bool() {
			l.parents[id], l.children[parent.Str()], l.last = parent.Str(), id, id
		}
	}
	return l
}
