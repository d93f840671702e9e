package front

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/minimum"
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

	// These follow from the points and the record, and are kept only to save time.
	cover        *cover // may be nil
	recordFrame  frame
	recordVolume int64 // in that frame
}

// NewArchive returns an empty archive.
func (f *Front) NewArchive() answer.Archive {
	return &archive{Front: f, record: stored.Record{Best: stored.Fitness(core.Worst())}}
}

func (f *Front) capacity() int { return max(f.size, leastCapacity) }

func (a *archive) Finds() core.Finds { return core.Finds{Best: a.best, Undominated: a.points} }

func (a *archive) Record() stored.Record     { return a.record }
func (a *archive) SetRecord(r stored.Record) { a.record, a.recordFrame = r, frame{} }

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
		scored := a.Reassess(candidate)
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
		if a.cover != nil {
			a.recordFrame, a.recordVolume = a.cover.frame, a.cover.total
		}
	}
	return gained
}

// deservesRepair holds for a point that would be on the front but for its violation, such as one from a float32
// device, or beside an equality. While no point is feasible, even an expensive one is worth a try at doubling generations.
func (a *archive) deservesRepair(p point, generation int64, affordable int) bool {
	if a.Outputs != nil {
		return false
	}
	if len(a.points) == 0 {
		return affordable >= 0 && minimum.RepairIsDue(generation)
	}
	return affordable > 0 && !addsNothing(p.Costs, a.points)
}

// insert offers feasible points, and reports whether any was taken.
func (a *archive) insert(candidates []point) (changed bool) {
	candidates = undominated(slices.DeleteFunc(slices.Clone(candidates), func(p point) bool { return addsNothing(p.Costs, a.points) }))
	if len(candidates) == 0 {
		return false
	}
	// Those that dominate a point take its place first, so that no exchange can leave the front worse than it was.
	survivors, successors := slices.Clone(a.points), []point(nil)
	for _, p := range candidates {
		before := len(survivors)
		survivors = slices.DeleteFunc(survivors, func(old point) bool { return core.NoWorse(p.Costs, old.Costs) })
		if len(survivors) < before {
			successors = append(successors, p)
		}
	}
	all := slices.Concat(survivors, candidates)
	slices.SortFunc(all, byCosts)
	if f := a.extentOf(all).frame().rounded(); a.cover == nil || !a.cover.frame.equal(f) {
		a.cover = newCover(a.rays(), f, slices.Concat(survivors, successors))
	} else {
		for _, p := range successors {
			a.cover.offer(p, a.capacity())
		}
	}
	changed = len(successors) > 0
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
	var recorded []point
	var members []*member
	for _, costs := range a.record.Front {
		recorded, members = append(recorded, point{Costs: costs}), append(members, now.frame.member(point{Costs: costs}))
	}
	for k := range a.Objectives {
		if bestClaim(now.slots, k) > bestClaim(members, k)+leastAdvance {
			return true
		}
	}
	if !a.recordFrame.equal(now.frame) {
		a.recordFrame, a.recordVolume = now.frame, newCover(now.rays, now.frame, recorded).total
	}
	var alone int64
	for _, own := range now.own {
		alone += own
	}
	enough := leastGrowth * float64(now.total)
	if now.size == a.capacity() {
		enough = max(enough, reshuffle*float64(alone))
	}
	return float64(now.total-a.recordVolume) > enough
}
