// Package guard runs programs so that nothing they start is left behind.
//
// A guard is a second process of the running executable. It is the parent of the
// programs, and on Linux it adopts their orphans, so it knows their descendants
// whatever group or session those join. It kills them when its owner says so,
// or dies. The owner adopts nothing, and so its own children are safe.
package guard

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// processName is the first argument of a guard, by which it knows that it is one.
const processName = "skerry-guard"

// An order is one byte on the socket between the owner and the guard.
const (
	orderStart = iota // It carries the three standard files, and a Command follows it.
	orderKill
)

// Command is a program to start.
type Command struct {
	Path      string
	Arguments []string // after the program's own name
	Folder    string
	Env       []string
}

// started is the guard's answer to orderStart. If the program has started, the
// guard next sends its syscall.WaitStatus when it ends, and true after orderKill.
type started struct {
	Pid     int
	Failure string
}

// errLost says that something has killed the guard. It can start no more programs.
var errLost = errors.New("the process " + processName + ", which watches over the program, was killed")

// Guard runs one program at a time.
type Guard struct {
	// Scratch is a temporary folder, which the guard removes after the last program.
	Scratch string

	process *exec.Cmd
	socket  *os.File
	encoder *gob.Encoder
	decoder *gob.Decoder
	program int
	isLost  bool
}

// New starts a guard with the given environment. The caller must call Close.
func New(env []string) (_ *Guard, err error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	g := &Guard{socket: ours, encoder: gob.NewEncoder(ours), decoder: gob.NewDecoder(ours)}
	if g.Scratch, err = newScratch(); err != nil {
		ours.Close()
		return nil, fmt.Errorf("cannot make a scratch folder: %w", err)
	}
	g.process = &exec.Cmd{
		Path: self, Args: []string{processName, g.Scratch}, Env: env, ExtraFiles: []*os.File{theirs},
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true}, // A signal to the owner's group must not reach it.
	}
	if err := g.process.Start(); err != nil {
		ours.Close()
		removeScratch(g.Scratch)
		return nil, err
	}
	return g, nil
}

func socketPair() (a, b *os.File, err error) {
	syscall.ForkLock.RLock() // No other child may inherit them.
	defer syscall.ForkLock.RUnlock()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	return os.NewFile(uintptr(ends[0]), processName), os.NewFile(uintptr(ends[1]), processName), nil
}

// Start starts a program in a process group of its own. Unless it fails, the
// caller must call Wait, Kill and then Finish before it starts another.
func (g *Guard) Start(c Command, stdin, stdout, stderr *os.File) error {
	files := syscall.UnixRights(int(stdin.Fd()), int(stdout.Fd()), int(stderr.Fd()))
	var answer started
	g.isLost = syscall.Sendmsg(int(g.socket.Fd()), []byte{orderStart}, files, nil, 0) != nil ||
		g.encoder.Encode(c) != nil || g.decoder.Decode(&answer) != nil
	switch {
	case g.isLost:
		return errLost
	case answer.Failure != "":
		return errors.New(answer.Failure)
	}
	g.program = answer.Pid
	return nil
}

// Wait waits for the program itself to end.
func (g *Guard) Wait() (status syscall.WaitStatus, err error) {
	if g.decoder.Decode(&status) != nil {
		return 0, errLost
	}
	return status, nil
}

// Kill has the program and its descendants killed. It may be called during Wait.
func (g *Guard) Kill() {
	_, _ = g.socket.Write([]byte{orderKill}) // Finish notices a lost guard.
}

// Finish waits until those that Kill was meant for have gone.
func (g *Guard) Finish() {
	g.isLost = g.decoder.Decode(new(bool)) != nil
	if g.isLost {
		_ = syscall.Kill(-g.program, syscall.SIGKILL) // There may be no such group.
	}
}

// IsLost reports whether Start or Finish has found the guard dead.
func (g *Guard) IsLost() bool { return g.isLost }

// Close ends the guard, and waits for it to clean up.
func (g *Guard) Close() {
	g.socket.Close()
	if err := g.process.Wait(); err != nil {
		removeScratch(g.Scratch)
	}
}
