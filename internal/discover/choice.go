package discover

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover/algebra"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/spec"
)

// candidate is a model, scored as it is printed.
type candidate struct {
	spec.Candidate
	confusion [][]int
	loss      float64 // by which one is chosen
}

// Describe is the answer so far: the best graph, without the work of a choice.
func (d *Discovery) Describe(finds core.Finds) *answer.Answer {
	best := finds.Best
	a := &answer.Answer{Fitness: best.Fitness}
	if m := d.draft(best.Genes, false); m != nil {
		a.Model, _ = d.print(m.outputs...)
	}
	return a
}

// Conclude chooses from the front the smallest model whose loss is about the least, and that meets the run's target if one does.
func (d *Discovery) Conclude(finds core.Finds) *answer.Answer {
	best, front, target := finds.Best, finds.Front, d.target
	if _, entry := d.Assess(best.Genes); d.Kind == spec.Circuit {
		front = core.Front{entry}
	} else {
		front = append(slices.Clone(front), entry)
	}
	all := d.candidates(front, true)
	if len(all) == 0 {
		return d.Describe(finds)
	}
	misses := func(c *candidate) bool {
		return target != nil && (c.Training.Error == nil || *c.Training.Error > *target)
	}
	eligible := slices.DeleteFunc(slices.Clone(all), misses)
	if len(eligible) == 0 {
		eligible = all
		// Refitting and rounding may have cost the target that the search reached.
		if m := d.draft(best.Genes, false); m != nil && d.Kind != spec.Circuit {
			if c := d.score(m); !misses(c) {
				eligible, all = []*candidate{c}, append(all, c)
				slices.SortStableFunc(all, smallerFirst)
			}
		}
	}
	least := slices.MinFunc(eligible, func(a, b *candidate) int { return cmp.Compare(a.loss, b.loss) }).loss
	chosen := eligible[max(0, slices.IndexFunc(eligible, func(c *candidate) bool { return c.loss <= least*(1+d.margin()) }))]

	a := &answer.Answer{Fitness: core.Fitness{Cost: *chosen.Training.Error}, Model: chosen.Model}
	a.Discovery = &spec.DiscoveryResult{Kind: d.Kind, Candidate: chosen.Candidate, Confusion: chosen.confusion}
	a.Discovery.Model = nil
	if d.Kind == spec.Circuit {
		a.Fitness = core.Fitness{Violation: a.Cost, Cost: float64(chosen.Size)}
		a.Discovery.Gates = algebra.Print("", d.draft(front[0].Genes, true).outputs...).Gates
		if a.Violation > 0 {
			a.Notes.Add("no circuit was right in every row; this one has %v wrong bit(s)", a.Violation)
		}
		return a
	}
	if misses(chosen) {
		a.Notes.Add("the model's training error is above stop.target")
	}
	a.Discovery.Front, a.Discovery.Reason = frontOf(all, chosen), d.reason(chosen, len(eligible) < len(all))
	return a
}

// frontOf keeps each candidate that has less training error than the one kept before it, and the chosen one, which may be nil.
func frontOf(all []*candidate, chosen *candidate) (front []spec.Candidate) {
	for _, c := range all {
		if c == chosen || len(front) == 0 || *c.Training.Error < *front[len(front)-1].Training.Error {
			front = append(front, c.Candidate)
		}
	}
	return front
}

// candidates returns the models of a front that are finite, the smallest first. If final, their constants are fitted.
func (d *Discovery) candidates(front core.Front, final bool) []*candidate {
	all := make([]*candidate, len(front))
	local.InParallel(len(front), func(i int) {
		if m := d.draft(front[i].Genes, final); m != nil {
			all[i] = d.score(m)
		}
	})
	all = slices.DeleteFunc(all, func(c *candidate) bool { return c == nil || c.Training.Error == nil })
	slices.SortStableFunc(all, smallerFirst)
	return all
}

func smallerFirst(a, b *candidate) int {
	return cmp.Or(a.Size-b.Size, cmp.Compare(*a.Training.Error, *b.Training.Error))
}

// score prints a draft and scores it. A classifier's loss is that on the held-out rows, if there are any.
func (d *Discovery) score(m *draft) *candidate {
	c := &candidate{}
	c.Model, c.Size = d.print(m.outputs...)
	c.Training = d.scoreOn(c, d.Training)
	if d.holdout.Count() > 0 {
		c.Holdout = new(d.scoreOn(c, d.holdout))
		if d.Kind == spec.Classification && c.Training.Error != nil && *c.Training.Error+*c.Holdout.Error == 0 {
			c.loss = 0 // It makes no mistake, so a larger model could only be more confident.
		}
	} else if d.Kind == spec.Classification && c.Training.Error != nil {
		c.loss = *c.Training.Error
	}
	if d.Kind == spec.Regression {
		c.loss = max(meanError(c), d.exact()*d.spread) * math.Pow(1+d.priceOfAnOperation(), float64(c.Size))
	}
	return c
}

// meanError is over the training and the held-out rows together.
func meanError(c *candidate) float64 {
	held := cmp.Or(c.Holdout, &spec.Score{Error: new(0.0)})
	if c.Training.Error == nil || held.Error == nil {
		return math.Inf(1)
	}
	share := float64(held.Rows) / float64(held.Rows+c.Training.Rows)
	return (1-share)**c.Training.Error + share**held.Error
}

// scoreOn scores a candidate on some rows, and sets a classifier's loss and confusion to theirs.
func (d *Discovery) scoreOn(c *candidate, rows Rows) spec.Score {
	s := spec.Score{Rows: rows.Count()}
	outputs, err := evaluate(c.Model, d.dataOf(rows))
	c.loss = math.Inf(1)
	if err != nil {
		return s // It is too long for a formula.
	}
	switch d.Kind {
	case spec.Regression:
		s.Error = core.IfFinite(d.meanLoss(outputs[0], rows.Targets[0]))
		if s.Error != nil {
			distance := floats.Distance(outputs[0], rows.Targets[0], 2) / math.Sqrt(float64(s.Rows)) / stat.PopStdDev(rows.Targets[0], nil)
			s.RSquared = core.IfFinite(core.RSquared(distance * distance))
		}
	case spec.Classification:
		c.confusion, c.loss = confusion(outputs, rows.Targets), logLoss(outputs, rows.Targets)
		s.Accuracy, s.Error = new(accuracy(c.confusion)), new(1-accuracy(c.confusion))
	default:
		s.Error, c.loss = new(wrongBits(outputs, rows.Targets)), 0
	}
	return s
}
