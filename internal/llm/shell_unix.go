//go:build unix

package llm

import (
	"context"
	"os/exec"
	"syscall"
)

// shellCommand runs line in a process group of its own, so that cancelling
// kills the whole pipeline and not only the shell.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}
