// Package operators is the engine for genetic algorithms, evolution strategies,
// CMA-ES, differential evolution and particle swarms. The operators themselves are OpenCL C, in
// kernels/; docs/operators.md describes them.
//
// Go programs use it through island.Optimize.
package operators

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/engine"
	"github.com/skerry-ea/skerry/internal/objective"
)

// Config is what an engine is made from.
type Config struct {
	Device clgpu.Device
	Bits   int // in a real on the device
	engine.Settings
	Bounds    core.Bounds
	Levels    []float64 // for each gene, the number of values of its discrete variable, or 0
	SubjectTo bool      // the run has constraints of its own, beside any that a program gives
	Evaluator objective.Evaluator
	Stream    core.Stream
	Learns    bool // the engine gives the leaders of searches that end, and is given elites
}

// Engine evolves demes on a device. What it does depends only on its Config
// and the migrants that it admits, not on how the generations are cut into calls.
type Engine struct {
	device    *population
	searches  searches
	kept      int   // individuals of a deme that get no child: elites, or parents under plus selection
	exchange  int64 // generations between exchanges among demes, or 0
	sendBest  bool
	algorithm string
	bounds    core.Bounds

	evaluations int64
	offered     core.Fitness // the best fitness that TakeCandidates has returned
	rival       core.Fitness // the best that other engines have reached
}

// Purposes of the host's random numbers, distinct from those in kernels/deme.cl.
const (
	toShape uint32 = 1<<31 + iota
	toExchange
	toSend
	toAdmit
)

// New builds the kernels and seeds the population.
func New(c Config) (*Engine, error) {
	return newInShape(c, shapeFor)
}

func newInShape(c Config, shapeFor func(Config, *method) shape) (*Engine, error) {
	m := newMethod(c)
	s := shapeFor(c, m)
	p := newPopulation(c, s, m)
	if p.groupLimit > 0 {
		// These kernels need so many registers that a group must be smaller than the device's largest.
		p.queue.Close()
		c.Device.MaxGroupSize = p.groupLimit
		return newInShape(c, shapeFor)
	}
	e := &Engine{
		device: p, searches: newSearches(c, algorithmOf(c.Algorithm), s), kept: m.kept,
		sendBest: c.Migration.Send == "best", offered: core.Worst(), rival: core.Worst(), algorithm: c.Algorithm.Name, bounds: c.Bounds,
	}
	if s.demes > 1 {
		e.exchange = *c.Migration.BetweenDemes
	}
	e.device.seed(e.searches.beginAll(0), e.searches.demes)
	e.warmUp(c)
	e.device.readSurvey()
	if err := e.device.queue.Err(); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// warmUp launches each kernel that the run needs, since some drivers compile it only then.
// Odd slots go in the opposite order, so that two islands share that work.
func (e *Engine) warmUp(c Config) {
	launches := []func(){e.device.layout.warmUp, e.device.survey}
	if e.exchange > 0 || c.Migration.Topology != "none" {
		launches = append(launches, func() { e.device.admit(0, nil) })
	}
	if c.Stream.Slot%2 == 1 {
		slices.Reverse(launches)
	}
	for _, launch := range launches {
		launch()
	}
}

// Close frees the device.
func (e *Engine) Close() { e.device.queue.Close() }

// Demes is the number of demes.
func (e *Engine) Demes() int { return e.device.demes }

// Round is a number of generations that takes some milliseconds: a power of two.
func (e *Engine) Round() int64 { return e.device.round }

// Review is the number of generations between two looks for demes to restart.
func (e *Engine) Review() int64 { return e.device.review }

// Layout names the way in which the population lies on the device.
func (e *Engine) Layout() string {
	if e.device.staged {
		return "staged"
	}
	return "resident"
}

// EvaluationSeconds is a guess at what an evaluation takes, to compare with another engine's.
func (e *Engine) EvaluationSeconds() float64 { return e.device.evaluationSeconds }

// Best is the best fitness that the engine has held.
func (e *Engine) Best() core.Fitness { return e.device.findings.bestSoFar }

// SetRival tells the engine of a fitness that others have reached. Demes that will never catch
// up with it restart sooner.
func (e *Engine) SetRival(best core.Fitness) { e.rival = best }

// TakeEndings returns the searches that have ended since the last call.
func (e *Engine) TakeEndings() (endings []core.Ending) {
	endings, e.searches.endings = e.searches.endings, nil
	return endings
}

// After a round the device may run ahead by 1/headStartPart of it. That is enough to cover the
// host's work between rounds, and little to lose when a migrant arrives.
const headStartPart = 8

// Advance evolves up to the given generation. It stops earlier if the next generation would
// take the engine's total of evaluations past allowance.
func (e *Engine) Advance(generation, allowance int64) error {
	for device, began := e.device, e.device.generation; device.queue.Err() == nil; {
		next, each := e.searches.evaluationsDue(e.kept)
		uninterrupted := min(until(device.generation, e.exchange), until(device.generation, e.searches.reviewEvery))
		if device.generation >= generation || allowance-e.evaluations < next {
			device.layout.headStart(min(uninterrupted, (device.generation-began)/headStartPart))
			device.readSurvey()
			break
		}
		n := min(generation-device.generation, 1+(allowance-e.evaluations-next)/each, uninterrupted)
		from := device.generation
		unscored, err := device.layout.evolve(n)
		device.survey()
		e.evaluations += next + (device.generation-from-1)*each - unscored
		e.searches.markScored()
		if err != nil {
			device.readSurvey()
			return err
		}
		e.exchangeAndRestart()
	}
	return e.device.queue.Err()
}

// until is the number of generations up to the next multiple of period, if there is one.
func until(generation, period int64) int64 {
	if period == 0 {
		return math.MaxInt64
	}
	return period - generation%period
}

// exchangeAndRestart does the exchange between demes and the restarts that are due at this
// generation.
func (e *Engine) exchangeAndRestart() {
	device := e.device
	due := func(period int64) bool { return until(device.generation, period) == period }
	if due(e.exchange) {
		device.exchange(1+e.draw(toExchange, device.demes-1), e.searches.openEvery)
		for d := 0; d < device.demes; d += e.searches.openEvery {
			e.searches.demes[d].hasMigrants = true
		}
	}
	if due(e.searches.reviewEvery) {
		device.readSurvey()
		best := slices.MinFunc([]core.Fitness{e.Best(), e.rival}, core.Compare)
		if ended := e.searches.restartSettled(device.findings.demes, best, device.generation, device.leaderOf()); len(ended) > 0 {
			device.seed(ended, e.searches.demes)
		}
	}
}

func (e *Engine) draw(purpose uint32, n int) int {
	return core.Below(e.device.stream.Draw(0, e.device.generation, purpose)[0], n)
}

// Progress says how far the engine has come.
func (e *Engine) Progress() core.Progress {
	p := core.Progress{Generation: e.device.generation, Evaluations: e.evaluations, Restarts: e.searches.restarts}
	p.Next, _ = e.searches.evaluationsDue(e.kept)
	found := e.device.findings
	if spread := found.demes[found.bestDeme].spread; spread < math.Inf(1) {
		p.Spread = &spread
	}
	return p
}

// TakeCandidates returns up to n individuals, the best first, whose fitness on the device is
// better than that of any returned before.
func (e *Engine) TakeCandidates(n int) (candidates []core.Individual, err error) {
	if !e.Best().Better(e.offered) {
		return nil, e.device.queue.Err()
	}
	stats := e.device.findings.demes
	var demes []int
	for d, s := range stats {
		if s.bestSoFar.Better(e.offered) {
			demes = append(demes, d)
		}
	}
	slices.SortStableFunc(demes, func(a, b int) int { return core.Compare(stats[a].bestSoFar, stats[b].bestSoFar) })
	for _, d := range demes[:min(n, len(demes))] {
		candidates = append(candidates, core.Individual{Genes: engine.AsDecimals(e.device.readBestSoFar(d), e.device.Bits), Fitness: stats[d].bestSoFar})
	}
	e.offered = e.Best()
	return candidates, e.device.queue.Err()
}

// Emigrants returns copies of the individuals that the run's policy sends:
// the best of the best deme, or random ones of a random deme.
func (e *Engine) Emigrants() ([][]float64, error) {
	deme := e.draw(toSend, e.device.demes)
	if e.sendBest {
		deme = e.device.findings.bestDeme
	}
	return e.device.readEmigrants(deme), e.device.queue.Err()
}

// Admit puts migrants into open demes, to be scored in the next
// generation. It returns how many it had room for.
func (e *Engine) Admit(migrants [][]float64) (admitted int, err error) {
	every := e.searches.openEvery
	open := core.CeilDiv(e.device.demes, every)
	for k, first := 0, e.draw(toAdmit, open); k < open && admitted < len(migrants); k++ {
		deme := (first + k) % open * every
		if current := &e.searches.demes[deme]; !current.closed {
			n := min(len(migrants)-admitted, current.size/2, maxImmigrants)
			e.device.admit(deme, migrants[admitted:admitted+n])
			admitted, current.hasMigrants = admitted+n, true
		}
	}
	return admitted, e.device.queue.Err()
}
