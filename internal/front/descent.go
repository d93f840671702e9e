package front

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/problem"
)

// effort says when a descent ends.
type effort struct {
	work       float64 // the most that it may take
	meritWork  float64 // of one look at the merit
	negligible float64 // a gain of several steps together that is not worth more of them
}

// memberWork is what one descent of an ordinary member may take.
func (p *polisher) memberWork() float64 { return polishWork / float64(3*p.size) }

// descend runs a local method that raises the merit of a point's room. What it returns is feasible, and may be the same.
func (p *polisher) descend(from point, e effort, merit problem.Scalarisation) point {
	const window = 4
	if len(p.continuous) == 0 || p.left <= 0 {
		return from
	}
	search := &local.Search{Problem: p.Scalarised(func(costs, slopes []float64) float64 {
		p.left -= e.meritWork + overhead + float64(20*len(from.Genes))
		value := merit(p.frame.room(costs), slopes)
		for k := range slopes {
			slopes[k] /= 2 * p.frame.scale[k]
		}
		return -value
	})}
	var costs []float64
	work, leftBefore := min(p.left, e.work), p.left
	budget := &local.Budget{Work: work, Evaluations: 200}
	// The budget counts neither the merit, nor the slopes of more than one objective.
	formulasWork := func() float64 { return (work - budget.Work) * float64(len(p.Objectives)+1) / 2 }
	budget.IsEnough = func(at local.Point) bool {
		costs = append(costs, at.Cost)
		return leftBefore-p.left+formulasWork() > work || len(costs) > window && costs[len(costs)-1-window]-at.Cost <= e.negligible
	}
	end := search.Minimize(search.At(p.Decode(from.Genes)), budget)
	p.left -= formulasWork()
	to := p.pointAt(from, end.Values)
	if to.Feasible() {
		return to
	}
	return from
}

// pointAt scores values that differ from a point's only where they are continuous.
func (p *polisher) pointAt(near point, values []float64) point {
	genes := slices.Clone(near.Genes)
	for _, j := range p.continuous {
		genes[j], _ = p.Codings[j].Encode(values[j]) // It is within its bounds.
	}
	p.left -= p.Work() + overhead
	return p.Score(genes)
}

// restore takes a point to the nearest that meets the constraints, if it can.
func (p *polisher) restore(from point) point {
	restored := p.Restore(p.Decode(from.Genes), polishWork/float64(20*p.size))
	p.left -= 4 * (restored.Work + overhead)
	return p.pointAt(from, restored.Values)
}

// ontoEqualities gives up what points have gained from a tolerance that nobody asked for.
func (p *polisher) ontoEqualities(points []point) []point {
	if !p.HasExactEqualities() {
		return points
	}
	points = slices.Clone(points)
	for i, from := range points {
		to := p.restore(from)
		if to.Feasible() {
			points[i] = to
		}
	}
	return undominated(points)
}
