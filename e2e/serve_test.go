package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/skerry-ea/skerry/internal/serve"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

const serverToken = "the server's token"

// gridServer is a "coordinator serve", which keeps its addresses when it starts again.
type gridServer struct {
	*process
	out, page string
	args      []string
	remote    *serve.Remote
}

func startServer(t testing.TB, flags ...string) *gridServer {
	address := freeAddress(t)
	s := &gridServer{process: &process{t: t}, out: filepath.Join(t.TempDir(), "out"), page: "http://" + address}
	s.args = append([]string{"SKERRY_TOKEN=" + serverToken, "coordinator", "serve", "--out=" + s.out, "--http=" + address, "--device=" + testkit.Device()}, flags...)
	s.remote = testkit.Must(serve.NewRemote(s.page, serverToken, ""))
	s.start()
	return s
}

func (s *gridServer) start() {
	s.process = start(s.t, s.args...)
	s.says(`status page +(\S+)\n`)
}

func (s *gridServer) restartAfter(signal syscall.Signal) {
	s.signal(signal)
	<-s.done
	s.start()
}

// client starts a command of the coordinator's with the token.
func (s *gridServer) client(args ...string) *process {
	return start(s.t, append([]string{"SKERRY_TOKEN=" + serverToken, "coordinator"}, args...)...)
}

func (s *gridServer) submit(file string, flags ...string) (id string) {
	s.t.Helper()
	return strings.TrimSpace(s.client(append([]string{"submit", file, s.page}, flags...)...).exits(0).stdout.String())
}

// result waits for the end of a run.
func (s *gridServer) result(id string, code int, phrases ...string) (result spec.Result) {
	s.t.Helper()
	printed := s.client("status", s.page, id, "--wait", "--json").exits(code, phrases...).stdout.String()
	testkit.Check(s.t, json.Unmarshal([]byte(printed), &result))
	return result
}

func (s *gridServer) until(id, what string, holds func(spec.Result) bool) (status spec.Result) {
	s.t.Helper()
	testkit.Eventually(s.t, what, func() bool {
		d := testkit.Must(s.remote.Detail(s.t.Context(), id))
		if !d.Ended.IsZero() {
			s.t.Fatalf("the run has ended before %s: %+v", what, d.Entry)
		}
		status = *d.Result
		return holds(status)
	})
	return status
}

func (s *gridServer) join(flags ...string) *process {
	return start(s.t, slices.Concat([]string{
		"SKERRY_TOKEN=" + serverToken, "POCL_MAX_PTHREAD_COUNT=1", "island", "join", s.says(`island join '?([^'\s]+)'?\s`), "--device=" + testkit.Device(),
	}, flags)...)
}

// get returns one of the pages, as a browser with the key would get it.
func (s *gridServer) get(path string) string {
	s.t.Helper()
	response := testkit.Must(http.Get(strings.Replace(s.says(`status page +(\S+)\n`), "/?", path+"?", 1)))
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		s.t.Fatalf("%s answers with %s", path, response.Status)
	}
	return string(testkit.Must(io.ReadAll(response.Body)))
}

// line is a fit whose answer is the slope. The host reaches its target, so it compiles nothing.
func line(t testing.TB, slope int) string {
	data := writeFile(t, "line.csv", fmt.Appendf(nil, "x,y\n1,%d\n2,%d\n3,%d\n4,%d\n", slope+1, 2*slope-1, 3*slope-1, 4*slope+1))
	return write(t, fmt.Sprintf("name: line %d\ndata: %q\nvariables: {a: [0, 1000]}\nfit: y ~ a*x\nstop: {target: 4.000000001}\n", slope, data))
}

func hasSlope(r spec.Result, slope int) bool {
	return r.State == spec.Finished && r.Feasible && testkit.Near(r.Variables[0].Numbers[0], float64(slope), 1e-4)
}

func TestAServerTakesRunsAndGivesTheirResults(t *testing.T) {
	s := startServer(t, "--islands=1")
	waiting := s.client("submit", line(t, 7), s.page, "--wait", "--json", "--set=name=<b>").exits(0)
	id, out := waiting.says(`submitted (\w+)`), filepath.Join(t.TempDir(), "fetched")
	s.client("fetch", s.page, id, "--out="+out).exits(0)
	if fetched := string(testkit.Must(os.ReadFile(filepath.Join(out, "result.json")))); fetched != waiting.stdout.String() || !hasSlope(s.result(id, 0), 7) {
		t.Fatalf("printed %s\nand fetched %s", &waiting.stdout, fetched)
	}
	s.client("check", filepath.Join(out, "run.yaml")).exits(0)
	if list := s.get("/"); !strings.Contains(list, id) || !strings.Contains(list, `\u003cb\u003e`) {
		t.Errorf("the page lacks the run:\n%s", list)
	}
	if !strings.Contains(s.get("/runs/"+id+"/"), `id="report"`) {
		t.Error("the run's page is not its report")
	}

	s.client("stop", s.page+"/runs/"+id+"/").exits(0)

	withKey := s.says(`status page +(\S+)\n`)
	start(t, "coordinator", "submit", line(t, 1), withKey).exits(2, "SKERRY_TOKEN")
	start(t, "SKERRY_TOKEN=another", "coordinator", "submit", line(t, 1), s.page).exits(2, "SKERRY_TOKEN")
	refused := testkit.Must(http.Post(strings.Replace(withKey, "/?", statuspage.RunsPath+"?", 1), "", nil))
	defer refused.Body.Close()
	if refused.StatusCode != http.StatusUnauthorized {
		t.Errorf("a submission with the key gets %s", refused.Status)
	}
	s.client("submit", write(t, "variables: {x: [0, 1]}\nminimize: y"), s.page).exits(2, "test.yaml:2", "unknown name")
	s.client("submit", write(t, "variables: {x: [0, 1]}\nminimize: {command: [echo, 1]}"), s.page).exits(2, "--allow-command")
	s.client("submit", line(t, 1), "http://"+s.says(`island join nats://(\S+)\s`)).exits(1, "status page")
	s.client("stop", s.page).exits(2, "give the id")
	s.client("run", line(t, 1), "--out="+s.out, "--islands=0").exits(2, "another coordinator")

	if listed := s.client("status", s.page).exits(0).stdout.String(); strings.Count(listed, "\n") != 2 || !strings.Contains(listed, id) {
		t.Errorf("the list is\n%s", listed)
	}
	s.client("delete", s.page, "--older-than=1h").exits(0)
	s.client("delete", s.page, "--older-than=-1h").exits(2, "minus")
	s.client("status", s.page, id).exits(0)
	s.client("delete", s.page, "--older-than=0s").exits(0)
	s.restartAfter(syscall.SIGTERM)
	s.client("status", s.page, id).exits(2, "there is no run")
	if left := testkit.Must(os.ReadDir(filepath.Join(s.out, "runs"))); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestALongRunMakesRoomAndOutlastsTheServer(t *testing.T) {
	s := startServer(t, "--islands=0", "--turn=1s", often)
	unbegun := s.submit(line(t, 1))
	waiting := s.client("status", s.page, unbegun, "--wait")
	waiting.says(`(it waits for 1 island)`)
	s.client("stop", s.page, unbegun).exits(0)
	waiting.exits(3)

	island := s.join()
	long := s.submit(write(t, valley))
	s.until(long, "it has a checkpoint", all(1, checkpointed))
	s.client("fetch", s.page, long, "--out="+t.TempDir()).exits(1, "has not ended")
	s.client("delete", s.page, long).exits(1, "has not ended")
	if !hasSlope(s.result(s.submit(line(t, 3)), 0), 3) {
		t.Error("the short run has the wrong answer")
	}
	before := s.until(long, "it goes on", all(1, evolving))

	s.restartAfter(syscall.SIGKILL)
	second := s.join()
	s.until(long, "it has both islands, and they trade", all(2, migrating))
	island.signal(syscall.SIGTERM)
	island.exits(143)
	s.client("stop", s.page, long).exits(0)
	after := s.result(long, 0)
	if after.Stop != spec.StopInterrupted || after.Seed != before.Seed || after.Objective > before.Objective || after.Evaluations <= before.Evaluations {
		t.Errorf("it stood at %+v\nand ended at %+v", before, after)
	}
	if second.ended() {
		t.Errorf("the island has not stayed: %s", &second.stderr)
	}
}

func TestARunThatCrashesItsIslandsFailsAlone(t *testing.T) {
	s := startServer(t, "--islands=0")
	island := s.join("--allow-command")
	island.says(`(joined the server)`)
	// The program's parent is its guard, whose parent is the island's process.
	killer := writeFile(t, "killer.sh", []byte("kill -9 $(awk '/^PPid/ {print $2}' /proc/$PPID/status)\n"))
	bad := s.submit(write(t, fmt.Sprintf("variables: {x: [0, 1]}\nminimize: {command: [sh, %q, '{x}'], workers: 1}", killer)))
	good := s.submit(line(t, 5))
	if failed := s.result(bad, 1, "keep dying", "killed"); failed.State != spec.Failed {
		t.Errorf("it has %s", failed.State)
	}
	absent := s.submit(write(t, "variables: {x: [0, 1]}\nminimize: {command: [./absent, '{x}']}"))
	s.result(absent, 1, `island 0 declined the run: cannot run the program "./absent"`)
	if !hasSlope(s.result(good, 0), 5) || !hasSlope(s.result(s.submit(line(t, 6)), 0), 6) || island.ended() {
		t.Errorf("the others have suffered: %s", &island.stderr)
	}
}

func TestAProgramThatGivesWayLosesNoCall(t *testing.T) {
	s := startServer(t, "--islands=1", "--allow-command")
	folder := t.TempDir()
	program := writeFile(t, "cost.sh", fmt.Appendf(nil, "cd %q; touch began; until [ -e go ]; do sleep 0.05; done; echo $1\n", folder))
	slow := s.submit(write(t, fmt.Sprintf("variables: {x: [0, 1]}\nminimize: {command: [sh, %q, '{x}'], workers: 2}\nstop: {evaluations: 12}", program)))
	testkit.Eventually(t, "a call is under way", func() bool { return len(contents(t, folder)) > 0 })
	if !hasSlope(s.result(s.submit(line(t, 2), "--priority=1"), 0), 2) {
		t.Error("the urgent run has the wrong answer")
	}
	testkit.Check(t, os.WriteFile(filepath.Join(folder, "go"), nil, 0o600))
	s.result(slow, 0)
	if table := string(testkit.Must(os.ReadFile(filepath.Join(s.out, "runs", slow, "trials.csv")))); strings.Contains(table, "lost") {
		t.Errorf("calls were lost:\n%s", table)
	}
}

func TestEachPassesThroughAServer(t *testing.T) {
	s := startServer(t, "--islands=1")
	data := writeFile(t, "lines.csv", []byte("line,x,y\nA,1,2\nA,2,4\nA,3,6\nB,1,3\nB,2,6\nB,3,9\n"))
	id := s.submit(write(t, fmt.Sprintf("data: %q\neach: line\nvariables: {a: [0, 9]}\nfit: y ~ a*x\nstop: {target: 1e-12}", data)))
	runs, out := s.result(id, 0).Runs, t.TempDir()
	s.client("fetch", s.page, id, "--out="+out).exits(0)
	summary := string(testkit.Must(os.ReadFile(filepath.Join(out, "summary.csv"))))
	if len(runs) != 2 || !hasSlope(*runs[0], 2) || !hasSlope(*runs[1], 3) || strings.Count(summary, "\n") != 3 {
		t.Errorf("the runs are %+v\n%s", runs, summary)
	}
}

func TestAQueueOnAnOutsideNATSOutlastsItsServerAndKeepsItsSecrets(t *testing.T) {
	address := freeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	start(t, "nats-server", "-js", "-sd", t.TempDir(), "-a", host, "-p", port, "--user", "me", "--pass", "hunter2").says("(Server is ready)")
	s := startServer(t, "--nats=nats://me:hunter2@"+address, "--islands=0")
	id := s.submit(line(t, 4))
	s.args = append(s.args, "--islands=1")
	s.restartAfter(syscall.SIGKILL)
	if !hasSlope(s.result(id, 0), 4) {
		t.Error("the run has the wrong answer")
	}
	said := fmt.Sprint(&s.stderr, contents(t, s.out))
	for _, pid := range append(s.children(), s.command.Process.Pid) {
		arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)) // The run's process may have gone.
		said += string(arguments)
	}
	if strings.Contains(said, "hunter2") || strings.Contains(said, serverToken) {
		t.Error("a secret got out")
	}
}

func TestRunIsAQueueOfOne(t *testing.T) {
	r := startRun(t, line(t, 1), "--islands=0")
	var entries []statuspage.Entry
	testkit.Check(t, json.Unmarshal([]byte(start(t, "coordinator", "list", r.page(), "--json").exits(0).stdout.String()), &entries))
	if len(entries) != 1 || entries[0].Name != "line 1" {
		t.Fatalf("the list is %+v", entries)
	}
	token := "SKERRY_TOKEN=" + r.savedToken()
	start(t, token, "coordinator", "submit", line(t, 2), r.page()).exits(1, "coordinator serve")
	start(t, token, "coordinator", "stop", r.page(), entries[0].ID).exits(0)
	r.exits(3)
}
