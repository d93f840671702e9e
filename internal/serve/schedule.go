package serve

import (
	"cmp"
	"math"
	"slices"
	"time"
)

const (
	// A run that has several islands shares them with a newcomer after this part of its turn.
	sharesAfter = 5
	// Every so many turns, the run that has waited longest goes first, whatever its priority.
	promotesEvery = 6
	// A turn lasts up to so many times as long while its islands have nothing to checkpoint.
	startingAllowance = 3
	// A turn that ends with no new checkpoint doubles the run's next, but only so many times: a hung kernel must not starve the others.
	mostDoublings = 4
	// A run that drains is cut short after so many turns, if another waits for that.
	drainingAllowance = 60
)

// schedule shares a server's islands among its runs. It only decides, so it is tested with no processes.
type schedule struct {
	turnLength time.Duration
	members    []*member // in the order in which they joined
	waiting    []*job
	running    []*turn
	promoted   time.Time // when a run was last promoted
}

// turn is a time for which a run has some islands: what "coordinator run" is between its start and a Ctrl-C.
type turn struct {
	job      *job
	members  []*member // one for each slot; none if the run is only to be ended
	rank     int
	began    time.Time
	length   time.Duration
	starting bool // its islands are not all evolving yet
	yielding bool // it is to end

	draining time.Time // when it began to drain; zero until then
}

func (t *turn) isOver(now time.Time) bool {
	if t.starting {
		return now.Sub(t.began) >= startingAllowance*t.length
	}
	return now.Sub(t.began) >= t.length
}

// blocks reports whether the turn keeps a run off its islands. Draining may take hours,
// so only a run that would drain in its turn waits for it.
func (t *turn) blocks(j *job) bool { return !t.yielding || !t.job.drains() || j.drains() }

// drains reports whether the run has work that no checkpoint keeps, and finishes that before it
// is suspended: the calls of a program, or the single runs of each.
func (j *job) drains() bool { return j.Program || j.Each }

// cutsShort reports whether a turn that drains must end with work under way. A single run of each need never end,
// but a call is given its limit. What is cut short is lost, so the run gets twice as long the next time.
func (s *schedule) cutsShort(t *turn, callLimit time.Duration, now time.Time) bool {
	isHeldUp := func(j *job) bool {
		return j.drains() && s.hasEnough(j, j.canUse) && slices.ContainsFunc(t.members, j.canUse)
	}
	allowed := max(drainingAllowance*s.turnLength, callLimit) << t.job.cuts
	if t.draining.IsZero() || now.Sub(t.draining) < allowed || !slices.ContainsFunc(s.waiting, isHeldUp) {
		return false
	}
	t.job.cuts++
	return true
}

// rank orders the runs that wait.
func (j *job) rank() int {
	if j.promoted {
		return math.MaxInt
	}
	return j.Priority
}

func (j *job) needs() int { return max(1, j.Islands) }

// suits reports whether an island could work on the run, were it not for its faults there.
func (j *job) suits(m *member) bool { return !m.leaving && (m.allowCommand || !j.Program) }

func (j *job) canUse(m *member) bool {
	return j.suits(m) && !j.decliners[m.name] && j.deaths[m.name] < maxDeathsOnAnIsland
}

func (j *job) mustEnd() bool { return j.Stopped || j.failure != nil }

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !keep(one) })
}

// next returns the turns that begin now, and marks those that must yield.
func (s *schedule) next(now time.Time) (begun []*turn) {
	s.promote(now)
	slices.SortStableFunc(s.waiting, func(a, b *job) int { return cmp.Or(cmp.Compare(b.rank(), a.rank()), a.since.Compare(b.since)) })
	open := slices.Clone(s.members) // the islands on which no run ahead in the queue has a claim
	waiting := slices.Clone(s.waiting)
	for i, j := range waiting {
		if j.lastFault != nil && !s.hasEnough(j, j.canUse) && s.hasEnough(j, j.suits) {
			j.failure = j.lastFault // No other island is left to try.
		}
		if j.mustEnd() {
			begun = append(begun, s.begin(j, nil, now))
			continue
		}
		if len(open) == 0 || now.Before(j.since) || !s.hasEnough(j, j.canUse) {
			continue
		}
		usable := filter(open, j.canUse)
		claimed := filter(usable, func(m *member) bool { return len(blockers(m, j)) == 0 })
		if len(claimed) >= j.needs() {
			claimed = claimed[:share(len(claimed), waiting[i:])]
			begun = append(begun, s.begin(j, claimed, now))
		} else {
			claimed = makeRoom(j, claimed, usable, now)
		}
		open = filter(open, func(m *member) bool { return !slices.Contains(claimed, m) })
	}
	s.grow(filter(open, func(m *member) bool { return len(m.turns) == 0 }), now)
	return begun
}

func (s *schedule) hasEnough(j *job, is func(*member) bool) bool {
	count := 0
	for _, m := range s.members {
		if is(m) {
			count++
		}
		if count == j.needs() {
			return true
		}
	}
	return false
}

// promote keeps runs of a high priority from starving the others.
func (s *schedule) promote(now time.Time) {
	interval := promotesEvery * s.turnLength
	if now.Sub(s.promoted) < interval {
		return
	}
	highest := math.MinInt
	for _, t := range s.running {
		highest = max(highest, t.job.Priority)
	}
	starved := filter(s.waiting, func(j *job) bool {
		return j.Priority < highest && !j.promoted && now.Sub(j.since) >= interval && s.hasEnough(j, j.canUse)
	})
	if len(starved) > 0 {
		slices.MinFunc(starved, func(a, b *job) int { return a.since.Compare(b.since) }).promoted = true
		s.promoted = now
	}
}

// share is how many of the free islands go to the first of some runs that wait: they are split among those of its rank.
func share(free int, waiting []*job) int {
	first := waiting[0]
	if first.Islands > 0 {
		return first.Islands
	}
	rivals := len(filter(waiting, func(j *job) bool { return j.rank() == first.rank() }))
	return (free + rivals - 1) / rivals
}

func blockers(m *member, j *job) []*turn {
	return filter(m.turns, func(t *turn) bool { return t.blocks(j) })
}

// makeRoom adds to a run's free islands until they are enough: first those that are being
// given up, and then those of the turns that it may end, the lowest in rank and the oldest first.
func makeRoom(j *job, free, usable []*member, now time.Time) (claimed []*member) {
	var turns []*turn
	for _, m := range usable {
		for _, t := range blockers(m, j) {
			if !t.yielding && t.givesWay(j, now) && !slices.Contains(turns, t) {
				turns = append(turns, t)
			}
		}
	}
	slices.SortFunc(turns, func(a, b *turn) int { return cmp.Or(cmp.Compare(a.rank, b.rank), a.began.Compare(b.began)) })
	for {
		coming := filter(usable, func(m *member) bool {
			in := blockers(m, j)
			return !slices.Contains(free, m) && !slices.ContainsFunc(in, func(t *turn) bool { return !t.yielding })
		})
		claimed = slices.Concat(free, coming)
		if len(claimed) >= j.needs() || len(turns) == 0 {
			return claimed[:min(len(claimed), j.needs())]
		}
		turns[0].yielding, turns = true, turns[1:]
	}
}

func (t *turn) givesWay(j *job, now time.Time) bool {
	switch {
	case j.Priority > t.rank:
		return true
	case j.rank() < t.job.Priority:
		return false
	}
	canShare := t.job.Islands == 0 && len(t.members) > j.needs() && t.rank == j.rank() && !t.starting
	return t.isOver(now) || canShare && now.Sub(t.began) >= t.length/sharesAfter
}

// grow ends the smallest turn that could use idle islands, once it is over, so that its run begins again with them.
func (s *schedule) grow(idle []*member, now time.Time) {
	if slices.ContainsFunc(s.running, func(t *turn) bool { return t.yielding && !t.job.drains() }) {
		return
	}
	turns := filter(s.running, func(t *turn) bool {
		return len(t.members) > 0 && t.job.Islands == 0 && t.isOver(now) && slices.ContainsFunc(idle, t.job.canUse)
	})
	if len(turns) > 0 {
		slices.MinFunc(turns, func(a, b *turn) int { return cmp.Compare(len(a.members), len(b.members)) }).yielding = true
	}
}

func (s *schedule) begin(j *job, members []*member, now time.Time) *turn {
	t := &turn{job: j, members: members, rank: j.rank(), began: now, length: s.turnLength << j.fruitless, starting: true}
	for _, m := range members {
		m.turns = append(m.turns, t)
	}
	j.turn, j.since, j.promoted = t, time.Time{}, false
	s.running = append(s.running, t)
	s.waiting = filter(s.waiting, func(other *job) bool { return other != j })
	return t
}

// end frees a turn's islands.
func (s *schedule) end(t *turn) {
	isOther := func(other *turn) bool { return other != t }
	for _, m := range t.members {
		m.turns = filter(m.turns, isOther)
	}
	s.running, t.job.turn = filter(s.running, isOther), nil
}

// queue has a run wait for a turn, from some time on.
func (s *schedule) queue(j *job, since time.Time) {
	j.since, s.waiting = since, append(s.waiting, j)
}
