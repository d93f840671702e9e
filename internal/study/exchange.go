package study

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/surrogate"
	"github.com/skerry-ea/skerry/internal/trials"
)

const (
	// longestThought keeps an island with many idle workers from holding up the others. It asks again at once.
	longestThought = 100 * time.Millisecond
	// mostOrdered is the most numbers in the points of one response, unless it has only one point.
	mostOrdered = 1 << 14
	// Calls that take so long are worth the model's thought, where a worker would otherwise wait for the engines.
	worthFilling = 0.02 // seconds

	// leaders is how many of the best trials the engines start from.
	leaders = 4
)

// Tell takes in the results of a request, and hands out nothing.
func (s *Study) Tell(r Request) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, result := range r.Results {
		if result.Number < 1 || result.Number > int64(len(s.all)) || !result.State.HasEnded() {
			return fmt.Errorf("a malformed result for trial %d", result.Number)
		}
		t := *s.trial(result.Number)
		isNews := t.State == trials.UnderWay || t.State == trials.Lost && result.State != trials.Lost
		if isNews && t.Holder == r.Holder {
			t.State, t.Reply, t.Failure, t.Seconds = result.State, trials.ReplyOf(result.Reply), result.Failure, result.Seconds
			s.end(t)
			if t.State == trials.Answered && s.timed == 1 {
				s.dropUnlike(t.Reply)
			}
		}
	}
	return s.store()
}

// Exchange takes in a request's results, and answers the rest of it.
func (s *Study) Exchange(r Request) (Response, error) {
	for _, values := range r.Claims {
		if _, err := s.task.Problem.Encode(values); err != nil {
			return Response{}, fmt.Errorf("a malformed claim: %w", err)
		}
	}
	if err := s.Tell(r); err != nil {
		return Response{}, err
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	r.Room = min(r.Room, max(1, mostOrdered/s.task.Bounds.Genes()))
	e := &exchange{Study: s, Request: r}
	e.orderAgain()
	e.Room = min(e.Room, e.roomOnTrust(r.Island))
	e.orderRepeats()
	if s.signal() == EnginesSearch {
		e.rule()
	}
	for began := time.Now(); e.wantsProposal() && time.Since(began) < longestThought; {
		e.orderProposal()
		e.orderRepeats()
	}
	e.response.Engines = s.signal()
	if r.WantsLeaders && e.response.Engines == EnginesSearch {
		e.response.Leaders = s.leaders()
	}
	return e.response, s.store()
}

// exchange is a request, and the response to it so far.
type exchange struct {
	*Study
	Request
	response Response
}

func (e *exchange) hasRoom() bool { return len(e.response.Orders) < e.Room }

func (e *exchange) order(t trials.Trial) int64 {
	t.Island, t.Holder, t.State = e.Island, e.Holder, trials.UnderWay
	number := e.begin(t)
	e.widest = max(e.widest, len(e.underWay))
	e.response.Orders = append(e.response.Orders, Order{number, t.Values})
	return number
}

// orderAgain repeats the orders of a response that the island never got.
func (e *exchange) orderAgain() {
	for _, number := range slices.Sorted(maps.Keys(e.underWay)) {
		if t := e.trial(number); t.Holder == e.Holder && !slices.Contains(e.Holding, number) {
			e.response.Orders = append(e.response.Orders, Order{number, t.Values})
		}
	}
}

// rule answers claims, in order, until one needs a call for which there is no room.
func (e *exchange) rule() {
	for _, values := range e.Claims {
		var ruling Ruling
		switch number := e.byPoint[trials.Key(values)]; {
		case e.signal() != EnginesSearch:
			return
		case number > 0 && !e.task.Run.Noisy:
			if t := e.trial(number); t.State != trials.UnderWay {
				ruling.Known, e.knownInARow = true, e.knownInARow+1
				if t.Finite() {
					ruling.Fitness = new(t.Fitness)
				}
			}
		case e.hasRoom():
			ruling.Call, e.knownInARow = e.order(trials.Trial{Values: values, Purpose: trials.Search}), 0
		default:
			return
		}
		e.response.Rulings = append(e.response.Rulings, ruling)
		e.orderRepeats()
	}
}

// wantsProposal holds while a worker is idle in the opening. After that, it holds for one that would wait for the
// slowest call of a generation. Which do is a matter of timing, so a lone worker gets none, and its run repeats.
func (e *exchange) wantsProposal() bool {
	if len(e.response.Orders) >= min(e.Idle, e.Room) || e.dry {
		return false
	}
	if signal := e.signal(); signal != EnginesSearch {
		return signal == EnginesWait
	}
	isSlow := e.timed > 0 && e.seconds >= worthFilling*float64(e.timed)
	return e.task.Trials.Opening > 0 && isSlow && (e.Workers > 1 || len(e.islands) > 1)
}

func (e *exchange) orderProposal() {
	var values []float64
	e.think(func() {
		values = e.proposer.Propose(func(values []float64) bool {
			e.mu.Lock()
			defer e.mu.Unlock()
			return e.task.Run.Noisy || e.byPoint[trials.Key(values)] == 0
		})
	})
	if values == nil {
		e.dry = len(e.unseen) == 0 // A trial may have been lost meanwhile.
		return
	}
	e.order(trials.Trial{Values: values, Purpose: trials.Search})
}

// think brings the proposer up to date, and has it do some work. Meanwhile others may read the
// study and tell it results, but only the holder of the turn begins trials.
func (s *Study) think(work func()) {
	if !s.hasProposer {
		t := s.task
		s.proposer, s.hasProposer = surrogate.New(surrogate.Config{Problem: t.Problem, Seed: *t.Run.Seed, Budget: t.Trials.Planned, Noisy: t.Run.Noisy}), true
	}
	var news []trials.Trial
	for _, number := range s.unseen {
		t := *s.trial(number)
		if t.State == trials.Withdrawn {
			t.State = trials.Lost
		}
		news = append(news, t)
	}
	s.unseen = nil
	s.mu.Unlock()
	defer s.mu.Lock()
	for _, t := range news {
		s.proposer.Observe(t)
	}
	work()
}

// leaders returns the genes of the best few trials.
func (s *Study) leaders() (genes [][]float64) {
	var best []*trials.Trial
	for k := range s.all {
		if t := &s.all[k]; t.Purpose == trials.Search && t.Finite() {
			best = append(best, t)
			slices.SortStableFunc(best, func(a, b *trials.Trial) int { return core.Compare(a.Fitness, b.Fitness) })
			best = best[:min(len(best), leaders, max(1, mostOrdered/len(t.Values)))]
		}
	}
	for _, t := range best {
		genes = append(genes, genesOf(s.task.Problem, t.Values))
	}
	return genes
}
