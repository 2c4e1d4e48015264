package llm

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// shellCommand hands line to cmd.exe as it is, since cmd.exe does not undo Go's
// quoting of arguments. Cancelling kills the shell's children too.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "cmd.exe")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	command.Cancel = func() error {
		return exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(command.Process.Pid)).Run()
	}
	return command
}
