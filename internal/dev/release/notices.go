package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-._][a-z0-9-]+)?(\.md|\.txt)?$`)

// notices returns the credits for the data in the binary, and the licences of the code that is linked into it.
func notices(repository string) ([]byte, error) {
	var text bytes.Buffer
	text.WriteString("winnow includes the following work by others.\n")
	section := func(title, body string) {
		fmt.Fprintf(&text, "\n%[1]s\n%[2]s\n%[1]s\n\n%[3]s\n", strings.Repeat("=", 80), title, strings.TrimSpace(body))
	}

	data, err := passage(filepath.Join(repository, "docs", "counting.md"), "\n### Data\n", "\n#")
	if err != nil {
		return nil, err
	}
	section("The data behind the token estimates for Claude", data)
	mit, err := passage(filepath.Join(repository, "LICENSE"), "winnow authors\n", "\n#")
	if err != nil {
		return nil, err
	}
	section("The o200k_base token ranks, from OpenAI's tiktoken", "MIT License\n\nCopyright (c) 2025 OpenAI, Shantanu Jain\n"+mit)
	prices, err := os.ReadFile(filepath.Join(repository, "internal", "model", "prices.LICENSE"))
	if err != nil {
		return nil, err
	}
	section("The prices of models, from Pydantic's genai-prices", string(prices))

	modules, err := linkedModules(repository)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		licences, err := modules[name].licences()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		section(name, licences)
	}
	return text.Bytes(), nil
}

// passage returns what a file has after start, up to stop or its end.
func passage(file, start, stop string) (string, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	_, rest, found := strings.Cut(string(content), start)
	if !found {
		return "", fmt.Errorf("%s no longer has %q, after which the notices quote it", file, start)
	}
	rest, _, _ = strings.Cut(rest, stop)
	return rest, nil
}

// module is the folders of a module that may hold a licence for linked code:
// its root, those of its linked packages, and those in between.
type module struct {
	root    string
	folders map[string]bool
}

// linkedModules finds the modules in any released binary, by name and version.
func linkedModules(repository string) (map[string]module, error) {
	toolchain, err := goOutput(repository, nil, "env", "GOVERSION", "GOROOT")
	if err != nil {
		return nil, err
	}
	version, root, _ := strings.Cut(strings.TrimSpace(toolchain), "\n")
	modules := map[string]module{"The Go standard library " + version: {root, map[string]bool{root: true}}}

	const row = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, processor := range []string{"amd64", "arm64"} {
			rows, err := goOutput(repository, []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + processor}, "list", "-deps", "-f", row, ".")
			if err != nil {
				return nil, err
			}
			for line := range strings.Lines(rows) {
				fields := strings.Split(strings.TrimSpace(line), "\t")
				name, root, folder := fields[0], fields[1], fields[2]
				if _, known := modules[name]; !known {
					modules[name] = module{root, map[string]bool{}}
				}
				for ; strings.HasPrefix(folder, root); folder = filepath.Dir(folder) {
					modules[name].folders[folder] = true
				}
			}
		}
	}
	return modules, nil
}

func goOutput(folder string, environment []string, args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Dir, command.Env, command.Stderr = folder, append(os.Environ(), environment...), os.Stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return string(output), nil
}

// licences returns each licence file's text under its name. A module without one must not be shipped.
func (m module) licences() (string, error) {
	var text strings.Builder
	for _, folder := range slices.Sorted(maps.Keys(m.folders)) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return "", err
		}
		for _, entry := range entries {
			if entry.IsDir() || !licenceFile.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
				continue
			}
			file := filepath.Join(folder, entry.Name())
			content, err := os.ReadFile(file)
			if err != nil {
				return "", err
			}
			fmt.Fprintf(&text, "--- %s ---\n\n%s\n\n", filepath.ToSlash(file[len(m.root)+1:]), bytes.TrimSpace(content))
		}
	}
	if text.Len() == 0 {
		return "", fmt.Errorf("no licence file in %s", m.root)
	}
	return text.String(), nil
}
