package operators

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// Under auto, each life of a deme draws a size of 32, 64 or 128, and a greed.
const (
	largestDrawnSize = 128
	leastGreed       = 0.1
	greatestGreed    = 0.5
)

// lives is the host's account of the demes: the shape of each, and when it has
// settled and should start again.
type lives struct {
	demes    []deme
	restarts int64

	review    int64 // generations between looks for settled demes, or 0
	hostEvery int   // demes 0, hostEvery, 2*hostEvery… admit migrants
	patience  int64
	stream    core.Stream
	size      int     // 0 to draw it
	greed     float64 // 0 to draw it
}

// deme is the present life of a deme.
type deme struct {
	size, top int
	fresh     bool         // none of it has been scored
	near      bool         // it was seeded round the deme's champion
	record    core.Fitness // its leader when it last gained
	gained    int64
}

func newLives(c Config, a spec.Algorithm, demes int) lives {
	l := lives{
		demes: make([]deme, demes), hostEvery: 1, patience: core.Patience(c.Bounds.Genes()),
		stream: c.Stream, size: c.Run.Population.Size, greed: a.P,
	}
	if *a.Restarts {
		// A good migrant takes over a fresh deme at once, so most demes get none.
		l.review, l.hostEvery = 32, 4
	}
	return l
}

func (l *lives) beginAll(generation int64) (all []int) {
	for d := range l.demes {
		l.begin(d, generation)
		all = append(all, d)
	}
	return all
}

func (l *lives) begin(d int, generation int64) {
	words := l.stream.Draw(d, generation, toShape)
	size, greed := l.size, l.greed
	if size == 0 {
		size = largestDrawnSize >> core.Below(words[0], 3)
	}
	if greed == 0 {
		greed = leastGreed + (greatestGreed-leastGreed)*float64(words[1])/(1<<32)
	}
	top := max(1, int(math.Round(greed*float64(size))))
	l.demes[d] = deme{size: size, top: top, fresh: true, record: core.Worst(), gained: generation}
}

// age notes that every deme has been through a generation.
func (l *lives) age() {
	for d := range l.demes {
		l.demes[d].fresh = false
	}
}

// births counts the evaluations of the next generation, and of each after it.
func (l *lives) births(kept int) (next, each int64) {
	for _, d := range l.demes {
		each += int64(d.size - kept)
		if d.fresh {
			next += int64(kept)
		}
	}
	return next + each, each
}

// restartSettled begins a new life for each deme that has stopped gaining, and
// lists them.
//
// A deme may hold the best point known without having closed in on it, as when
// one individual has fallen into a hole in a plateau. Its next life is spent
// near that point.
func (l *lives) restartSettled(standings []standing, generation int64) (ended []int) {
	best := slices.MinFunc(standings, func(a, b standing) int { return core.Compare(a.champion, b.champion) }).champion
	for d, s := range standings {
		if life := &l.demes[d]; s.leader.Gains(life.record) {
			life.record, life.gained = s.leader, generation
		} else if generation-life.gained >= l.patience {
			closed := s.spread <= core.GainMargin*math.Abs(s.leader.Cost)
			near := !life.near && !closed && s.leader.Finite() && !best.Better(s.leader)
			l.begin(d, generation)
			life.near = near
			l.restarts++
			ended = append(ended, d)
		}
	}
	return ended
}
