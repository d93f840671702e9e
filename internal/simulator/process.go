package simulator

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	maxReply  = 1 << 20 // bytes kept of standard output
	maxStderr = 1000    // and of standard error

	// linger is how long the children of a program that has exited may go on
	// printing. A filter such as tee needs a moment to pass the reply on.
	linger = 100 * time.Millisecond
)

// process is one start of the program, with all that it starts in turn.
type process struct {
	cmd            *exec.Cmd
	stdout, stderr *output
	stdin, unread  *os.File // the two ends of its standard input; nil if it has none
	isUnsent       bool     // the last request did not all go into it

	killed  context.Context
	kill    context.CancelFunc
	ended   chan struct{} // is closed once it has exited and its children are killed
	failure error         // is then why, or nil after exit code 0
}

// startProcess starts cmd in a guarded process group. The caller must call stop.
func startProcess(cmd *exec.Cmd, hasInput bool, s *scratch) (_ *process, err error) {
	p := &process{cmd: cmd, ended: make(chan struct{})}
	defer func() {
		if err != nil {
			p.closePipes()
		}
	}()
	if hasInput {
		if p.unread, p.stdin, err = os.Pipe(); err != nil {
			return nil, err
		}
		cmd.Stdin = p.unread
	}
	if p.stdout, err = newOutput(maxReply); err != nil {
		return nil, err
	}
	defer p.stdout.inlet.Close()
	if p.stderr, err = newOutput(maxStderr); err != nil {
		return nil, err
	}
	defer p.stderr.inlet.Close()
	cmd.Stdout, cmd.Stderr = p.stdout.inlet, p.stderr.inlet

	g, err := startGroup(cmd, s)
	if err != nil {
		return nil, err
	}
	p.killed, p.kill = context.WithCancel(context.Background())
	go p.watch(g)
	return p, nil
}

// watch waits for the program to exit or be killed, and kills what it leaves.
func (p *process) watch(g *group) {
	defer close(p.ended)
	defer context.AfterFunc(p.killed, func() { _ = p.cmd.Process.Kill() })()
	p.failure = describeExit(p.cmd.Wait())
	if p.stdin != nil {
		_ = p.stdin.SetWriteDeadline(time.Now()) // Nobody will read the rest.
	}
	select {
	case <-p.stdout.ended:
	case <-p.killed.Done():
	case <-time.After(linger):
	}
	g.kill()
}

func describeExit(err error) error {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return fmt.Errorf("the program was ended by signal %d (%v)", status.Signal(), status.Signal())
	}
	return fmt.Errorf("the program ended with exit code %d", exit.ExitCode())
}

// exchange sends a request and returns the one line, blank ones aside, that
// the program prints next. At exit code 0 the line needs no end.
func (p *process) exchange(ctx context.Context, request []byte) (string, error) {
	disarm := context.AfterFunc(ctx, p.kill)
	_, err := p.stdin.Write(request) // It fails only if the program has exited, which is seen below.
	p.isUnsent = err != nil
	disarm()
	for hasEnded := false; ctx.Err() == nil; {
		text, isCut := p.stdout.text()
		line, rest, isWhole := strings.Cut(strings.TrimLeft(text, " \t\r\n"), "\n")
		switch {
		case isWhole && strings.TrimSpace(rest) != "":
			return "", fmt.Errorf("the program printed more than one line for a point: %s; "+
				"print all but the reply to standard error", excerpt(text))
		case isCut:
			return "", errTooLong
		case isWhole, hasEnded && p.failure == nil && line != "":
			p.stdout.discard(len(text))
			return line, nil
		case hasEnded && p.failure != nil:
			return "", p.failure
		case hasEnded:
			return "", errSilent
		}
		select {
		case <-ctx.Done():
		case <-p.stdout.grew:
		case <-p.ended:
			hasEnded = true
		}
	}
	return "", ctx.Err()
}

// hasUnreadInput reports whether the program has not taken all of the last
// request, in which case nothing that it has done is a reply to that.
func (p *process) hasUnreadInput() bool {
	pipe := []unix.PollFd{{Fd: int32(p.unread.Fd()), Events: unix.POLLIN}}
	for {
		if _, err := unix.Poll(pipe, 0); !errors.Is(err, unix.EINTR) {
			return p.isUnsent || pipe[0].Revents&unix.POLLIN != 0
		}
	}
}

// stop kills the program and its children, and returns the end of its standard error.
func (p *process) stop() (stderr string, isCut bool) {
	p.kill()
	<-p.ended
	defer p.closePipes()
	return p.stderr.text()
}

func (p *process) closePipes() {
	if p.stdin != nil {
		p.stdin.Close()
		p.unread.Close()
	}
	for _, o := range []*output{p.stdout, p.stderr} {
		if o != nil {
			o.close()
		}
	}
}
