package objective

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/study"
	"github.com/skerry-ea/skerry/internal/trials"
)

// Exchange is an island's way to its run's study. It fills in who is asking. After an error, the request is sent again.
type Exchange func(study.Request) (study.Response, error)

// ErrStudyClosed says that the study will have no more of the engines' points scored.
var ErrStudyClosed = errors.New("the study has ended its search")

const (
	// Workers with nothing to do ask again after a pause, which doubles.
	shortestPause, longestPause = 5 * time.Millisecond, 500 * time.Millisecond
	// A quick program gets the calls of so many seconds in hand, so that it does not wait for the study.
	secondsInHand, mostInHand = 0.005, 256
	longestSilence            = 20 * time.Millisecond
	// A request has at most so many numbers in its claims, unless it has only one, and so many results.
	mostClaimed, mostResults = 1 << 14, 64
	longestFailure           = 2000 // bytes
)

// Crew is a host's workers under a study. Each makes a call as soon as it is free, for the study or for an engine.
type Crew struct {
	host     *Host
	exchange Exchange
	ctx      context.Context // of the calls
	dismiss  context.CancelFunc
	offers   chan []*claim
	ended    chan call
	gone     chan struct{} // closed when the study has had the last results
	heard    chan struct{} // signals each response

	mu      sync.Mutex
	signal  study.Signal
	leaders [][]float64
	busy    bool // it had calls in hand after the last response

	// Only the goroutine of run uses these.
	claims  []*claim         // that have no ruling yet
	calling map[int64]*claim // the trials in hand, each with the claim that it will settle, or nil
	waiting []study.Order    // for a worker
	running int
	results []study.Result
	seconds float64 // of a recent call
}

// claim is a point of an engine's.
type claim struct {
	values []float64
	score  **core.Fitness
	done   *sync.WaitGroup
}

// settle takes nil for a point that will not be scored.
func (c *claim) settle(score *core.Fitness) {
	*c.score = score
	c.done.Done()
}

// call is a trial that has ended.
type call struct {
	study.Result
	fitness *core.Fitness // nil unless it informs
}

// Join puts the host's workers under a study. They begin at once.
func (h *Host) Join(exchange Exchange) *Crew {
	h.crew = &Crew{
		host: h, exchange: exchange, signal: study.EnginesWait, calling: map[int64]*claim{}, seconds: secondsInHand,
		offers: make(chan []*claim), ended: make(chan call, h.Workers), gone: make(chan struct{}), heard: make(chan struct{}, 1),
	}
	h.crew.ctx, h.crew.dismiss = context.WithCancel(h.ctx)
	go h.crew.run()
	return h.crew
}

// close cuts short the calls that are under way, and waits until the study has been told.
func (c *Crew) close() {
	c.dismiss()
	<-c.gone
}

// Searching reports whether the engines are to search, with the best points from when they first were. If
// they are not, it waits a little for the study's next word. An error says why the host has stopped.
func (c *Crew) Searching() (searching bool, leaders [][]float64, err error) {
	c.mu.Lock()
	searching, leaders = c.signal == study.EnginesSearch, c.leaders
	c.mu.Unlock()
	if !searching {
		select {
		case <-c.heard:
		case <-c.ctx.Done():
		case <-time.After(100 * time.Millisecond):
		}
	}
	return searching, leaders, context.Cause(c.host.ctx)
}

// Busy reports whether calls are under way.
func (c *Crew) Busy() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.busy
}

// score is Host.Score, by way of the study.
func (c *Crew) score(points [][]float64) ([]*core.Fitness, error) {
	var done sync.WaitGroup
	scores, claims := make([]*core.Fitness, len(points)), make([]*claim, len(points))
	done.Add(len(points))
	for i, genes := range points {
		c.host.task.Bounds.Clamp(genes)
		claims[i] = &claim{c.host.task.Problem.Decode(genes), &scores[i], &done}
	}
	select {
	case c.offers <- claims:
		done.Wait()
	case <-c.gone:
	}
	if err := context.Cause(c.host.ctx); err != nil || !slices.Contains(scores, nil) {
		return scores, err
	}
	return scores, ErrStudyClosed
}

// run talks to the study whenever there is news, and otherwise after a pause.
func (c *Crew) run() {
	defer close(c.gone)
	for pause := shortestPause; c.ctx.Err() == nil; {
		request := c.request()
		response, err := c.exchange(request)
		busy := false
		if err == nil {
			busy = c.follow(request, response)
		}
		if !busy {
			busy = c.awaitNews(pause)
		}
		pause = min(2*pause, longestPause)
		if busy {
			pause = shortestPause
		}
		c.workOffHand()
		c.takeNews()
	}
	c.leave()
}

// workOffHand waits until the calls in hand have all begun, unless they turn out to be slow.
func (c *Crew) workOffHand() {
	for patience := time.After(longestSilence); len(c.waiting) > 0; {
		select {
		case ended := <-c.ended:
			c.take(ended)
		case <-patience:
			return
		}
	}
}

// awaitNews reports whether a call has ended, or an engine has brought points, within a pause.
func (c *Crew) awaitNews(pause time.Duration) bool {
	select {
	case ended := <-c.ended:
		c.take(ended)
		return true
	case claims := <-c.offers:
		c.claims = append(c.claims, claims...)
		return true
	case <-time.After(pause):
	case <-c.ctx.Done():
	}
	return false
}

func (c *Crew) request() study.Request {
	workers := c.host.Workers
	inHand := workers + int(min(mostInHand, float64(workers)*max(0, secondsInHand/c.seconds-1)))
	r := study.Request{
		Workers: workers, Results: c.results[:min(len(c.results), mostResults)], Holding: slices.Collect(maps.Keys(c.calling)),
		Room: max(0, inHand-len(c.calling)), Idle: max(0, workers-len(c.calling)), WantsLeaders: c.leaders == nil,
	}
	for _, untold := range c.results[len(r.Results):] {
		r.Holding = append(r.Holding, untold.Number)
	}
	for _, claim := range c.claims[:min(len(c.claims), 2*r.Room+16, max(1, mostClaimed/c.host.task.Bounds.Genes()))] {
		r.Claims = append(r.Claims, claim.values)
	}
	return r
}

// follow acts on a response, and reports whether another request would get something now.
func (c *Crew) follow(request study.Request, response study.Response) (again bool) {
	c.results = c.results[len(request.Results):]
	for _, order := range response.Orders {
		c.calling[order.Number], c.waiting = nil, append(c.waiting, order)
	}
	c.startCalls()

	var later []*claim
	for k, ruling := range response.Rulings {
		switch claim := c.claims[k]; {
		case ruling.Call > 0:
			c.calling[ruling.Call] = claim
		case ruling.Known && ruling.Fitness == nil:
			claim.settle(new(core.Worst()))
		case ruling.Known:
			claim.settle(ruling.Fitness)
		default:
			later = append(later, claim)
		}
	}
	ruledOnAll := len(response.Rulings) == len(request.Claims) && len(later) < len(request.Claims)
	c.claims = append(c.claims[len(response.Rulings):], later...)
	if response.Engines == study.EnginesStop {
		c.dropClaims()
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	c.signal, c.busy = response.Engines, len(c.calling) > 0
	if c.signal == study.EnginesSearch && c.leaders == nil {
		c.leaders = append([][]float64{}, response.Leaders...)
	}
	select {
	case c.heard <- struct{}{}:
	default:
	}
	gotTooFew := 0 < len(response.Orders) && len(response.Orders) < request.Idle
	return len(c.results) > 0 || gotTooFew || ruledOnAll && len(c.claims) > len(later)
}

func (c *Crew) dropClaims() {
	for _, claim := range c.claims {
		claim.settle(nil)
	}
	c.claims = nil
}

// takeNews takes in the calls that have ended and the points that have come, with no wait.
func (c *Crew) takeNews() {
	for {
		select {
		case ended := <-c.ended:
			c.take(ended)
		case claims := <-c.offers:
			c.claims = append(c.claims, claims...)
		default:
			return
		}
	}
}

func (c *Crew) take(ended call) {
	if claim := c.calling[ended.Number]; claim != nil {
		claim.settle(ended.fitness)
	}
	delete(c.calling, ended.Number)
	c.results, c.running, c.seconds = append(c.results, ended.Result), c.running-1, max(1e-6, 0.9*c.seconds+0.1*ended.Seconds)
	c.startCalls()
}

func (c *Crew) startCalls() {
	for ; len(c.waiting) > 0 && c.running < c.host.Workers; c.running++ {
		go func(order study.Order) { c.ended <- c.call(order) }(c.waiting[0])
		c.waiting = c.waiting[1:]
	}
}

func (c *Crew) call(order study.Order) call {
	result := study.Result{Number: order.Number, State: trials.Withdrawn}
	if c.ctx.Err() != nil {
		return call{Result: result}
	}
	began := time.Now()
	reply, err := c.host.call(c.ctx, c.host.task.Problem.Values(order.Values))
	result.Seconds = time.Since(began).Seconds()
	switch {
	case errors.Is(err, errCutShort):
		result.State, result.Failure = trials.Lost, err.Error()
		return call{Result: result}
	case err != nil:
		result.State, result.Failure = trials.Failed, err.Error()[:min(len(err.Error()), longestFailure)]
		return call{result, new(core.Worst())}
	}
	reply.Constraints, reply.Outputs = slices.Clone(reply.Constraints), slices.Clone(reply.Outputs) // A function may use its slices again.
	result.State, result.Reply = trials.Answered, trials.StoredReply(reply)
	return call{result, new(c.host.task.Problem.Assess(order.Values, reply).Fitness)}
}

// leave waits for the calls in hand to end, and tells the study of them if it can be reached.
func (c *Crew) leave() {
	c.dropClaims()
	for c.running > 0 {
		c.take(<-c.ended)
	}
	for results := range slices.Chunk(c.results, mostResults) {
		if _, err := c.exchange(study.Request{Results: results}); err != nil {
			return // It will take them for lost.
		}
	}
}
