package e2e

import (
	"bytes"
	"fmt"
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
)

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
