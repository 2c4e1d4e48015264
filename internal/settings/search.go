package settings

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/viper"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/files"
)

const (
	// ProjectFile is the name that is looked for in the working folder and above.
	ProjectFile = ".winnow.yaml"
	userFile    = "config.yaml"
)

// search finds the settings files, and the files that were meant to be.
type search struct {
	listsFolders bool // whether to look for misnamed files at all
	misnamed     []error
}

// find returns the named file or else the nearest one, and then the user's own.
func (s *search) find(named string) (found []*yamlFile) {
	if named = cmp.Or(named, os.Getenv(configVariable)); named != "" {
		found = append(found, &yamlFile{path: named})
	} else if path := s.nearestProjectFile(); path != "" {
		found = append(found, &yamlFile{path: path, found: true})
	}
	// A relative HOME would make a stranger's folder the user's own.
	if folder, err := os.UserConfigDir(); err == nil && filepath.IsAbs(folder) {
		s.noteMisplaced(folder, "winnow", filepath.Join(folder, "winnow", userFile))
		folder = filepath.Join(folder, "winnow")
		s.noteMisnamed(folder, userFile)
		if path := filepath.Join(folder, userFile); files.IsFile(path) {
			found = append(found, &yamlFile{path: path})
		}
	}
	return found
}

func (s *search) nearestProjectFile() string {
	folder, err := os.Getwd()
	for relative := "."; err == nil; relative = filepath.Join("..", relative) {
		shown := folder // a link on the way makes the relative path lead elsewhere
		if isSameFile(relative, folder) {
			shown = relative
		}
		s.noteMisnamed(shown, ProjectFile)
		s.noteMisplaced(filepath.Join(shown, ".winnow"), "config", ProjectFile)
		if path := filepath.Join(shown, ProjectFile); files.IsFile(path) {
			return path
		}
		if filepath.Dir(folder) == folder {
			break
		}
		folder = filepath.Dir(folder)
	}
	return ""
}

func isSameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// noteMisnamed notes the files in a folder that nearly have the right name, and what has that name but is no file.
func (s *search) noteMisnamed(folder, right string) {
	if !s.listsFolders {
		return
	}
	entries, _ := os.ReadDir(folder) // a folder that cannot be listed may still have the right file
	for _, entry := range entries {
		name := entry.Name()
		if !isNearName(name, right) {
			continue
		}
		switch path := filepath.Join(folder, name); {
		case name == right && !files.IsFile(path):
			s.misnamed = append(s.misnamed, fmt.Errorf("%s cannot be read: it is a folder or a link to nothing", path))
		case name == right, !files.IsFile(path), isSameFile(path, filepath.Join(folder, right)):
		case right == userFile, name[0] == '.' && filepath.Ext(name) != ".json", setsLimits(path): // winnow.yml may be a workflow, and JSON a report
			s.misnamed = append(s.misnamed, notRead(path, right))
		}
	}
}

// noteMisplaced notes a YAML file with limits that stands where other programs keep their settings.
func (s *search) noteMisplaced(folder, stem, right string) {
	for _, extension := range []string{".yaml", ".yml"} {
		if path := filepath.Join(folder, stem+extension); s.listsFolders && files.IsFile(path) && setsLimits(path) {
			s.misnamed = append(s.misnamed, notRead(path, right))
		}
	}
}

func notRead(path, right string) error {
	return fmt.Errorf("%s is not read; settings go in %s, or name a file with --config", path, right)
}

// isNearName reports whether a name is the right one but for its case, its leading dot, a typo, an added "config", or another extension for settings.
// A name with a further part, such as .winnow.ci.yaml or .winnow.yaml.bak, is meant to be different.
func isNearName(name, right string) bool {
	const shortest, longest = len("winnow"), len(".winnow.config.yaml")
	if len(name) < shortest || len(name) > longest {
		return false
	}
	split := func(name string) (stem, extension string) {
		stem, extension, _ = strings.Cut(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "."), ".")
		stem = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(stem, "rc"), "-config"), "_config")
		return stem, strings.TrimPrefix(strings.TrimSuffix(extension, ".txt"), "config.")
	}
	stem, extension := split(name)
	rightStem, _ := split(right)
	if stem != rightStem && (stem == "window" || display.Nearest(stem, []string{rightStem}, 1) == "") {
		return false
	}
	return slices.Contains([]string{"yaml", "yml", "ymal", "yam", "yalm", "json", "toml", "ini", "conf", "cfg", ""}, extension)
}

// setsLimits reports whether a file sets a limit, in TOML or else in YAML, of which JSON is a part.
func setsLimits(path string) bool {
	const largest = 64 << 10
	if info, err := os.Stat(path); err != nil || info.Size() > largest {
		return false
	}
	file := viper.New()
	if file.SetConfigFile(path); filepath.Ext(path) != ".toml" {
		file.SetConfigType("yaml")
	}
	return file.ReadInConfig() == nil && slices.ContainsFunc(file.AllKeys(), func(key string) bool {
		key = strings.TrimPrefix(strings.ReplaceAll(key, "_", "-"), "check.")
		return isLimitKey(key) || key == "limits"
	})
}

// isLimitKey reports whether a flag of that name sets a limit.
func isLimitKey(name string) bool {
	return strings.HasPrefix(name, "max-") || name == "fail-on" || name == "warn-on" || name == "baseline"
}
