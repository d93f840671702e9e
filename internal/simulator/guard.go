package simulator

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
)

// A guard is a shell that cleans up when its standard input ends. This process
// holds the other end, so that happens however it dies, SIGKILL included.
type guard struct {
	*exec.Cmd
	lifeline *os.File
}

const (
	// A program may signal its own group, and a service manager every process.
	ignoreSignals = `trap '' HUP INT QUIT TERM; `

	// The one line of input names the program, which may have founded a group
	// of its own, as timeout(1) does.
	killGroups = `read -r program && { read -r _; kill -s KILL -- "-$program"; }; kill -s KILL 0`

	// A dying program may write one more file, or have left a read-only folder.
	removeFolder = `read -r _; rm -rf "$1" || { sleep 1; chmod -R u+rwx "$1"; rm -rf "$1"; }`
)

// startGuard starts a script as the leader of a new process group. The script
// keeps the files in holds open for as long as it lives.
func startGuard(script string, holds []*os.File, arguments ...string) (guard, error) {
	input, lifeline, err := os.Pipe()
	if err != nil {
		return guard{}, err
	}
	defer input.Close()
	cmd := exec.Command("/bin/sh", append([]string{"-c", ignoreSignals + script, "skerry-guard"}, arguments...)...)
	cmd.Stdin, cmd.ExtraFiles = input, holds
	cmd.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		lifeline.Close()
		return guard{}, err
	}
	return guard{cmd, lifeline}, nil
}

// release lets the guard clean up, and waits for it.
func (g guard) release() {
	g.lifeline.Close()
	_ = g.Wait() // It may well have been killed.
}

// group is the process group of one start of the program, led by a guard.
type group struct {
	guard   guard
	program int
}

// startGroup starts cmd in a new group, which s outlives.
func startGroup(cmd *exec.Cmd, s *scratch) (*group, error) {
	guard, err := startGuard(killGroups, []*os.File{s.guard.lifeline})
	if err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := cmd.Start(); err != nil {
		guard.release()
		return nil, err
	}
	fmt.Fprintln(guard.lifeline, cmd.Process.Pid)
	return &group{guard, cmd.Process.Pid}, nil
}

// kill does the guard's work itself, since a program may have stopped or killed it.
func (g *group) kill() {
	for _, leader := range []int{g.program, g.guard.Process.Pid} {
		_ = syscall.Kill(-leader, syscall.SIGKILL) // There may be no such group.
	}
	g.guard.release()
}

// scratch is the folder that holds the workers' folders. Every group's guard
// also holds its guard's lifeline, so it goes only when the programs have.
type scratch struct {
	root   string
	guard  guard
	remove func() // waits until it is gone; it may be called again
}

func newScratch() (*scratch, error) {
	temporary, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	root, err := os.MkdirTemp(temporary, "skerry-scratch-")
	if err != nil {
		return nil, err
	}
	guard, err := startGuard(removeFolder, nil, root)
	if err != nil {
		os.Remove(root)
		return nil, err
	}
	return &scratch{root, guard, sync.OnceFunc(guard.release)}, nil
}

// folder returns a worker's folder, and makes it if it is not there.
func (s *scratch) folder(name string) (string, error) {
	path := filepath.Join(s.root, name)
	return path, os.MkdirAll(path, 0o700)
}
