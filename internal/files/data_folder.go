package files

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// DataFolder returns the folder for what winnow keeps for good. It may not exist yet.
func DataFolder() (string, error) {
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
