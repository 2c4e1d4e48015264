package cmd

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/winnow/winnow/internal/source"
)

// dataFolder returns the folder for what winnow keeps for good. It may not exist yet.
func dataFolder() (string, error) {
	if base := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "winnow"), nil
	}
	if base := os.Getenv("LocalAppData"); runtime.GOOS == "windows" && base != "" {
		return filepath.Join(base, "winnow"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("finding your data folder: %w", err)
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "winnow"), nil
	}
	return filepath.Join(home, ".local", "share", "winnow"), nil
}

// readText fills target from a file, if one is named.
func readText(flag, path string, target *string) error {
	if path == "" {
		return nil
	}
	content, err := source.ReadText(path)
	if err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	if *target = strings.TrimSpace(content); *target == "" {
		return fmt.Errorf("%s: %s is empty", flag, path)
	}
	return nil
}
