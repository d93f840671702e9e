package surrogate

import (
	"math"
	"slices"
)

const (
	// roughGain and fineGain are the gains that keep a search going, as parts of the size of the cost: while other
	// basins remain to be searched, and at the end.
	roughGain, fineGain = 1e-3, 1e-12
	// mostBottoms is how many of the latest bottoms are remembered.
	mostBottoms = 32
)

// basins runs one local search after another, each until it stalls.
type basins struct {
	*archive
	current  *basin  // nil between searches
	bottoms  []*site // where searches have ended
	scouts   int     // how many global steps are due before the next search
	polished *site   // where the last search for digits ended

	opening []float64 // the first costs
}

// observe takes in a site, and the proposal that it answers, if any.
func (b *basins) observe(s *site, from proposal) {
	if s.answers > 0 && len(b.opening) < 20 {
		b.opening = append(b.opening, s.Cost)
	}
	c := b.current
	if c == nil || from.basin != c && s != b.best {
		return
	}
	gain := c.gain(s)
	switch {
	case gain > 0:
		c.centre = s
	case from.restores && s.Violation < c.centre.Violation: // The prices were too low.
		c.centre, c.markup = s, min(2*c.markup, 100)
	}
	if from.basin == c && !from.restores {
		c.adapt(gain, from.isLong, b.ordered)
		c.stalls++
		if s.Feasible() && c.mark.Feasible() && math.Abs(s.Cost-c.mark.Cost) < b.margin(c) {
			c.stalls += 2 // The model aims well, and there is no more to gain.
		}
	}
	// The best point may gain little for long, on its way along a valley.
	travels := s == b.best && b.distance(s.point, c.mark.point) > b.apart()/5000
	if gain > 0 && (travels || c.progresses(b.margin(c))) {
		c.mark, c.stalls = s, 0
	}
}

// margin is the least gain that counts for a search. One that trails the best must be catching up.
func (b *basins) margin(c *basin) float64 {
	span := math.Abs(slices.Sorted(slices.Values(b.opening))[len(b.opening)/2] - b.best.Cost)
	size := min(math.Abs(c.centre.Cost), span)
	if c.isLast {
		return fineGain * size
	}
	return max(roughGain*size, fineGain*span, 0.2*(c.centre.Cost-b.best.Cost))
}

// next returns the search that the next proposal belongs to, or nil if a global step is due. So
// many points are under way, and the budget may be nearly spent.
func (b *basins) next(pending int, isEnding bool) *basin {
	// An ordering has many neighbours, and no model to choose among them.
	patience := 6 + 6*len(b.genes)/5 + 20*len(b.Bounds.Permutations)*len(b.Codings) + 2*pending
	if c := b.current; c != nil && (c.stalls > patience || b.rejoins(c)) {
		b.end(c)
	}
	switch c := b.current; {
	case isEnding && c != nil && c.gain(b.best) == 0:
		c.isLast = true
	case isEnding && b.polished != b.best:
		b.current = newBasin(b.best)
		b.current.isLast = true
	case c != nil:
	case b.best.visits == 0:
		b.current = newBasin(b.best)
	case b.scouts > 0:
		b.scouts--
	default:
		if start := b.start(); start != nil {
			b.current = newBasin(start)
		} else {
			b.scouts = 2
		}
	}
	return b.current
}

func (b *basins) end(c *basin) {
	c.centre.visits++
	if c.isLast {
		b.polished = c.centre
	}
	if !b.rejoins(c) {
		b.bottoms = append(b.bottoms[max(0, len(b.bottoms)+1-mostBottoms):], c.centre)
	}
	b.current, b.scouts = nil, 2+min(len(b.genes), 20)/2
}

// apart is the squared distance within which two sites are taken to share a basin.
func (b *basins) apart() float64 { return 0.01 * float64(max(1, b.ordered)) }

// above lists the bottoms that are better than the centre of a search.
func (b *basins) above(c *basin) []*site {
	return slices.DeleteFunc(slices.Clone(b.bottoms), func(bottom *site) bool { return c.gain(bottom) == 0 })
}

// rejoins reports whether a search has come into the basin of a better one.
func (b *basins) rejoins(c *basin) bool {
	return slices.ContainsFunc(b.above(c), func(bottom *site) bool { return b.distance(bottom.point, c.centre.point) < b.apart()/2 })
}

// start picks a site to search from: a good one that is far from all better ones (Preuss, 2010). It is nil if there is none.
func (b *basins) start() (start *site) {
	ranked := slices.SortedFunc(slices.Values(b.sites), byFitness)
	var passed []*site
	most := 0.0
	for _, s := range ranked {
		if s.answers == 0 || len(passed) == 200 {
			break
		}
		nearest := math.Inf(1)
		for _, better := range passed {
			nearest = min(nearest, b.distance(s.point, better.point))
		}
		if nearest < b.apart()/4 {
			continue
		}
		passed = append(passed, s)
		if promise := nearest / math.Sqrt(float64(len(passed))); s.visits == 0 && nearest > b.apart() && promise > most {
			start, most = s, promise
		}
	}
	return start
}
