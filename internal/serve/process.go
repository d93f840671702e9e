package serve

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

// process is a local island's process. It lists the devices, and then waits for its assignment.
type process struct {
	command *exec.Cmd
	input   io.WriteCloser // once it is closed, the island checkpoints and goes
	printed bytes.Buffer   // before the island had a log
	exited  chan struct{}

	listed  chan struct{} // closed once listing is complete, or will never be
	listing grid.Listing
}

// islandProgram finds the program, beside this one or else on PATH.
var islandProgram = sync.OnceValues(func() (string, error) {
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

// startProcess starts an island that may use the devices which a selector names, and on a CPU, so many threads.
func startProcess(selector string, threads int) (*process, error) {
	program, err := islandProgram()
	if err != nil {
		return nil, err
	}
	listing, listingEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer listingEnd.Close()

	command := exec.Command(program, "local", "--device", selector)
	p := &process{command: command, exited: make(chan struct{}), listed: make(chan struct{})}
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

// awaitListing returns the island's devices, or its reason for having none.
func (p *process) awaitListing(ctx context.Context) (grid.Listing, error) {
	select {
	case <-ctx.Done():
		return grid.Listing{}, context.Cause(ctx)
	case <-p.listed:
	}
	if len(p.listing.Chosen) > 0 {
		return p.listing, nil
	}
	<-p.exited
	cause, state := causeIn(p.printed.Bytes()), p.command.ProcessState
	if state.ExitCode() == cli.BadInput {
		return grid.Listing{}, cli.Refuse("%s", cause)
	}
	return grid.Listing{}, fmt.Errorf("%s (%s: %v)", cause, p.command.Path, state)
}

// work gives the island its assignment, and dismisses it when ctx ends. It returns how the process ended.
func (p *process) work(ctx context.Context, a grid.Assignment, log *os.File) string {
	start, _ := log.Seek(0, io.SeekEnd)
	a.Log = log.Name()
	_ = gob.NewEncoder(p.input).Encode(a) // It fails only if the process has ended.
	defer context.AfterFunc(ctx, func() { _ = p.input.Close() })()
	<-p.exited

	_, _ = p.printed.WriteTo(log) // The state is still told.
	said, _ := io.ReadAll(io.NewSectionReader(log, start, 16<<20))
	return fmt.Sprintf("%s (%v; see %s)", causeIn(said), p.command.ProcessState, log.Name())
}

func (p *process) kill() { _ = p.command.Process.Kill() } // It may have gone already.

// end returns when the process has gone.
func (p *process) end() {
	p.kill()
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
