package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func tool(t *testing.T, args ...string) *process {
	return start(t, append([]string{"island"}, append(args, "--device="+testkit.Device())...)...)
}

func TestDevicesAndBench(t *testing.T) {
	for want, args := range map[string][]string{"FLOAT64": {"devices"}, "M evaluations/s": {"bench", "--set=stop.time=50ms"}} {
		got := tool(t, args...).exits(0).stdout.String()
		if !strings.Contains(got, want) {
			t.Errorf("%v printed %s", args, got)
		}
	}
	var result spec.Result
	testkit.Check(t, json.Unmarshal([]byte(tool(t, "bench", write(t, endless), "--json").exits(0).stdout.String()), &result))
	if result.Stop != spec.StopTime || !testkit.Near(result.Objective, 1, 1e-3) {
		t.Errorf("a file with no end gave %+v", result)
	}
	tool(t, "bench", "nowhere.yaml").exits(2, "nowhere.yaml")
	start(t, "SKERRY_TOKEN=any", "island", "join", "nats://"+freeAddress(t), "--http=8080").exits(2, "HOST:PORT")
}

func TestAProfileCountsLaunchesAndKeepsTheSource(t *testing.T) {
	// Rounds of 1, 1 and 2 generations.
	folder := filepath.Join(t.TempDir(), "kernels")
	printed := tool(t, "profile", "--set=stop.generations=4", "--source="+folder).exits(0).stdout.String()
	for _, want := range []string{`launch de\.evolve +3 .* \d+%\n`, `launch de\.survey +3 `, `read a buffer`, `idle +\d`, `moves \d`, `Building de took`} {
		if !regexp.MustCompile(want).MatchString(printed) {
			t.Errorf("%s is not in\n%s", want, printed)
		}
	}
	if source := string(testkit.Must(os.ReadFile(filepath.Join(folder, "de.cl")))); !strings.Contains(source, "cos_turns((1e+00) *") {
		t.Errorf("the objective is not in\n%s", source)
	}
}

func TestTheSourceIsKeptWhenItDoesNotCompile(t *testing.T) {
	folder, cost := t.TempDir(), writeFile(t, "cost.cl", []byte("real cost(variables v, table data) { return misspelt; }"))
	tool(t, "profile", "--set=minimize={opencl: "+cost+"}", "--source="+folder).exits(2, "cost.cl:1")
	if source := string(testkit.Must(os.ReadFile(filepath.Join(folder, "de.cl")))); !strings.Contains(source, "misspelt") {
		t.Errorf("the objective is not in\n%s", source)
	}
}

// The checks themselves are tested in their own package.
func TestVerifyShowsEachCheckAndCanBeInterrupted(t *testing.T) {
	p := tool(t, "verify")
	testkit.Eventually(t, "a check has passed", func() bool { return strings.Contains(p.stdout.String(), "ok      random numbers") })
	p.signal(syscall.SIGINT)
	printed := p.exits(130).stdout.String()
	if strings.Contains(printed, "passed") || strings.Contains(printed, "FAILED") {
		t.Errorf("it printed %s", printed)
	}
}
