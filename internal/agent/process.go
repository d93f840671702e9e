package agent

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/grid"
)

// Process is an island's process on this machine. It lists the devices, and then waits for its assignment.
type Process struct {
	command *exec.Cmd
	input   io.WriteCloser // once it is closed, the island checkpoints and goes
	printed output         // but for what goes to a log
	exited  chan struct{}

	listed  chan struct{} // closed once listing is complete, or will never be
	listing grid.Listing
}

// IslandProgram finds the program, beside this one or else on PATH.
var IslandProgram = sync.OnceValues(func() (string, error) {
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), "island")); err == nil {
			return path, nil
		}
	}
	path, err := exec.LookPath("island")
	if err != nil {
		return "", errors.New(`the program "island" is neither beside the coordinator nor on PATH; "make build" builds both`)
	}
	return path, nil
})

// output passes on what a process prints, and keeps the start of it.
type output struct {
	start []byte
	echo  io.Writer
}

func (o *output) Write(text []byte) (int, error) {
	const kept = 1 << 20
	o.start = append(o.start, text[:min(len(text), kept-len(o.start))]...)
	_, _ = o.echo.Write(text) // An island works on without its log.
	return len(text), nil
}

// Start starts an island that may use the devices which a selector names, and on a CPU, so many threads.
// What it prints goes to echo, until Work gives it a log.
func Start(selector string, threads int, echo io.Writer) (*Process, error) {
	program, err := IslandProgram()
	if err != nil {
		return nil, err
	}
	listing, listingEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer listingEnd.Close()

	command := exec.Command(program, "local", "--device", selector)
	p := &Process{command: command, printed: output{echo: echo}, exited: make(chan struct{}), listed: make(chan struct{})}
	command.Stdout, command.Stderr, command.ExtraFiles = &p.printed, &p.printed, []*os.File{listingEnd}
	command.WaitDelay = time.Second // A process that the driver has started may hold the output open.
	// The last value of a name counts, so the user's own thread setting wins.
	command.Env = append([]string{"POCL_MAX_PTHREAD_COUNT=" + strconv.Itoa(threads)}, os.Environ()...)
	// In a group of its own, Ctrl-C reaches it only by way of the coordinator.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p.input, err = command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, errors.Join(err, listing.Close())
	}
	go func() {
		defer close(p.listed)
		defer listing.Close()
		_ = json.NewDecoder(listing).Decode(&p.listing) // If there is none, the island has printed why.
	}()
	go func() {
		defer close(p.exited)
		_ = command.Wait() // The state says the same.
	}()
	return p, nil
}

// AwaitListing returns the island's devices, or its reason for having none.
func (p *Process) AwaitListing(ctx context.Context) (grid.Listing, error) {
	select {
	case <-ctx.Done():
		return grid.Listing{}, context.Cause(ctx)
	case <-p.listed:
	}
	if len(p.listing.Chosen) > 0 {
		return p.listing, nil
	}
	<-p.exited
	cause, state := causeIn(p.printed.start), p.command.ProcessState
	if state.ExitCode() == cli.BadInput {
		return grid.Listing{}, cli.Refuse("%s", cause)
	}
	return grid.Listing{}, fmt.Errorf("%s (%s: %v)", cause, p.command.Path, state)
}

// Work gives the island its assignment and a log, and dismisses it when ctx ends. It returns how the process ended.
func (p *Process) Work(ctx context.Context, a grid.Assignment, log *os.File) string {
	start, _ := log.Seek(0, io.SeekEnd)
	a.Log = log.Name()
	p.assign(a)
	defer context.AfterFunc(ctx, p.dismiss)()
	<-p.exited

	_, _ = log.Write(p.printed.start) // The state is still told.
	said, _ := io.ReadAll(io.NewSectionReader(log, start, 16<<20))
	return fmt.Sprintf("%s (%v; see %s)", causeIn(said), p.command.ProcessState, log.Name())
}

func (p *Process) assign(a grid.Assignment) {
	_ = gob.NewEncoder(p.input).Encode(a) // It fails only if the process has ended.
}

// dismiss tells the island to checkpoint and go.
func (p *Process) dismiss() { _ = p.input.Close() } // It may be closed already.

func (p *Process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Kill ends the process at once.
func (p *Process) Kill() { _ = p.command.Process.Kill() } // It may have gone already.

// End returns when the process has gone.
func (p *Process) End() {
	p.Kill()
	<-p.exited
}

// causeIn picks the cause out of what a process printed: the first line that
// is not a log entry, which is also the head of any crash dump.
func causeIn(output []byte) string {
	for line := range bytes.Lines(output) {
		if text := strings.TrimSpace(string(line)); text != "" && !json.Valid(line) {
			return text
		}
	}
	return "it ended without a word"
}
