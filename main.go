// Winnow shows where an agent transcript's tokens go, fails CI on bloated
// sessions, and writes smaller histories.
package main

import (
	"os"

	"github.com/winnow/winnow/cmd"
)

func main() { os.Exit(cmd.Main()) }
