package archive

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// originOf stands for the place of the file with a name, or is "" for a stream.
func originOf(name string) string {
	if name == "" || name == files.Stdin {
		return ""
	}
	return digest([]byte(files.Resolve(name)))
}

// choose picks among patches that all fit, the newest first. Two histories can be compacted to the same text, so where the
// patches give back different content, only the file's place or else its name decides. It is an error if neither does.
func (r *restorer) choose(found []*patch, content func(*patch) string) (*patch, error) {
	agree := func(patches []*patch) bool {
		return len(patches) == 1 || !slices.ContainsFunc(patches, func(p *patch) bool { return content(p) != content(patches[0]) })
	}
	if agree(found) {
		return found[0], nil
	}
	if own := patchesWhere(found, func(p *patch) bool { return p.Origin == r.origin && p.Origin != "" }); len(own) > 0 {
		const warning = "this file was compacted to the same text from different contents, and the latest was restored"
		if !agree(own) && !slices.Contains(r.Warnings, warning) {
			r.Warnings = append(r.Warnings, warning)
		}
		return own[0], nil
	}
	if named := patchesWhere(found, func(p *patch) bool { return p.Name == filepath.Base(r.options.Name) }); len(named) > 0 && agree(named) {
		return named[0], nil
	}
	var choices []string
	for _, p := range found {
		choices = append(choices, fmt.Sprintf("%s (%s, %d bytes, %s)", p.path, p.Name, p.Input.Size, p.written.Format("2006-01-02 15:04:05")))
	}
	return nil, fmt.Errorf("different histories were compacted to this same text, and nothing says which this is; "+
		"restore it at the path where it was compacted, or move away all but one of these patches: %s", strings.Join(choices, ", "))
}

func patchesWhere(patches []*patch, keep func(*patch) bool) []*patch {
	return slices.DeleteFunc(slices.Clone(patches), func(p *patch) bool { return !keep(p) })
}

// use notes that a patch, or a part of it, is being undone.
func (r *restorer) use(p *patch) {
	r.oldest, r.appendedAt = p, 0
	fromFile := p.Name != files.Stdin && p.Name != filepath.Base("")
	if fromFile && (p.Name != filepath.Base(r.options.Name) || p.Origin != "" && p.Origin != r.origin) {
		r.Foreign = p.Name
	}
}

// identifiesItself reports whether a compacted text names its session or its originals, so that no other history gives the same text.
func (r *restorer) identifiesItself(text *source.Source) bool {
	file, err := format.Read(text, r.options)
	return err == nil && slices.ContainsFunc(file.Transcripts, func(t *transcript.Transcript) bool {
		return t.Session != "" || slices.ContainsFunc(t.Live, func(i int) bool { return placeholderOf(t, i).Original != "" })
	})
}
