// Package e2e tests the two commands as a user runs them: as real processes.
//
// Each formula, population size, algorithm or precision that is new to the suite costs seconds of
// compiling, so tests reuse the problems here and in examples/. Bounds, demes and stop rules cost nothing.
// Tests that mostly wait for timeouts are parallel. They start after the others, with their kernels built.
package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/serve"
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

// run is a "coordinator run".
type run struct {
	*process
	out  string
	args []string
}

const (
	sphere = `
variables: {x: {min: -5, max: 5, count: 8}}
minimize: 1 + sum((x[i] - i/4)^2 for i in range(8))
`
	endless = sphere + "stop: {converged: false}\n"

	// valley is Rosenbrock's in tiny steps, which leave the host no slope to follow. It takes far longer to descend than a test runs.
	valley = `
variables: {x: {min: -5, max: 5, count: 300}}
minimize: floor(1e9*sum(100*(x[i+1] - x[i]^2)^2 + (1 - x[i])^2 for i in range(299)))/1e9
population: {demes: 2}
stop: {converged: false}
`
)

func write(t testing.TB, runFile string) string { return writeFile(t, "test.yaml", []byte(runFile)) }

func writeFile(t testing.TB, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	testkit.Check(t, os.WriteFile(path, data, 0o600))
	return path
}

// startRun starts a run file. Flags of the form NAME=value go into its environment.
func startRun(t testing.TB, file string, flags ...string) run {
	out := filepath.Join(t.TempDir(), "out")
	return run{process: &process{t: t}, args: []string{"coordinator", "run", file, "--json", "--islands=2", "--http=127.0.0.1:0", "--device=" + testkit.Device()}}.
		again(append([]string{"--out=" + out}, flags...)...)
}

// startSeeded starts a run that goes the same way every time, as one with several islands does not.
func startSeeded(t testing.TB, file string, flags ...string) run {
	return startRun(t, file, append([]string{"--islands=1", "--set=seed=1"}, flags...)...)
}

// again starts the same command, with further flags.
func (r run) again(flags ...string) run {
	r.args = slices.Clone(r.args)
	for _, flag := range flags {
		if flag[0] >= 'A' && flag[0] <= 'Z' {
			r.args = slices.Insert(r.args, 0, flag)
		} else {
			r.args = append(r.args, flag)
		}
		if out, found := strings.CutPrefix(flag, "--out="); found {
			r.out = out
		}
	}
	r.process = start(r.t, r.args...)
	return r
}

func (r run) file(name string) string {
	return string(testkit.Must(os.ReadFile(filepath.Join(r.out, name))))
}

// savedToken is the token that the coordinator made, when it was given none.
func (r run) savedToken() string { return strings.TrimSpace(r.file("token")) }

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
func (r run) url() string  { return r.says(`island join '?([^'\s]+)'?\s`) }

// route is the address of one of the page's routes, with the key.
func (r run) route(path string) string { return strings.Replace(r.page(), "/?", path+"?", 1) }

// until polls the status until it satisfies holds.
func (r run) until(what string, holds func(spec.Result) bool) (status spec.Result) {
	r.t.Helper()
	remote := testkit.Must(serve.NewRemote(r.page(), "", ""))
	testkit.Eventually(r.t, what, func() bool {
		latest, err := remote.Status(context.Background())
		if err != nil {
			r.t.Fatalf("waiting until %s: %v\n%s", what, err, &r.stderr)
		}
		status = *latest
		return holds(status)
	})
	return status
}

func (r run) status() spec.Result {
	r.t.Helper()
	return r.until("it answers", func(spec.Result) bool { return true })
}

// stop asks the run to finish, as "coordinator stop" does.
func (r run) stop(token string) {
	r.t.Helper()
	_, err := testkit.Must(serve.NewRemote(r.page(), grid.Token(token), "")).Stop(r.t.Context())
	testkit.Check(r.t, err)
}

// all holds if there are n islands and each satisfies holds.
func all(n int, holds func(spec.IslandResult) bool) func(spec.Result) bool {
	return func(r spec.Result) bool {
		return len(r.Islands) == n && !slices.ContainsFunc(r.Islands, func(i spec.IslandResult) bool { return !holds(i) })
	}
}

func evolving(i spec.IslandResult) bool  { return i.State == spec.Running && i.Objective != nil }
func migrating(i spec.IslandResult) bool { return i.Sent > 0 && i.Received > 0 }

// join starts an island of the test's own.
func (r run) join(flags ...string) *process {
	url := r.url()
	return start(r.t, slices.Concat([]string{
		"SKERRY_TOKEN=" + r.savedToken(), "POCL_MAX_PTHREAD_COUNT=1", "island", "join", url, "--device=" + testkit.Device(),
	}, flags)...)
}

const often = "--checkpoint=50ms"

func checkpointed(i spec.IslandResult) bool { return evolving(i) && i.Checkpoint > 0 }

// contents is every file below a folder.
func contents(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	testkit.Check(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = string(testkit.Must(os.ReadFile(path)))
		}
		return err
	}))
	return files
}

// slotIs holds once a slot's island is in a state.
func slotIs(slot int, state spec.State) func(spec.Result) bool {
	return func(r spec.Result) bool { return slot < len(r.Islands) && r.Islands[slot].State == state }
}

// receives waits until a slot has taken in more migrants than it has now.
func (r run) receives(slot int) {
	r.t.Helper()
	before := r.until("it is there", slotIs(slot, spec.Running)).Islands[slot].Received
	r.until(fmt.Sprint(slot, " receives"), func(s spec.Result) bool { return s.Islands[slot].Received > before+20 })
}

func freeAddress(t testing.TB) string { return testkit.Address(testkit.Port(t)) }

func example(name string) string { return testkit.Must(filepath.Abs("../examples/" + name)) }
