// Package e2e tests the two commands as a user runs them: as real processes.
package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// bin is the folder of the programs under test: $SKERRY_TEST_BIN, or a fresh build.
var bin = os.Getenv("SKERRY_TEST_BIN")

func TestMain(m *testing.M) {
	if bin == "" {
		bin = testkit.Must(os.MkdirTemp("", "skerry-e2e"))
		defer os.RemoveAll(bin)
		for program, cgo := range map[string]string{"../cmd/coordinator": "0", "../cmd/island": "1", "github.com/nats-io/nats-server/v2": "0"} {
			build := exec.Command("go", "build", "-o", bin, program)
			build.Env = append(os.Environ(), "CGO_ENABLED="+cgo)
			if output, err := build.CombinedOutput(); err != nil {
				panic(string(output))
			}
		}
	}
	m.Run()
}

// output is what a process has printed so far.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

type process struct {
	t              testing.TB
	command        *exec.Cmd
	stdout, stderr output
	done           chan struct{}
}

// start runs a program, after any NAME=value arguments, until the test ends.
func start(t testing.TB, args ...string) *process {
	return startWith(t, "", args...)
}

// startWith is start with a text for standard input.
func startWith(t testing.TB, input string, args ...string) *process {
	program := slices.IndexFunc(args, func(arg string) bool { return !strings.Contains(arg, "=") })
	path := args[program]
	if !filepath.IsAbs(path) {
		path = filepath.Join(bin, path)
	}
	p := &process{t: t, command: exec.Command(path, args[program+1:]...), done: make(chan struct{})}
	p.command.Env = slices.Concat(os.Environ(), []string{"SKERRY_TOKEN="}, args[:program])
	p.command.Dir, p.command.Stdout, p.command.Stderr = t.TempDir(), &p.stdout, &p.stderr
	p.command.Stdin = strings.NewReader(input)
	testkit.Check(t, p.command.Start())
	go func() {
		defer close(p.done)
		_ = p.command.Wait()
	}()
	t.Cleanup(func() {
		running := !p.ended()
		p.signal(syscall.SIGKILL)
		<-p.done
		if said := p.stderr.String(); running && t.Failed() {
			t.Logf("%v was still running, and last said:\n%s", p.command.Args, said[max(0, len(said)-3000):])
		}
	})
	return p
}

func (p *process) signal(s syscall.Signal) { _ = p.command.Process.Signal(s) }

func (p *process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// exits waits for the exit code, and for each of the phrases on standard error.
func (p *process) exits(code int, phrases ...string) *process {
	p.t.Helper()
	testkit.Eventually(p.t, fmt.Sprint(p.command.Args, " ends"), p.ended)
	said := p.stderr.String()
	lacks := func(phrase string) bool { return !strings.Contains(said, phrase) }
	if got := p.command.ProcessState.ExitCode(); got != code || slices.ContainsFunc(phrases, lacks) || !lacks("goroutine ") {
		p.t.Fatalf("%v: exit %d, want %d and %q\n%s", p.command.Args, got, code, phrases, said)
	}
	return p
}

// says waits for a pattern on standard error, and returns its group.
func (p *process) says(pattern string) (found string) {
	p.t.Helper()
	testkit.Eventually(p.t, "it says "+pattern, func() bool {
		ended, match := p.ended(), regexp.MustCompile(pattern).FindStringSubmatch(p.stderr.String())
		if match != nil {
			found = match[1]
		} else if ended {
			p.t.Fatalf("it ended without saying %s:\n%s", pattern, &p.stderr)
		}
		return match != nil
	})
	return found
}

// shell runs a script, and returns what it printed.
func shell(t testing.TB, format string, args ...any) string {
	t.Helper()
	return start(t, "/bin/sh", "-ec", fmt.Sprintf(format, args...)).exits(0).stdout.String()
}

// run is a "coordinator run".
type run struct {
	*process
	out   string
	token string // for a status page that is not on loopback
	args  []string
}

const (
	sphere = `
variables: {x: {min: -5, max: 5, count: 8}}
minimize: 1 + sum((x[i] - i/4)^2 for i in range(8))
`
	endless = sphere + "stop: {converged: false}\n"
)

func write(t testing.TB, runFile string) string { return writeFile(t, "test.yaml", []byte(runFile)) }

func writeFile(t testing.TB, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	testkit.Check(t, os.WriteFile(path, data, 0o600))
	return path
}

// startRun starts a run file. Flags that start with a capital are its environment.
func startRun(t testing.TB, file string, flags ...string) run {
	out := filepath.Join(t.TempDir(), "out")
	return run{process: &process{t: t}, args: []string{"coordinator", "run", file, "--json", "--islands=2", "--http=127.0.0.1:0", "--device=" + testkit.Device()}}.
		again(append([]string{"--out=" + out}, flags...)...)
}

// again starts the same command, with further flags.
func (r run) again(flags ...string) run {
	r.args = slices.Clone(r.args)
	for _, flag := range flags {
		if flag[0] >= 'A' && flag[0] <= 'Z' {
			r.args = slices.Insert(r.args, 0, flag)
		} else if r.args = append(r.args, flag); strings.HasPrefix(flag, "--out=") {
			r.out = strings.TrimPrefix(flag, "--out=")
		}
	}
	r.process = start(r.t, r.args...)
	return r
}

func (r run) file(name string) string {
	return string(testkit.Must(os.ReadFile(filepath.Join(r.out, name))))
}

// result waits for the exit, and checks that what was printed is what was saved.
func (r run) result(code int, phrases ...string) (result spec.Result) {
	r.t.Helper()
	r.exits(code, phrases...)
	if r.stdout.String() != r.file("result.json") {
		r.t.Fatalf("printed %s\nbut saved %s", &r.stdout, r.file("result.json"))
	}
	testkit.Check(r.t, json.Unmarshal([]byte(r.stdout.String()), &result))
	return result
}

func (r run) page() string { return r.says(`status page +(\S+)\n`) }
func (r run) url() string  { return r.says(`island join (\S+)\s`) }

// until polls the status until it satisfies holds.
func (r run) until(what string, holds func(spec.Result) bool) (status spec.Result) {
	r.t.Helper()
	testkit.Eventually(r.t, what, func() bool {
		request := testkit.Must(http.NewRequest(http.MethodGet, r.page()+"/api/v1/status", nil))
		request.SetBasicAuth("", r.token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			r.t.Fatalf("waiting until %s: %v\n%s", what, err, &r.stderr)
		}
		defer response.Body.Close()
		testkit.Check(r.t, json.NewDecoder(response.Body).Decode(&status))
		return holds(status)
	})
	return status
}

// all holds if there are n islands and each satisfies holds.
func all(n int, holds func(spec.IslandResult) bool) func(spec.Result) bool {
	return func(r spec.Result) bool {
		return len(r.Islands) == n && !slices.ContainsFunc(r.Islands, func(i spec.IslandResult) bool { return !holds(i) })
	}
}

func evolving(i spec.IslandResult) bool { return i.State == spec.Running && i.Objective != nil }
func trading(i spec.IslandResult) bool  { return i.Sent > 0 && i.Received > 0 }

// join starts an island of the test's own.
func (r run) join(flags ...string) *process {
	url := r.url()
	return start(r.t, slices.Concat([]string{
		"SKERRY_TOKEN=" + strings.TrimSpace(r.file("token")), "POCL_MAX_PTHREAD_COUNT=1", "island", "join", url, "--device=" + testkit.Device(),
	}, flags)...)
}

// children lists the processes that this one has started.
func (p *process) children() (pids []int) {
	for _, file := range testkit.Must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", p.command.Process.Pid))) {
		text, _ := os.ReadFile(file) // The thread may have ended.
		for field := range strings.FieldsSeq(string(text)) {
			pids = append(pids, testkit.Must(strconv.Atoi(field)))
		}
	}
	return pids
}

func awaitGone(t testing.TB, pids []int) {
	t.Helper()
	if len(pids) == 0 {
		t.Fatal("there were no processes to wait for")
	}
	testkit.Eventually(t, "the islands have gone", func() bool {
		return !slices.ContainsFunc(pids, func(pid int) bool {
			stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
			return err == nil && !bytes.Contains(stat, []byte(") Z"))
		})
	})
}
