package island

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/elites"
	"github.com/skerry-ea/skerry/internal/engine"
)

// maxLogShare gives a secondary from a quarter of the primary's time to four times it.
const maxLogShare = 2

// portfolio is an island's engines, which run at the same time. For each
// generation of the primary, a secondary earns a number of evaluations. That
// number follows from counts and never from a clock, so a portfolio repeats as
// exactly as one engine does.
type portfolio struct {
	primary     engine.Engine
	secondaries []*secondary
	members     []engine.Member // the primary, if it is one, and the secondaries

	// takesTurns has the engines advance one after another, so that their points reach a study in the same order in every run.
	takesTurns bool

	elites  elites.Lineages // at the last rebalancing
	ends    []elites.End    // the leaders of the searches that have ended since, and other islands' elites
	endings []core.Ending   // the independent ones, until they are taken

	record  core.Fitness  // the best at the last rebalancing
	retired core.Progress // the counts of the search on the host, and of secondaries that earlier settings had
}

type secondary struct {
	engine.Secondary
	logShare int   // its time is the primary's times two to this power
	credit   int64 // evaluations that it has earned and not spent
}

func newPortfolio(set engine.Set, bounds core.Bounds) *portfolio {
	p := &portfolio{primary: set.Primary, elites: elites.NewLineages(bounds), record: core.Worst()}
	if member, ok := set.Primary.(engine.Member); ok {
		p.members = append(p.members, member)
	}
	p.add(set.Secondaries)
	return p
}

func (p *portfolio) add(secondaries []engine.Secondary) {
	for _, s := range secondaries {
		p.secondaries, p.members = append(p.secondaries, &secondary{Secondary: s}), append(p.members, s.Member)
	}
}

// engines lists them all, the primary first.
func (p *portfolio) engines() []engine.Engine {
	engines := []engine.Engine{p.primary}
	for _, s := range p.secondaries {
		engines = append(engines, s.Member)
	}
	return engines
}

func (p *portfolio) close() {
	for _, e := range p.engines() {
		e.Close()
	}
}

// rebalanceEvery is the number of generations between changes of the secondaries' shares.
// A portfolio that has or awaits any has a primary that is a member.
func (p *portfolio) rebalanceEvery() int64 { return 2 * p.members[0].Review() }

func (p *portfolio) round() int64 {
	if len(p.secondaries) == 0 {
		return p.primary.Round()
	}
	return min(max(1, p.primary.Round()/2), p.rebalanceEvery())
}

// best is the engine that has found the best individual.
func (p *portfolio) best() engine.Engine {
	return slices.MinFunc(p.engines(), func(a, b engine.Engine) int { return core.Compare(a.Best(), b.Best()) })
}

// progress has the primary's generations, the best engine's spread, and the counts of all.
func (p *portfolio) progress() core.Progress {
	total := p.primary.Progress()
	total.Spread = p.best().Progress().Spread
	add := func(other core.Progress) {
		total.Evaluations += other.Evaluations
		total.Restarts += other.Restarts
	}
	add(p.retired)
	for _, s := range p.secondaries {
		add(s.Progress())
	}
	return total
}

// advance evolves up to a generation of the primary, within a total of allowance evaluations.
func (p *portfolio) advance(generation, allowance int64) error {
	if len(p.secondaries) == 0 {
		return p.primary.Advance(generation, allowance-p.retired.Evaluations)
	}
	for {
		now := p.progress()
		left, perGeneration := allowance-now.Evaluations, now.Next
		if now.Generation >= generation || left < now.Next {
			return nil
		}
		for _, s := range p.secondaries {
			perGeneration += p.rate(s, now.Next)
		}
		review := p.members[0].Review()
		n := min(generation-now.Generation, review-now.Generation%review, max(1, left/perGeneration))
		if err := p.advanceTogether(now, n, left-n*now.Next); err != nil {
			return err
		}
		if (now.Generation+n)%p.rebalanceEvery() == 0 {
			p.rebalance()
		}
	}
}

// rate is the evaluations that a secondary earns while the primary makes the given number.
func (p *portfolio) rate(s *secondary, evaluations int64) int64 {
	speed := min(1, p.members[0].EvaluationSeconds()/s.EvaluationSeconds())
	return 1 + int64(math.Ldexp(float64(evaluations)*speed, s.logShare))
}

// advanceTogether takes the primary n generations on, while the secondaries spend
// their credit, up to spare evaluations between them.
func (p *portfolio) advanceTogether(from core.Progress, n, spare int64) error {
	var running sync.WaitGroup
	errs := make([]error, 1+len(p.secondaries))
	for k, s := range p.secondaries {
		s.credit += n * p.rate(s, from.Next)
		before, budget := s.Progress(), min(s.credit, spare)
		if budget >= before.Next {
			spare -= budget
			running.Go(func() {
				errs[1+k] = s.Advance(math.MaxInt64, before.Evaluations+budget)
				s.credit -= s.Progress().Evaluations - before.Evaluations
			})
			if p.takesTurns {
				running.Wait()
			}
		}
	}
	errs[0] = p.primary.Advance(from.Generation+n, math.MaxInt64)
	running.Wait()
	return cmp.Or(errs...)
}

// rebalance gives more of the device to the engine that has improved the best.
// While none does, the shares go back towards being equal. It also brings the elites up to date.
func (p *portfolio) rebalance() {
	best := p.best()
	gained := best.Best().Gains(p.record)
	for _, s := range p.secondaries {
		switch {
		case gained && best == s.Member:
			s.logShare = min(s.logShare+1, maxLogShare)
		case gained:
			s.logShare = max(s.logShare-1, -maxLogShare)
		default:
			s.logShare -= cmp.Compare(s.logShare, 0)
		}
	}
	p.gatherEndings()
	p.elites, p.ends = p.elites.With(p.ends, p.demes()), nil
	p.setRecord(best.Best())
}

func (p *portfolio) gatherEndings() {
	for _, e := range p.members {
		for _, ending := range e.TakeEndings() {
			if ending.Independent {
				p.endings = append(p.endings, ending)
			}
			if ending.Leader != nil {
				p.offerElite(*ending.Leader, ending.Lineage)
			}
		}
	}
}

// offerElite keeps a point that may become an elite at the next rebalancing. Without secondaries there is none.
func (p *portfolio) offerElite(point core.Individual, lineage int64) {
	if len(p.secondaries) > 0 {
		p.ends = append(p.ends, elites.End{Individual: point, Lineage: lineage})
	}
}

// takeEndings returns the independent searches that have ended since the last call.
func (p *portfolio) takeEndings() (endings []core.Ending) {
	p.gatherEndings()
	endings, p.endings = p.endings, nil
	return endings
}

// setRecord also tells the engines, each of which measures its demes against the record, and gives them the elites.
func (p *portfolio) setRecord(record core.Fitness) {
	p.record = record
	for _, e := range p.members {
		e.SetRival(record)
		e.SetElites(p.elites)
	}
}

// takeCandidates returns the best n of the engines' candidates, the best first.
func (p *portfolio) takeCandidates(n int) (all []core.Individual, err error) {
	for _, e := range p.engines() {
		candidates, err := e.TakeCandidates(n)
		if err != nil {
			return nil, err
		}
		all = append(all, candidates...)
	}
	slices.SortStableFunc(all, core.ByFitness)
	return all[:min(n, len(all))], nil
}

// demes counts the demes of all engines.
func (p *portfolio) demes() (n int) {
	for _, e := range p.engines() {
		n += e.Demes()
	}
	return n
}
