package coordinator

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/grid"
)

// fleet is the island processes that the coordinator starts on its own machine.
type fleet struct {
	program string
	devices []device // by slot
	advice  string   // on a GPU that OpenCL cannot see

	running sync.WaitGroup
	tethers []io.Closer // an island stops when its standard input closes
	kill    context.CancelFunc
}

// device is an entry of "island devices --json".
type device struct {
	Index int    `json:"index"`
	Name  string `json:"name"`
	GPU   bool   `json:"gpu"`
}

// planFleet gives each island a device. By default there is an island for each
// GPU, or two that share the CPU.
func planFleet(ctx context.Context, islands *int, selector string) (f *fleet, err error) {
	f = &fleet{}
	if islands != nil && *islands == 0 {
		return f, nil
	}
	if f.program, err = findIsland(); err != nil {
		return nil, err
	}
	chosen, err := f.listDevices(ctx, selector)
	if err != nil {
		return nil, err
	}
	count := len(chosen)
	if islands != nil {
		count = *islands
	} else if !chosen[0].GPU {
		count, chosen = 2, chosen[:1]
	}
	for slot := range count {
		f.devices = append(f.devices, chosen[slot%len(chosen)])
	}
	return f, nil
}

func findIsland() (string, error) {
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
}

func (f *fleet) listDevices(ctx context.Context, selector string) ([]device, error) {
	output, err := exec.CommandContext(ctx, f.program, "devices", "--json", "--device", selector).Output()
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.As(err, &exit) && exit.ExitCode() == cli.BadInput:
		return nil, cli.Refuse("%s", lastWords(exit.Stderr))
	case errors.As(err, &exit):
		return nil, fmt.Errorf("%s (island devices: %w)", lastWords(exit.Stderr), err)
	case err != nil:
		return nil, err
	}
	var listing struct {
		Chosen []device `json:"chosen"`
		Advice string   `json:"advice"`
	}
	if err := json.Unmarshal(output, &listing); err != nil || len(listing.Chosen) == 0 {
		return nil, fmt.Errorf("%s does not list devices as Skerry's island does", f.program)
	}
	f.advice = listing.Advice
	return listing.Chosen, nil
}

func (f *fleet) size() int { return len(f.devices) }

// start starts the islands. The roll hears of each one's end, or failure to start.
func (f *fleet) start(url string, out *folder, roll *roll) {
	var ctx context.Context
	ctx, f.kill = context.WithCancel(context.Background())
	for slot := range f.devices {
		command, err := f.launch(ctx, slot, url, out)
		if err != nil {
			roll.exited(slot, err.Error())
			continue
		}
		f.running.Go(func() {
			_ = command.Wait() // The state says the same.
			log, _ := os.ReadFile(out.islandLog(slot))
			roll.exited(slot, fmt.Sprintf("%s (%v; see %s)", lastWords(log), command.ProcessState, out.islandLog(slot)))
		})
	}
}

func (f *fleet) launch(ctx context.Context, slot int, url string, out *folder) (*exec.Cmd, error) {
	log, err := os.Create(out.islandLog(slot))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	command := exec.CommandContext(ctx, f.program, "join", url, "--local",
		"--slot", strconv.Itoa(slot), "--device", strconv.Itoa(f.devices[slot].Index))
	command.Stdout, command.Stderr = log, log
	// The last value of a name counts, so the user's own thread settings win.
	threads := strconv.Itoa(max(1, (runtime.GOMAXPROCS(0)+f.size()-1-slot)/f.size()))
	command.Env = append([]string{"POCL_MAX_PTHREAD_COUNT=" + threads}, os.Environ()...)
	command.Env = append(command.Env, grid.TokenVariable+"="+string(out.token))
	// In a group of its own, Ctrl-C reaches it only by way of the coordinator.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	tether, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	f.tethers = append(f.tethers, tether)
	return command, command.Start()
}

// stop asks the islands to go, and kills those that are left at the deadline.
func (f *fleet) stop(deadline context.Context) {
	for _, tether := range f.tethers {
		_ = tether.Close() // It is closed already if the island has gone.
	}
	defer f.kill()
	defer context.AfterFunc(deadline, f.kill)()
	f.running.Wait()
}

// lastWords picks the cause out of what a process printed: the first line that
// is not a log entry, which is also the head of any crash dump.
func lastWords(output []byte) string {
	for line := range bytes.Lines(output) {
		if text := strings.TrimSpace(string(line)); text != "" && !json.Valid(line) {
			return text
		}
	}
	return "it ended without a word"
}
