package operators

import (
	"cmp"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/objective"
)

// Scorer returns a way to score single points with the kernels that the engine
// has built. It runs a generation of a deme of its own, filled with the point,
// so the engine's demes and counts stay as they are.
func (e *Engine) Scorer() objective.Scorer {
	p := e.device.withOneDeme()
	smallest := slices.MinFunc(e.searches.demes, func(a, b search) int { return a.size - b.size })
	oneSearch := []search{{size: smallest.size, top: smallest.top, batches: 1}}
	return func(genes []float64, patches ...objective.Patch) (core.Fitness, error) {
		p.generation = 0
		p.bestSoFar.Write(0, slices.Repeat([]float64{math.Inf(1)}, p.record()))
		p.seed([]int{0}, oneSearch)
		rows := p.unpack(p.current.Read(0, p.table()), 1)
		for j, x := range genes {
			rows[j][0] = x
		}
		p.current.Write(0, p.pack(rows))

		err := objective.WithPatches(p.data, patches, func() error {
			_, err := p.layout.evolve(1)
			return err
		})
		p.survey()
		p.readSurvey()
		return p.findings.demes[0].best, cmp.Or(err, p.queue.Err())
	}
}

// withOneDeme returns another population that shares this one's kernels and
// data, and the buffers that carry nothing from one generation to the next.
func (p *population) withOneDeme() *population {
	other := *p
	other.demes, other.overlaps, other.findings, other.numbers = 1, false, findings{}, nil
	other.state, other.spare = other.newState(), p.reals(p.table())
	other.stats, other.outbox = p.reals(statsReals), p.reals(p.migrants*p.record())
	other.shapes = clgpu.NewBuffer[uint32](p.queue, shapeWords)
	switch layout := p.layout.(type) {
	case *resident:
		other.layout = &resident{population: &other, evolveKernel: layout.evolveKernel, roster: other.newRoster()}
	case *stages:
		other.lists = clgpu.NewBuffer[uint32](p.queue, 4*p.capacity())
		stages := *layout
		stages.population, stages.demePlans = &other, clgpu.NewBuffer[uint32](p.queue, 4)
		other.layout = &stages
	}
	return &other
}
