package statuspage

import (
	"encoding/json"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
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

// A server keeps only the result of a run that has ended.
func TestAResultAloneGivesMetrics(t *testing.T) {
	s := serve(t, Snapshot{Result: running().Result, Final: true})
	s.gives("/metrics", 200, `skerry_island_evaluations_total{slot="3"} 0`, `skerry_islands{state="lost"} 1`)
}

func TestResultWaitsForTheEnd(t *testing.T) {
	s := serve(t, running())
	time.AfterFunc(50*time.Millisecond, func() {
		s.shown.Store(&Snapshot{Result: spec.Result{Format: 1, State: spec.Finished}, Final: true})
		s.pacer.close()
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

// message is an answer to a page.
type message struct {
	View    view
	Edition string
	Listing *struct{ Rows []any }
}

func (s *served) ask(query string) (m message) {
	response := s.open(http.MethodGet, viewPath+"?key=key&"+query, "")
	testkit.Check(s.t, json.NewDecoder(response.Body).Decode(&m))
	return m
}

func TestAFewPagesOfAPeerAreHeldAndGetTheLastView(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shown, p, answers := running(), newPacer(), make(chan *httptest.ResponseRecorder, 10)
		routes := handler(Config{Key: "key", Snapshot: func() Snapshot { return shown }}, p)
		for range cap(answers) {
			go func() {
				request, response := httptest.NewRequest(http.MethodGet, viewPath+"?key=key&wait", nil), httptest.NewRecorder()
				request.RemoteAddr = onLoopback
				routes.ServeHTTP(response, request)
				answers <- response
			}()
		}
		synctest.Wait()
		shown.Final = true
		p.close()
		for k := range cap(answers) {
			answer, wasHeld := <-answers, k >= cap(answers)-mostHeld
			if isLast, pauses := strings.Contains(answer.Body.String(), `"last":true`), answer.Header().Get("Retry-After") != ""; isLast != wasHeld || pauses == wasHeld {
				t.Errorf("answer %d: last is %v, and pauses is %v", k, isLast, pauses)
			}
		}
	})
}

func TestCloseDoesNotWaitForAPageThatDoesNotRead(t *testing.T) {
	vast := running()
	vast.Result.Name = strings.Repeat("x", 16<<20) // More than a socket holds.
	s := serve(t, vast)
	s.open(http.MethodGet, viewPath+"?key=key", "")
	began := time.Now()
	s.Close()
	if time.Since(began) > s.http.WriteTimeout/2 {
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
	first := s.ask("edition=")
	if again := s.ask("edition=" + first.Edition); len(first.Listing.Rows) != 1 || again.Listing != nil {
		t.Errorf("a page gets %+v, and then %+v", first.Listing, again.Listing)
	}
	last := listed(1, 2)
	last.Final = true
	s.shown.Store(&last)
	s.pacer.close()
	if m := s.ask("edition=" + first.Edition); !m.View.Last || len(m.Listing.Rows) != 2 {
		t.Errorf("at the end it gets %+v", m)
	}
}
