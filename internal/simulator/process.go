package simulator

import (
	"context"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/skerry-ea/skerry/internal/guard"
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
	outputs []string // that its replies have in place of a cost, or nil

	stdin          *input // nil if it has none
	stdout, stderr *output

	// Of a kept program.
	replies     int64
	lastRequest []byte
	startUp     time.Duration // until its first reply
	owed        int           // 1 if its last point was cut short, so that nobody waits for the reply

	killed  context.Context
	kill    context.CancelFunc
	ended   chan struct{} // is closed once it has exited and its descendants are killed
	failure error         // why it exited, or nil after exit code 0; read it only once it has ended
}

// startProcess has a guard start a program. The caller must call stop.
func startProcess(g *guard.Guard, command guard.Command, hasInput bool) (_ *process, err error) {
	p := &process{ended: make(chan struct{})}
	defer func() {
		if err != nil {
			p.closePipes()
		}
	}()
	var stdin *os.File
	if hasInput {
		if p.stdin, err = newInput(); err != nil {
			return nil, err
		}
		stdin = p.stdin.outlet
	} else {
		if stdin, err = os.Open(os.DevNull); err != nil {
			return nil, err
		}
		defer stdin.Close()
	}
	if p.stdout, err = newOutput(maxReply); err != nil {
		return nil, err
	}
	defer p.stdout.inlet.Close()
	if p.stderr, err = newOutput(maxStderr); err != nil {
		return nil, err
	}
	defer p.stderr.inlet.Close()

	if err := g.Start(command, stdin, p.stdout.inlet, p.stderr.inlet); err != nil {
		return nil, err
	}
	p.killed, p.kill = context.WithCancel(context.Background())
	go p.watch(g)
	return p, nil
}

// watch waits for the program to exit or be killed, and kills what it leaves.
func (p *process) watch(g *guard.Guard) {
	defer close(p.ended)
	context.AfterFunc(p.killed, g.Kill)
	p.failure = describeExit(g.Wait())
	if p.stdin != nil {
		p.stdin.abandon(0)
	}
	select {
	case <-p.stdout.ended:
	case <-p.killed.Done():
	case <-time.After(linger):
	}
	p.kill()
	g.Finish()
}

func describeExit(status syscall.WaitStatus, err error) error {
	switch {
	case err != nil:
		return err
	case status.Signaled():
		return fmt.Errorf("the program was ended by signal %d (%v)", status.Signal(), status.Signal())
	case status.ExitStatus() != 0:
		return fmt.Errorf("the program ended with exit code %d", status.ExitStatus())
	}
	return nil
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// stop kills the program and its descendants, and returns the end of its standard error.
func (p *process) stop() (stderr string, isCut bool) {
	p.kill()
	<-p.ended
	defer p.closePipes()
	return p.stderr.text()
}

func (p *process) closePipes() {
	if p.stdin != nil {
		p.stdin.close()
	}
	for _, o := range []*output{p.stdout, p.stderr} {
		if o != nil {
			o.close()
		}
	}
}
