package statuspage

import (
	"bufio"
	"encoding/json"
	"io"
	"math"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

// served is a server on loopback, of a snapshot that the test may replace.
type served struct {
	*Server
	t     *testing.T
	shown atomic.Pointer[Snapshot]
	stops atomic.Int64
}

func serve(t *testing.T, first Snapshot) *served {
	s := &served{t: t}
	s.shown.Store(&first)
	s.Server = testkit.Must(Serve(Config{
		Address: "127.0.0.1:0", Key: "key", Token: "secret", Snapshot: func() Snapshot { return *s.shown.Load() }, Stop: func() { s.stops.Add(1) },
	}))
	t.Cleanup(func() { _ = s.http.Close() })
	return s
}

func (s *served) open(method, path, authorization string) *http.Response {
	request := testkit.Must(http.NewRequest(method, "http://"+s.Address().String()+path, nil))
	request.Header.Set("Authorization", authorization)
	response := testkit.Must(http.DefaultClient.Do(request))
	s.t.Cleanup(func() { _ = response.Body.Close() })
	return response
}

func (s *served) gives(path string, code int, phrases ...string) {
	s.t.Helper()
	response := s.open(http.MethodGet, path, "Bearer key")
	body := string(testkit.Must(io.ReadAll(response.Body)))
	for _, phrase := range phrases {
		if response.StatusCode != code || !strings.Contains(body, phrase) {
			s.t.Errorf("%s: want %d and %q, got %d and\n%.2000s", path, code, phrase, response.StatusCode, body)
		}
	}
}

func running() Snapshot {
	return Snapshot{
		Result: spec.Result{Format: 1, Name: "tin", State: spec.Running, Objective: 2.5, Feasible: true, Evaluations: 700, Islands: []spec.IslandResult{
			{Slot: 0, State: spec.Running, Objective: new(2.5), Sent: 4}, {Slot: 3, State: spec.Lost},
		}},
		Islands: []Island{{Slot: 0, SavedAt: time.Now()}, {Slot: 3}},
		History: []convergence.Sample{{Seconds: 1, Evaluations: 700, Objective: 2.5}},
	}
}

func TestRoutesFollowTheRun(t *testing.T) {
	s := serve(t, Snapshot{Result: spec.Result{State: spec.Waiting, Objective: math.NaN()}})
	s.gives("/api/v1/status", 200, `"state":"waiting"`, `"objective":null`)
	s.gives("/api/v1/history", 200, "[]")
	s.gives("/metrics", 200, "skerry_objective NaN\n")

	s.shown.Store(new(running()))
	s.gives("/", 200, `id="convergence"`, "</html>\n")
	s.gives("/api/v1/history", 200, `[{"seconds":1,"evaluations":700,"objective":2.5}]`)
	s.gives("/api/v1/result", 202, `"state":"running"`)
	s.gives("/metrics", 200, `skerry_state{state="running"} 1`, "skerry_objective 2.5\n", "# TYPE skerry_evaluations_total counter",
		`skerry_islands{state="lost"} 1`, `skerry_island_migrants_sent_total{slot="0"} 4`, `skerry_island_checkpoint_age_seconds{slot="0"}`)

	ended := running()
	ended.Result.State = spec.Finished
	s.shown.Store(new(ended))
	s.gives("/api/v1/result", 202, `"state":"finished"`) // It has yet to be polished.
	ended.Final = true
	s.shown.Store(new(ended))
	s.gives("/api/v1/result", 200, `"objective":2.5`)
	s.gives("/api/v1/result?wait", 200, `"objective":2.5`)
}

func TestResultWaitsForTheEnd(t *testing.T) {
	s := serve(t, running())
	time.AfterFunc(50*time.Millisecond, func() {
		s.shown.Store(&Snapshot{Result: spec.Result{Format: 1, State: spec.Finished}, Final: true})
		close(s.closing)
	})
	s.gives("/api/v1/result?wait", 200, `"state":"finished"`)
}

func TestStopTakesABearerTokenEvenOnLoopback(t *testing.T) {
	s := serve(t, running())
	for _, c := range []struct {
		method, authorization string
		code                  int
		stops                 int64
	}{
		{"POST", "", 401, 0}, {"POST", "Bearer wrong", 401, 0}, {"POST", "Basic bWU6c2VjcmV0", 401, 0},
		{"POST", "Bearer key", 401, 0},
		{"GET", "Bearer secret", 405, 0}, {"POST", "Bearer secret", 200, 1},
	} {
		if code := s.open(c.method, "/api/v1/stop?key=key", c.authorization).StatusCode; code != c.code || s.stops.Load() != c.stops {
			t.Errorf("%+v: %d, after %d stops", c, code, s.stops.Load())
		}
	}
}

func TestEventsEndWithALastView(t *testing.T) {
	s := serve(t, running())
	var views []view
	for lines := bufio.NewScanner(s.open(http.MethodGet, "/api/v1/events?key=key", "").Body); lines.Scan(); {
		if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
			var v view
			testkit.Check(t, json.Unmarshal([]byte(data), &v))
			views = append(views, v)
			if len(views) == 2 {
				s.shown.Store(&Snapshot{Result: spec.Result{Format: 1, State: spec.Finished}})
				close(s.closing)
			}
		}
	}
	if len(views) < 3 || views[0].Last || len(views[0].Islands) != 2 || !views[len(views)-1].Last || views[len(views)-1].Result.State != spec.Finished {
		t.Errorf("got %+v", views)
	}
}

func TestCloseDoesNotWaitForAPageThatDoesNotRead(t *testing.T) {
	vast := running()
	vast.Result.Name = strings.Repeat("x", 16<<20) // More than a socket holds.
	s := serve(t, vast)
	s.open(http.MethodGet, "/api/v1/events?key=key", "")
	began := time.Now()
	s.Close()
	if time.Since(began) > patience/2 {
		t.Errorf("it took %v", time.Since(began))
	}
}

func TestALongHistoryIsThinnedButKeepsItsEnds(t *testing.T) {
	s := running()
	for i := range 1999 {
		s.History = append(s.History, convergence.Sample{Seconds: float64(2 + i)})
	}
	if got := viewOf(s, false).History; len(got) != runSamples || got[0].Seconds != 1 || got[runSamples-1].Seconds != 2000 {
		t.Errorf("got %v", got)
	}
}

func TestAListingIsSentOnlyWhenItHasChanged(t *testing.T) {
	listed := func(numbers ...int64) Snapshot {
		s := running()
		s.Trials, s.Problem = &trials.Listing{}, &problem.Problem{}
		for _, number := range numbers {
			s.Trials.Trials = append(s.Trials.Trials, trials.Trial{Number: number, State: trials.Answered, Reply: spec.Evaluation{Cost: math.Inf(1)}})
		}
		return s
	}
	s := serve(t, listed(1))
	var events []string
	for lines := bufio.NewScanner(s.open(http.MethodGet, "/api/v1/events?key=key", "").Body); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "data: ") {
			events = append(events, strconv.Itoa(strings.Count(lines.Text(), `"number"`)))
		}
		if len(events) == 3 && lines.Text() == "" {
			s.shown.Store(new(listed(1, 2)))
			close(s.closing)
		}
	}
	if got := strings.Join(events, " "); !regexp.MustCompile(`^1 0( 0)+ 2( 0)+$`).MatchString(got) {
		t.Errorf("the events list %s trials", got)
	}
}
