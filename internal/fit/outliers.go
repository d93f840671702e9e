package fit

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/internal/symbols"
)

const (
	// farOut is how many times the range of a column's other numbers a far one lies from them.
	farOut = 10
	// mostOutliers is the most rows that are suspected for their residuals alone.
	mostOutliers = 20
)

// noteDominantRows names the rows that decide a fit against all the others, as an
// undeclared code for a missing value does. Rows are suspected for a number far
// from the rest of its column, or else for their residuals. They are named if a
// fit without them is far better than chance would make it.
func (f *Fit) noteDominantRows(s *minimum.Solution) {
	for _, suspects := range []struct {
		rows         []int
		limit, share float64
	}{
		{f.farRows(bulkOf), 15, 0.1},
		{f.farRows(bulkOfDistinct), 15, 0.1},
		{f.worstRows(s.Values), 300, 0.75}, // These were picked as the worst, so they must stand out more.
	} {
		refitted, dominate := f.fitWithout(s, suspects.rows, suspects.limit, suspects.share)
		if !dominate {
			continue
		}
		advice := "if a number there stands for a missing value, list it under data.missing, or else see data.where and loss: huber"
		if r := f.responses[0]; len(f.responses) == 1 && !r.hasKnownVariance() && f.onlyLarger(suspects.rows, refitted) {
			response := r.Name
			if !formula.IsName(response) {
				response = "(" + response + ")"
			}
			advice = "they follow the model, but are larger and scatter more than the rest; if errors grow with the response, give a weight such as 1/" + response + "^2"
		}
		s.Notes.Add("the fit is dominated by %d of its %d rows: %s; %s", len(suspects.rows), f.Data.Rows(), f.Data.DescribeRows(suspects.rows), advice)
		return
	}
}

// onlyLarger reports whether some rows have far larger responses than most others,
// and yet the fit to the others predicts them to within a factor of two.
func (f *Fit) onlyLarger(rows []int, refitted []float64) bool {
	var others []float64
	for _, o := range f.observationsIn(refitted, f.sampleWithout(rows)) {
		others = append(others, math.Abs(o.observed))
	}
	slices.Sort(others)
	return !slices.ContainsFunc(f.observationsIn(refitted, rows), func(o observation) bool {
		ratio := o.observed / o.model
		return !(math.Abs(o.observed) > 3*others[len(others)/2] && 0.5 < ratio && ratio < 2)
	})
}

// sampleWithout is the sample of the data less some rows, which are in order.
func (f *Fit) sampleWithout(rows []int) []int {
	return slices.DeleteFunc(f.Data.Sample(), func(row int) bool { return isAmong(rows, row) })
}

// farRows lists, in order, the rows with a number that is far from the usual range of its column.
func (f *Fit) farRows(usual func(sorted []float64) (low, high float64)) (rows []int) {
	sample := f.Data.Sample()
	for _, c := range f.Data.Columns {
		var sorted []float64
		for _, row := range sample {
			sorted = append(sorted, c.Numbers[row])
		}
		sorted = slices.DeleteFunc(sorted, math.IsNaN)
		if c.Labels != nil || len(sorted) == 0 {
			continue
		}
		slices.Sort(sorted)
		low, high := usual(sorted)
		for row, x := range c.Numbers {
			if low < high && max(low-x, x-high) > farOut*(high-low) {
				rows = append(rows, row)
			}
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

// bulkOfDistinct is bulkOf with each number counted once. So a code for a missing
// value lies outside it, however many rows have that code.
func bulkOfDistinct(sorted []float64) (low, high float64) { return bulkOf(slices.Compact(sorted)) }

// bulkOf grows a range from the median until it holds most of some sorted
// numbers, and then until the next one is far out.
func bulkOf(sorted []float64) (low, high float64) {
	first, last := len(sorted)/2, len(sorted)/2
	for {
		below, above, width := math.Inf(1), math.Inf(1), sorted[last]-sorted[first]
		if first > 0 {
			below = sorted[first] - sorted[first-1]
		}
		if last < len(sorted)-1 {
			above = sorted[last+1] - sorted[last]
		}
		switch gap := min(below, above); {
		case math.IsInf(gap, 1) || 2*(last-first) >= len(sorted) && width > 0 && gap > farOut*width:
			return sorted[first], sorted[last]
		case below < above:
			first--
		default:
			last++
		}
	}
}

// rowLoss is one row's part in a fit's objective.
type rowLoss struct {
	row  int
	loss float64
}

// rowLosses yields the loss of each row that has a weight.
func (f *Fit) rowLosses(values []float64) iter.Seq[rowLoss] {
	return func(yield func(rowLoss) bool) {
		sum := rowLoss{row: -1}
		for o := range f.observations(values) {
			if o.row != sum.row {
				if sum.row >= 0 && !yield(sum) {
					return
				}
				sum = rowLoss{row: o.row}
			}
			sum.loss += f.responses[o.response].lossOf(o)
		}
		yield(sum)
	}
}

// worstRows lists, in order, the few rows whose losses stand furthest above the next one's, if any do.
func (f *Fit) worstRows(values []float64) (rows []int) {
	kept := min(mostOutliers, max(1, f.Data.Rows()/5)) + 1
	var worst []rowLoss
	for r := range f.rowLosses(values) {
		if len(worst) < kept || r.loss > worst[kept-1].loss {
			worst = append(worst, r)
			slices.SortStableFunc(worst, func(a, b rowLoss) int { return cmp.Compare(b.loss, a.loss) })
			worst = worst[:min(kept, len(worst))]
		}
	}
	count, widest := 0, 2.0
	for i := 1; i < len(worst); i++ {
		if ratio := worst[i-1].loss / worst[i].loss; ratio > widest {
			count, widest = i, ratio
		}
	}
	for _, r := range worst[:count] {
		rows = append(rows, r.row)
	}
	slices.Sort(rows)
	return rows
}

// withoutResponses is the data with the responses of some rows missing. A trajectory may still need those rows.
func (f *Fit) withoutResponses(rows []int) dataset.Data {
	var observed []*formula.Formula
	for _, r := range f.responses {
		observed = append(observed, r.Observed)
	}
	data, used := f.Data, symbols.Used(symbols.ColumnUses(f.Variables, f.definition.Formulas.Let, observed...))
	data.Columns = slices.Clone(data.Columns)
	for i, c := range data.Columns {
		if used[c.Name] {
			data.Columns[i].Numbers = slices.Clone(c.Numbers)
			for _, row := range rows {
				data.Columns[i].Numbers[row] = math.NaN()
			}
		}
	}
	return data
}

// fitWithout fits again without some rows. They dominate if the loss falls by more
// than a share of itself, and with an F statistic above a limit. A robust loss is
// meant to put up with bad rows, so there only the fall in the other rows counts.
func (f *Fit) fitWithout(s *minimum.Solution, rows []int, limit, share float64) (values []float64, dominate bool) {
	kept, freedom := f.sampleWithout(rows), f.Data.Rows()-len(rows)-len(f.Continuous())
	if len(rows) == 0 || len(kept) == 0 || freedom < 1 {
		return nil, false
	}
	data, restarts := f.Data.Pick(kept), int(f.Portion(4, 1))
	if f.Residuals.Integrates {
		data, restarts = f.withoutResponses(rows), 0
	}
	others, err := f.on(data)
	if err != nil {
		return nil, false
	}
	e := others.Explore(local.CheckWork)
	refitted := e.Descend(e.Try(s.Values))
	for k := 0; k < restarts && !e.Spent(); k++ { // The rows may have dragged the answer out of the right valley.
		refitted = slices.MinFunc([]local.Point{refitted, e.Descend(e.Try(f.RandomPoint(k)))}, local.ByFitness)
	}
	var before, after, rounding float64
	for o := range f.observations(s.Values) {
		if r := &f.responses[o.response]; !r.isRobust() || !isAmong(rows, o.row) {
			before += r.lossOf(o)
		}
	}
	for r := range f.rowLosses(refitted.Values) {
		if !isAmong(rows, r.row) {
			after += r.loss
		}
	}
	// The residuals of exact data are rounding, among which some always stand out.
	for _, o := range f.observationsIn(s.Values, f.Data.Sample()) {
		if o.weight > 0 {
			o.model = o.observed * (1 - max(1e-7, 10*f.Residuals.Accuracy))
			rounding = max(rounding, f.responses[o.response].lossOf(o))
		}
	}
	limit *= 1 + 20/float64(freedom*freedom) // With few rows to spare, F has a long tail.
	if freedom == 1 {
		limit *= 100
	}
	fall := before - after
	return refitted.Values, fall > max(share*before, rounding) && fall/float64(len(rows)) > limit*after/float64(freedom)
}
