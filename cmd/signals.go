package cmd

import (
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/winnow/winnow/internal/files"
)

// cleanUpOnInterrupt makes an interrupt remove unfinished files. Call it before writing any.
var cleanUpOnInterrupt = sync.OnceFunc(func() {
	const shellOffset = 128 // shells report a signal as this and its number
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		number, _ := (<-signals).(syscall.Signal)
		files.Abandon()
		os.Exit(shellOffset + int(number))
	}()
})

// writeFile writes a file whole or not at all.
func writeFile(path string, options files.WriteOptions, fill func(io.Writer) error) error {
	cleanUpOnInterrupt()
	return files.Write(path, options, fill)
}
