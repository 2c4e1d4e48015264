package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/winnow/winnow/internal/source"
)

// Destination is where a command writes the histories that it makes: to a file, under a folder, over its inputs, or else to standard output.
type Destination struct {
	Output, OutDir string
	InPlace        bool

	inputs   map[string]fs.FileInfo // by path, as Check found them
	replacer *Replacer
}

// Check refuses, before any work, files that cannot all be written safely. Call it once, before Write.
func (d *Destination) Check(inputs []Input) error {
	switch {
	case d.Output != "" && d.OutDir != "", d.InPlace && d.Output+d.OutDir != "":
		return errors.New("give only one of -o, --out-dir and -w")
	case d.OutDir != "" && IsFile(d.OutDir):
		return fmt.Errorf("--out-dir takes a folder, and %s is a file", d.OutDir)
	case IsFolder(d.Output):
		return fmt.Errorf("-o takes a file, and %s is a folder", d.Output)
	case len(inputs) > 1 && d.OutDir == "" && !d.InPlace:
		return fmt.Errorf("%d files cannot go to one output; use --out-dir DIR, or -w to replace them", len(inputs))
	}
	d.inputs = map[string]fs.FileInfo{}
	for _, file := range inputs {
		info, err := statInput(file)
		if d.InPlace && (file.Path == Stdin || err == nil && file.Err == nil && !info.Mode().IsRegular()) {
			return errors.New("-w replaces files, and cannot replace standard input or a pipe; use -o FILE")
		}
		if d.InPlace && d.inputs[file.Path] != nil {
			return fmt.Errorf("%s is named twice; -w takes the whole file, or one conversation of it", file.Path)
		}
		if err == nil && info.Mode().IsRegular() {
			d.inputs[file.Path] = info
		}
	}
	if d.InPlace {
		d.replacer = NewReplacer(d.inputs)
		return nil
	}
	return d.checkShared(inputs)
}

func statInput(file Input) (fs.FileInfo, error) {
	if file.Path == Stdin {
		return os.Stdin.Stat()
	}
	return os.Stat(file.Path)
}

func (d *Destination) checkShared(inputs []Input) error {
	writers := map[string]string{}
	for _, file := range inputs {
		if file.Err != nil {
			continue
		}
		key := Resolve(d.Path(file))
		if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
			key = strings.ToLower(key)
		}
		if other, taken := writers[key]; taken {
			return fmt.Errorf("%s and %s would both be written to %s; name a folder that holds them both", other, file.Path, d.Path(file))
		}
		writers[key] = file.Path
	}
	return nil
}

// Path is where a file's output goes, or "" for standard output.
func (d *Destination) Path(file Input) string {
	switch {
	case d.InPlace:
		return file.Path
	case d.OutDir != "":
		return filepath.Join(d.OutDir, file.Relative)
	case d.Output == "-":
		return ""
	}
	return d.Output
}

// Write has fill write a file's output, whole or not at all. It is compressed as its name says, or in place as the file was.
// Opened is what the file was opened as, and may be closed. Several goroutines may call it, since stdout is used only where there is one file.
func (d *Destination) Write(file Input, opened io.Reader, stdout io.Writer, fill func(io.Writer) error) error {
	compression := source.CompressionNamed(d.Path(file))
	if old, ok := opened.(io.ReaderAt); ok && d.InPlace {
		compression = source.CompressionAt(old)
	}
	return d.WriteAsIs(file, opened, stdout, func(w io.Writer) error { return compression.Pack(w, fill) })
}

// WriteAsIs is Write with no compression.
func (d *Destination) WriteAsIs(file Input, opened io.Reader, stdout io.Writer, fill func(io.Writer) error) error {
	path := d.Path(file)
	switch old, isFile := opened.(*os.File); {
	case d.InPlace && !isFile:
		return errors.New("-w replaces only files")
	case d.InPlace:
		return d.replacer.Replace(old, fill)
	case path == "":
		return fill(stdout)
	case d.OutDir != "":
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
	}
	var options WriteOptions
	for _, others := range []fs.FileMode{0o070, 0o007} { // whoever cannot read the input cannot read its output
		if input := d.inputs[file.Path]; input != nil && input.Mode()&others&0o444 == 0 {
			options.Deny |= others
		}
	}
	return Write(path, options, fill)
}
