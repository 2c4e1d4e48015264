package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/winnow/winnow/internal/dev/synth"
)

// Places in the working folder.
const (
	corpusFolder  = "bench-corpus"
	outFolder     = "bench-out"
	archiveFolder = "archive"
	// The suffix is what Windows needs, and does no harm elsewhere.
	winnowProgram = "winnow.exe"
	noSettings    = "no-settings.yaml"
)

// bench is a working folder with the programs in it. Inputs are made when a row first needs them.
type bench struct {
	options
	ctx    context.Context
	folder string
	made   map[string]bool
	logs   map[string]*logSet // by format
}

type input struct {
	path string
	size int64
}

func newBench(ctx context.Context, o options) (*bench, error) {
	b := &bench{options: o, ctx: ctx, made: map[string]bool{}}
	var err error
	if o.keep == "" {
		b.folder, err = os.MkdirTemp("", "winnow-bench")
	} else {
		b.folder, err = filepath.Abs(o.keep)
	}
	if err != nil {
		return nil, err
	}
	if _, err = b.text(noSettings, ""); err == nil {
		err = b.build(winnowProgram, "github.com/winnow/winnow")
	}
	if err != nil {
		b.close()
	}
	return b, err
}

func (b *bench) close() {
	if b.keep == "" {
		_ = os.RemoveAll(b.folder) // it is in the system's temporary folder
	}
}

func (b *bench) path(name string) string { return filepath.Join(b.folder, name) }

// build builds without cgo, as a release does.
func (b *bench) build(program, source string) error {
	command := exec.CommandContext(b.ctx, "go", "build", "-o", b.path(program), source)
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s, which works only from inside the repository: %w\n%s", source, err, output)
	}
	return nil
}

func (b *bench) winnow(args ...string) task { return task{program: b.path(winnowProgram), args: args} }

func (b *bench) emptyProgram() (task, error) {
	source, err := b.text("empty.go", "package main\n\nfunc main() {}\n")
	if err != nil {
		return task{}, err
	}
	return task{program: b.path("empty.exe")}, b.build("empty.exe", source.path)
}

// once returns a file that create makes, the first time that it is asked for.
func (b *bench) once(name string, create func(path string) error) (input, error) {
	path := b.path(name)
	if !b.made[name] {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return input{}, err
		}
		if err := create(path); err != nil {
			return input{}, err
		}
		b.made[name] = true
	}
	info, err := os.Stat(path)
	if err != nil {
		return input{}, err
	}
	return input{path, info.Size()}, nil
}

func (b *bench) written(name string, write func(io.Writer) error) (input, error) {
	return b.once(name, func(path string) error {
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	})
}

func (b *bench) text(name, content string) (input, error) {
	return b.once(name, func(path string) error { return os.WriteFile(path, []byte(content), 0o644) })
}

func (b *bench) log(name string, limit synth.Limit) (input, error) {
	return b.written(name, func(w io.Writer) error { return synth.Log(w, 0, limit) })
}

// seededLog is one of many logs that differ.
func (b *bench) seededLog(name string, seed, steps int) (input, error) {
	return b.written(name, func(w io.Writer) error { return synth.Log(w, uint64(seed), synth.Limit{Steps: steps}) })
}

func (b *bench) document() (input, error) {
	return b.written("document.json", func(w io.Writer) error { return synth.Document(w, 0, synth.Limit{Bytes: int64(b.documentMB) * mb}) })
}

func (b *bench) chat(turns int) (input, error) {
	return b.written(fmt.Sprintf("chat-%d.json", turns), func(w io.Writer) error { return synth.Chat(w, 0, turns) })
}

func (b *bench) hookEvent(size int) (input, error) {
	return b.written(fmt.Sprintf("event-%d.json", size), func(w io.Writer) error { return synth.HookEvent(w, 0, size) })
}

func (b *bench) compacted(history input) (input, error) {
	return b.once("compacted-"+filepath.Base(history.path), func(path string) error {
		_, err := b.race(1, b.winnow("compact", history.path, "--bare", "--archive", archiveFolder, "-o", path))
		return err
	})
}
