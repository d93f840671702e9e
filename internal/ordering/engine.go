// Package ordering is the engine for problems with permutations: a memetic algorithm (Moscato, 1989).
//
// Each member of a deme has a child that is on a climb: annealing and then a descent, which take many generations and
// nearly all of the work. When that has settled, the child takes its parent's place if it is better, and the
// parent is crossed with another member for the next child. The host breeds, and keeps all state; a
// climber moves and scores every child for one generation, on the device unless the objective is on the host.
package ordering

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/elites"
	"github.com/skerry-ea/skerry/internal/engine"
	"github.com/skerry-ea/skerry/internal/objective"
	"github.com/skerry-ea/skerry/internal/task"
)

// Config is what an engine is made from.
type Config struct {
	Device clgpu.Device
	Bits   int // in a real on the device
	engine.Settings
	Task      *task.Task
	Evaluator objective.Evaluator
	Stream    core.Stream
}

// climber is a local search.
type climber interface {
	// climb takes every child one generation on, and returns the evaluations that it has made.
	climb(children []*child, generation int64, random *rand.Rand) (evaluations int64, err error)
	close()
}

// Engine evolves permutations, and any other genes beside them. It implements engine.Member, which describes its methods.
type Engine struct {
	shape
	bounds   core.Bounds
	stream   core.Stream
	sendBest bool
	migrants int // in one sending

	climber climber
	moves   *moves
	breeder *breeder
	polish  func(genes []float64) core.Individual // of the real genes, or nil

	generation, evaluations, restarts int64
	demes                             []*deme
	children                          []*child // of all demes

	best      *core.Individual // nil until one is finite
	isOffered bool             // TakeCandidates has returned the best
	front     *front           // nil with one objective
	guests    [][]float64      // the latest migrants
	endings   []core.Ending
}

// New builds the kernel, and gives every member a random child.
func New(c Config) (*Engine, error) { return newInShape(c, shapeFor(c)) }

func newInShape(c Config, s shape) (e *Engine, err error) {
	e = &Engine{
		shape: s, bounds: c.Task.Bounds, stream: c.Stream, sendBest: c.Migration.Send == "best", migrants: c.Migration.Migrants,
		moves: newMoves(c), polish: c.Task.RealsPolisher(),
	}
	if c.Task.Objectives > 1 {
		e.front = &front{objectives: c.Task.Objectives}
	}
	e.breeder = newBreeder(c, e.moves)
	switch {
	case c.Evaluator.Host != nil:
		e.climber = &hostWalk{host: c.Evaluator.Host, bounds: e.bounds, moves: e.moves, steps: s.steps}
	case s.followsRoute:
		e.climber, err = newTrips(c, s)
	default:
		e.climber, err = newWalk(c, s, e.moves)
	}
	if err != nil {
		return nil, err
	}
	random := e.random(seeding)
	for range s.demeCount {
		d := &deme{members: make([]member, s.size)}
		e.demes = append(e.demes, d)
		e.seed(d, random)
		for i := range d.members {
			e.children = append(e.children, &d.members[i].child)
		}
	}
	return e, nil
}

// The purposes of the host's random numbers.
const (
	seeding uint32 = iota
	evolving
	emigrating
)

// random returns numbers that follow from the generation, so that no snapshot needs their state.
func (e *Engine) random(purpose uint32) *rand.Rand {
	return e.stream.Random(math.MaxInt32, e.generation, purpose)
}

// Close frees the device.
func (e *Engine) Close() { e.climber.close() }

// Demes is the number of demes.
func (e *Engine) Demes() int { return len(e.demes) }

// Round is a number of generations that takes some milliseconds.
func (e *Engine) Round() int64 { return e.round }

// Layout names the way in which moves are scored.
func (e *Engine) Layout() string { return e.layout }

// Advance evolves up to a generation, within a total of allowance evaluations.
func (e *Engine) Advance(generation, allowance int64) error {
	for e.generation < generation && allowance-e.evaluations >= e.perGeneration() {
		random := e.random(evolving)
		evaluations, err := e.climber.climb(e.children, e.generation, random)
		e.evaluations += evaluations
		if err != nil {
			return err
		}
		e.generation++
		for _, c := range e.children {
			e.offer(c)
		}
		for _, d := range e.demes {
			e.tend(d, random)
		}
	}
	return nil
}

// offer keeps where a child stands, if that is the best so far or belongs on the front.
func (e *Engine) offer(c *child) {
	if c.Better(e.Best()) {
		e.best, e.isOffered = &core.Individual{Genes: slices.Clone(c.Genes), Fitness: c.Fitness, Costs: c.Costs}, false
	}
	if e.front != nil {
		c.hasJoined = e.front.offer(c.Individual) || c.hasJoined
	}
}

// Progress says how far the engine has come.
func (e *Engine) Progress() core.Progress {
	leading := slices.MinFunc(e.demes, func(a, b *deme) int { return core.Compare(a.best, b.best) })
	costs := make([]float64, len(leading.members))
	for i, m := range leading.members {
		costs[i] = m.parent.Cost
	}
	return core.Progress{
		Generation: e.generation, Evaluations: e.evaluations, Next: e.perGeneration(), Restarts: e.restarts, Spread: core.IfFinite(stat.PopStdDev(costs, nil)),
	}
}

// Best is the best fitness that a child has had at the end of a generation.
func (e *Engine) Best() core.Fitness { return core.Finds{Best: e.best}.Fitness() }

// TakeCandidates returns the news of the front if it has any points, or else the best unless that has been taken.
func (e *Engine) TakeCandidates(n int) ([]core.Individual, error) {
	if e.front != nil && len(e.front.points) > 0 {
		return e.front.take(n), nil
	}
	if e.best == nil || e.isOffered {
		return nil, nil
	}
	e.isOffered = true
	return []core.Individual{{Genes: slices.Clone(e.best.Genes), Fitness: e.best.Fitness}}, nil
}

// Emigrants returns random points of the front. Without one it returns the best, and after it the members of a random deme: its best ones, or random ones.
func (e *Engine) Emigrants() (emigrants [][]float64, err error) {
	if e.best == nil {
		return nil, nil
	}
	random := e.random(emigrating)
	if e.front != nil && len(e.front.points) > 0 {
		for range e.migrants {
			emigrants = append(emigrants, slices.Clone(e.front.points[random.IntN(len(e.front.points))].Genes))
		}
		return emigrants, nil
	}
	others := e.demes[random.IntN(len(e.demes))].parents()
	random.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	if e.sendBest {
		slices.SortStableFunc(others, core.ByFitness)
	}
	for _, i := range slices.Insert(others, 0, *e.best)[:min(e.migrants, 1+len(others))] {
		emigrants = append(emigrants, slices.Clone(i.Genes))
	}
	return emigrants, nil
}

// Admit keeps the latest migrants for demes whose own search has ended. Points that come before the first generation start a deme at once.
func (e *Engine) Admit(migrants [][]float64) (admitted int, err error) {
	var guests [][]float64
	for _, genes := range migrants[:min(len(migrants), e.mostGuests())] {
		guests = append(guests, slices.Clone(genes))
	}
	e.guests = slices.Concat(guests, e.guests[:min(len(e.guests), e.mostGuests()-len(guests))])
	if e.generation == 0 && len(guests) > 0 {
		e.demes[0].receive(e.guests)
	}
	return len(guests), nil
}

func (e *Engine) mostGuests() int { return cmp.Or(e.size/2, 1) }

// TakeEndings returns the independent searches that have ended since the last call.
func (e *Engine) TakeEndings() (endings []core.Ending) {
	endings, e.endings = e.endings, nil
	return endings
}

// Review is a placeholder. It paces a portfolio, and this engine has its device to itself.
func (*Engine) Review() int64 { return core.Review }

// EvaluationSeconds is a placeholder too, since there is no other engine to compare with.
func (e *Engine) EvaluationSeconds() float64 { return 1 }

// SetRival does nothing: the engine has none.
func (e *Engine) SetRival(core.Fitness) {}

// SetElites does nothing: a box round a permutation has no meaning.
func (e *Engine) SetElites(elites.Lineages) {}
