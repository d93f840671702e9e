package answer

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// Thinning picks a few of any number of points, in one pass: the extremes, the largest residuals, and
// a random sample, since every nth row would alias. Each group gets an equal share of the sample, and so do the points that are apart.
type Thinning struct {
	most, count int
	extremes    [2][8]shortlist // of the other points, and of those that are apart
	worst       shortlist
	samples     []shortlist // two for each group
}

// NewThinning keeps at most so many points.
func NewThinning(most int) *Thinning { return &Thinning{most: most} }

// Add offers a point.
func (t *Thinning) Add(p Point) {
	apart, x, y, fitted := 0, float64(p.X), float64(p.Y), float64(p.Fitted)
	if p.IsApart {
		apart = 1
	}
	t.count++
	for i, key := range [...]float64{x, -x, y, -y, fitted, -fitted, ifPositive(x), ifPositive(y)} {
		t.extremes[apart][i].offer(1, key, t.count, &p)
	}
	t.worst.offer(t.most/10, -math.Abs(float64(p.Residual)), t.count, &p)
	stratum := 2*p.Group + apart
	for len(t.samples) <= stratum {
		t.samples = append(t.samples, shortlist{})
	}
	t.samples[stratum].offer(t.most, float64(core.Stream{}.Draw(t.count, 0, 0)[0]), t.count, &p)
}

// ifPositive lets the least positive number be found, at which a logarithmic axis begins.
func ifPositive(x float64) float64 {
	if x > 0 {
		return x
	}
	return math.NaN()
}

// Count is how many points were offered.
func (t *Thinning) Count() int { return t.count }

// Points returns those that are kept, in the order in which they came.
func (t *Thinning) Points() (points []Point) {
	kept := map[int]Point{}
	keep := func(entries []entry) {
		for _, e := range entries {
			if len(kept) < t.most {
				kept[e.serial] = e.Point
			}
		}
	}
	for _, list := range slices.Concat(t.extremes[0][:], t.extremes[1][:]) {
		keep(list.cut(1))
	}
	keep(t.worst.cut(t.most / 10))
	for i := range t.samples {
		t.samples[i].cut(t.most)
	}
	for rank := range t.most {
		for _, sample := range t.samples {
			if rank < len(sample.entries) {
				keep(sample.entries[rank : rank+1])
			}
		}
	}
	for _, serial := range slices.Sorted(maps.Keys(kept)) {
		points = append(points, kept[serial])
	}
	return points
}

// Fill gives a plot the points and its scales. A note says what is left out, given how many rows the table has if only some were offered.
func (t *Thinning) Fill(p *Plot, sampledFrom int) {
	p.Points = t.Points()
	p.chooseScales()
	switch {
	case sampledFrom > 0:
		p.Notes.Add("This shows %d of %d rows. Until a run is concluded, the extremes and the largest residuals are sought in a sample of %d.", len(p.Points), sampledFrom, t.count)
	case len(p.Points) < t.count:
		p.Notes.Add("This shows %d of %d rows: the extremes, the %d largest residuals and a random sample.", len(p.Points), t.count, t.most/10)
	}
}

// shortlist keeps the points with the least keys.
type shortlist struct {
	entries []entry
	isFull  bool
	bar     float64 // the key to beat, once it is full
}

type entry struct {
	Point
	key    float64
	serial int
}

func (l *shortlist) offer(most int, key float64, serial int, p *Point) {
	switch {
	case math.IsNaN(key) || l.isFull && key >= l.bar:
	case most == 1:
		l.entries, l.isFull, l.bar = append(l.entries[:0], entry{*p, key, serial}), true, key
	default:
		if l.entries = append(l.entries, entry{*p, key, serial}); len(l.entries) == 2*most {
			l.isFull, l.bar = true, l.cut(most)[most-1].key
		}
	}
}

// cut sorts the list, and leaves at most so many.
func (l *shortlist) cut(most int) []entry {
	slices.SortFunc(l.entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	l.entries = l.entries[:min(most, len(l.entries))]
	return l.entries
}
