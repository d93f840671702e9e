package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// sample is one output at some sites. The first site is the centre.
type sample struct {
	sites   []*site
	outputs []float64
	warps   []warp // to choose from
}

// process is a Gaussian process that is fitted to a sample. All that it predicts is in the units of its warp.
type process struct {
	*kernel
	sample
	warp warp

	extent     float64 // of the sites round the centre, in the metric
	places     []place // of the sites, and then of the points that it expects
	pairs      [][]pair
	factor     triangle
	weights    []float64 // of each site in the mean
	offset     float64   // of the mean
	variance   float64   // by which the kernel is multiplied
	likelihood float64   // as a logarithm

	last prediction
}

// prediction is what a process keeps of its latest prediction, for addSlopes.
type prediction struct {
	place
	pairs     []pair // with each place, and then with itself
	solved    []float64
	deviation float64
}

// newProcess fits a sample under a kernel as it is, with the likeliest warp and variance.
func newProcess(k *kernel, s sample) *process {
	n := len(s.sites)
	p := &process{kernel: k, sample: s, extent: 1, likelihood: math.Inf(-1), places: make([]place, n)}
	sum := 0.0
	for i, site := range s.sites {
		p.places[i] = p.placeOf(site.point, make([]float64, k.ordered))
		sum += p.places[i].square
	}
	if sum > 0 {
		p.extent = math.Sqrt(sum / float64(n))
	}
	for i, site := range s.sites {
		floats.Scale(1/p.extent, p.places[i].z)
		p.places[i].square /= p.extent * p.extent
		p.factorise(i, site.answers)
	}
	for _, w := range s.warps {
		p.try(w)
	}
	p.factor.solveTransposed(p.weights)
	p.likelihood -= p.factor.logDeterminant()
	p.last.z = make([]float64, k.ordered)
	return p
}

func (p *process) placeOf(point, z []float64) place {
	return place{z, p.place(z, point, p.sites[0].point, p.extent), point[p.ordered:]}
}

// factorise takes in the ith place, whose output is the mean of so many answers.
func (p *process) factorise(i int, answers float64) {
	row, pairs := make([]float64, i+1), make([]pair, i+1)
	for j := range row {
		pairs[j] = p.between(&p.places[i], &p.places[j])
		row[j] = pairs[j].covariance
	}
	row[i] += jitter*row[i] + p.params[noiseTerm]/max(1, answers)
	p.factor, p.pairs = p.factor.extend(row), append(p.pairs, pairs)
}

// try adopts a warp if it is the likeliest so far.
func (p *process) try(w warp) {
	solved, offset, likelihood := make([]float64, len(p.outputs)), w.of(p.outputs[0]), 0.0
	for i, y := range p.outputs {
		solved[i] = w.of(y) - offset
		likelihood += w.logSlope(y)
	}
	p.factor.solve(solved)
	n := float64(len(solved))
	variance := floats.Dot(solved, solved) / n
	likelihood -= n / 2 * math.Log(variance)
	if likelihood > p.likelihood || p.weights == nil {
		p.warp, p.weights, p.offset, p.variance, p.likelihood = w, solved, offset, variance, likelihood
	}
}

// expect makes the process as sure of a point as if that had given what it predicts (Ginsbourger, Le Riche and Carraro, 2010).
func (p *process) expect(point []float64) {
	p.places = append(p.places, p.placeOf(point, make([]float64, p.ordered)))
	p.factorise(len(p.places)-1, 1)
}

// noise is the standard deviation of one answer about the model.
func (p *process) noise() float64 { return math.Sqrt(p.variance * p.params[noiseTerm]) }

func (p *process) mean(point []float64) float64 {
	l := &p.last
	l.place, l.pairs = p.placeOf(point, l.z), l.pairs[:0]
	mean := p.offset
	for i, weight := range p.weights {
		l.pairs = append(l.pairs, p.between(&l.place, &p.places[i]))
		mean += weight * l.pairs[i].covariance
	}
	return mean
}

// predict returns the mean at a point, and its standard deviation.
func (p *process) predict(point []float64) (mean, deviation float64) {
	mean, l := p.mean(point), &p.last
	for i := len(p.weights); i < len(p.places); i++ {
		l.pairs = append(l.pairs, p.between(&l.place, &p.places[i]))
	}
	l.solved = slices.Grow(l.solved[:0], len(l.pairs))
	for _, c := range l.pairs {
		l.solved = append(l.solved, c.covariance)
	}
	p.factor.solve(l.solved)
	own := p.between(&l.place, &l.place)
	l.pairs = append(l.pairs, own)
	l.deviation = math.Sqrt(p.variance * max(own.covariance-floats.Dot(l.solved, l.solved), jitter*own.covariance/100))
	return mean, l.deviation
}

// addSlopes adds multiples of the slopes of the latest prediction's mean and deviation. It may be called once for each.
func (p *process) addSlopes(slopes []float64, ofMean, ofDeviation float64) {
	l := &p.last
	p.factor.solveTransposed(l.solved)
	ofVariance := ofDeviation * p.variance / l.deviation
	own, other := p.slopes(l.pairs[len(p.places)], &l.place)
	ofZ, byZ := ofVariance*(own+other), make([]float64, p.ordered)
	for i := range p.places {
		weight := -ofVariance * l.solved[i]
		if i < len(p.weights) {
			weight += ofMean * p.weights[i]
		}
		own, other := p.slopes(l.pairs[i], &p.places[i])
		ofZ += weight * own
		floats.AddScaled(byZ, weight*other, p.places[i].z)
	}
	floats.AddScaled(byZ, ofZ, l.z)
	for i, slope := range p.unrotate(byZ) {
		slopes[i] += slope * p.scales()[i] / p.extent
	}
}
