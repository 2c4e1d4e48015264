package files

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Guard refuses, before any work, an output that would replace a file that a command reads, or another output.
// It knows a file by any of its names: through symbolic and hard links, and by its path if it does not exist yet.
type Guard struct {
	Outputs    []string
	OutDir     string // under which the inputs are mirrored
	IsArchived func(path string) bool

	byPath map[string]string    // what each file is for
	bySize map[int64][]fileRole // spares comparing a file with every other
}

type fileRole struct {
	info fs.FileInfo
	role string
}

// Protect notes what the file at path is for.
func (g *Guard) Protect(path, role string) {
	if len(g.Outputs) == 0 && g.OutDir == "" {
		return
	}
	if g.byPath == nil {
		g.byPath, g.bySize = map[string]string{}, map[int64][]fileRole{}
	}
	if info, err := statInput(Input{Path: path}); err == nil {
		g.bySize[info.Size()] = append(g.bySize[info.Size()], fileRole{info, role})
	}
	if path != Stdin {
		g.byPath[Resolve(path)] = role
	}
}

// CheckInputs protects the transcripts, and checks every output.
func (g *Guard) CheckInputs(inputs []Input) error {
	var mirrored []string
	for _, file := range inputs {
		if file.Err != nil {
			continue
		}
		if g.Protect(file.Path, "an input"); g.OutDir != "" {
			mirrored = append(mirrored, filepath.Join(g.OutDir, file.Relative))
		}
	}
	for _, output := range g.Outputs {
		if err := g.Check(output); err != nil {
			return err
		}
		g.Protect(output, "another output")
	}
	return g.Check(mirrored...)
}

// Check refuses outputs that would replace what has been protected so far, or a part of an archive.
func (g *Guard) Check(outputs ...string) error {
	for _, output := range outputs {
		if role := g.roleOf(output); role != "" {
			return fmt.Errorf("writing %s would overwrite %s; write somewhere else", output, role)
		}
	}
	return nil
}

// roleOf returns the last role that the file at path was given, or "". Devices and pipes hold nothing to lose, and have none.
func (g *Guard) roleOf(path string) string {
	if g.IsArchived(Resolve(path)) {
		return "a part of an archive"
	}
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return ""
		}
		for _, other := range slices.Backward(g.bySize[info.Size()]) {
			if os.SameFile(info, other.info) {
				return other.role
			}
		}
	}
	return g.byPath[Resolve(path)]
}
