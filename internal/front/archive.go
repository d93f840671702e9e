package front

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/stored"
)

const (
	// leastCapacity is enough points to tell how far a front reaches and whether it grows, however few are asked for.
	leastCapacity = 100

	// A front has gained when its hypervolume has grown by this part, or an end has moved by this part of the range.
	leastGrowth, leastAdvance = 2e-4, 2e-3
	// reshuffle is the growth that may come from only spacing the points better, as a part of what each covers alone.
	reshuffle = 0.03

	// roundWork is what scoring may cost the host after a round, in additions.
	roundWork      = 5e6
	mostCandidates = 128
)

// archive keeps the undominated points that together have the most hypervolume, as SMS-EMOA does (Beume et al., 2007).
// A point leaves only for one that dominates it, adds more, or is a new end.
type archive struct {
	*Front
	best   *point  // in the first objective; until one is feasible, the one that breaks the constraints least
	points []point // never changed in place

	record stored.Record // at the last gain

	// These follow from the points, and are kept only to save time. They may be nil.
	cover, recordCover *cover
}

// NewArchive returns an empty archive.
func (f *Front) NewArchive() answer.Archive {
	return &archive{Front: f, record: stored.Record{Best: stored.Fitness(core.Worst())}}
}

func (f *Front) capacity() int { return max(f.size, leastCapacity) }

func (a *archive) Finds() core.Finds { return core.Finds{Best: a.best, Undominated: a.points} }

func (a *archive) Record() stored.Record     { return a.record }
func (a *archive) SetRecord(r stored.Record) { a.record, a.recordCover = r, nil }

func (a *archive) Batch() int { return int(min(max(2, roundWork/a.Work()), mostCandidates)) }

func (a *archive) Merge(finds core.Finds) {
	a.considerBest(finds.Best)
	switch {
	case len(a.points) > 0 || len(finds.Undominated) > a.capacity():
		a.insert(finds.Undominated)
	case len(finds.Undominated) > 0:
		a.points = finds.Undominated
	}
	if len(a.points) == 0 && a.Finds().Fitness().Feasible() {
		a.insert([]point{*a.best})
	}
}

func (a *archive) considerBest(p *point) {
	if p != nil && p.Better(a.Finds().Fitness()) {
		a.best = p
	}
}

func (a *archive) Submit(candidates []core.Individual, generation int64) (gained bool) {
	var feasible []point
	n := float64(len(a.continuous))
	repairs := int(roundWork / (20 * (a.SlopesWork() + n*n + overhead))) // that this round can afford
	for _, candidate := range candidates {
		a.Bounds.Clamp(candidate.Genes)
		scored := a.Score(candidate.Genes)
		if scored.Finite() && !scored.Feasible() && a.deservesRepair(scored, generation, repairs) {
			scored = a.Repair(scored)
			repairs--
		}
		a.considerBest(&scored)
		if scored.Feasible() {
			feasible = append(feasible, scored)
		}
	}
	if len(a.points) == 0 && len(feasible) == 0 {
		gained = a.Finds().Fitness().Gains(core.Fitness(a.record.Best))
	} else {
		changed := a.insert(feasible)
		gained = changed && a.hasGrown()
	}
	if gained {
		record := stored.Record{Best: stored.Fitness(a.best.Fitness)}
		for _, p := range a.points {
			record.Front = append(record.Front, p.Costs)
		}
		a.SetRecord(record)
	}
	return gained
}

// deservesRepair holds for a point that would be on the front but for its violation, such as one from a float32
// device, or beside an equality. While no point is feasible, even an expensive one is worth a try at doubling generations.
func (a *archive) deservesRepair(p point, generation int64, affordable int) bool {
	if len(a.points) == 0 {
		return affordable >= 0 && generation >= core.Review && generation&(generation-1) == 0
	}
	return affordable > 0 && !addsNothing(p.Costs, a.points)
}

// insert offers feasible points, and reports whether any was taken.
func (a *archive) insert(candidates []point) (changed bool) {
	candidates = undominated(slices.DeleteFunc(slices.Clone(candidates), func(p point) bool { return addsNothing(p.Costs, a.points) }))
	if len(candidates) == 0 {
		return false
	}
	all := slices.DeleteFunc(slices.Clone(a.points), func(p point) bool { return addsNothing(p.Costs, candidates) })
	all = append(all, candidates...)
	slices.SortFunc(all, byCosts)
	if f := a.extentOf(all).frame().rounded(); a.cover == nil || !a.cover.frame.equal(f) {
		a.cover = newCover(a.rays(), f, a.points)
	}
	for _, p := range candidates {
		taken := a.cover.offer(p, a.capacity())
		changed = changed || taken
	}
	if changed {
		a.points = a.cover.points()
	}
	return changed
}

// hasGrown compares the points with those of the record, in one frame.
func (a *archive) hasGrown() bool {
	now := a.cover
	if a.recordCover == nil || !a.recordCover.frame.equal(now.frame) {
		var points []point
		for _, costs := range a.record.Front {
			points = append(points, point{Costs: costs})
		}
		a.recordCover = newCover(now.rays, now.frame, points)
	}
	for k := range a.Objectives {
		if now.bestClaim(k) > a.recordCover.bestClaim(k)+leastAdvance {
			return true
		}
	}
	var alone int64
	for _, own := range now.own {
		alone += own
	}
	enough := leastGrowth * float64(now.total)
	if now.size == a.capacity() {
		enough = max(enough, reshuffle*float64(alone))
	}
	return float64(now.total-a.recordCover.total) > enough
}

func (c *cover) bestClaim(k int) float64 {
	best := math.Inf(-1)
	for _, m := range c.slots {
		if m != nil {
			best = max(best, m.claim(k))
		}
	}
	return best
}
