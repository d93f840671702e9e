package surrogate

import (
	"math"
	"slices"
)

// mostFitted is the most sites that a model is fitted to.
const mostFitted = 200

// region is the surroundings of a site, with a model of them. Its size is the distance to the site's neighbours,
// so it shrinks as trials gather there, and needs no state but the archive.
type region struct {
	*model
	centre *site
	near   int       // how many of the model's sites are within the radius
	radius float64   // in the metric
	known  float64   // how far the model has seen every site
	widths []float64 // of the metric along each coordinate
}

// region fits a model round a site.
func (m *modeller) region(centre *site) *region {
	d, metric := len(m.genes), m.kernel(output{costOutput, 0})
	if len(centre.Costs) > 1 || !centre.Feasible() || m.IsConstrained() || len(centre.Gaps) > 0 {
		metric = newKernel(m.space, m.noisy) // What suits one output may hide what matters to another.
	}
	all := m.around(centre, metric)
	terms := (d + 1) * (d + 2) / 2 // of a quadratic
	count, neighbours := min(24+7*terms/5, mostFitted), 3+3*min(d, 20)/2
	near, known := all[:min(count, len(all))], math.Inf(1)
	switch {
	case m.noisy:
		near, neighbours = amidNoise(all, count), 2*neighbours
	case count < len(all):
		known = all[count].distance
	}
	neighbours = min(neighbours, len(all)-1)
	r := &region{centre: centre, near: neighbours + 1, radius: all[neighbours].distance, known: known}
	var sites []*site
	for _, n := range near {
		sites = append(sites, n.site)
	}
	r.model, r.widths = m.model(sites), metric.widths()
	return r
}

// isBlurred reports whether the model takes the differences among the nearest sites for noise.
func (r *region) isBlurred() bool {
	cost := r.costs[0]
	if cost == nil || len(cost.outputs) <= r.near+2 {
		return false
	}
	nearest := cost.outputs[:r.near]
	return 5*cost.noise() > cost.warp.of(slices.Max(nearest))-cost.warp.of(slices.Min(nearest))
}

// box is the trust region, with some multiple of the radius. It reaches to
// the next levels of a discrete variable if the model has seen all that is known there.
func (r *region) box(s *space, reach float64) box {
	b := s.whole(r.centre)
	b.holdsLabels = r.known < labelDistance
	for i, x := range r.centre.point[:s.ordered] {
		half := max(reach*r.radius*r.widths[i]/math.Sqrt(float64(s.ordered)), 1e-14)
		if stride := s.stride(i, x); stride < r.known*r.widths[i] || s.reals == 0 {
			half = max(half, stride)
		}
		b.lower[i], b.upper[i] = max(x-half, 0), min(x+half, 1)
	}
	return b
}

// survey fits a model to sites from all over the space.
func (m *modeller) survey(centre *site) *model {
	distance := func(a, b *site) float64 { return m.distance(a.point, b.point) }
	given := []*site{centre}
	if m.best != centre {
		given = append(given, m.best)
	}
	// Half are the better ones, since a sample of the whole space would miss the bottoms of the basins.
	least := 4e-4 * float64(m.ordered)
	better := slices.SortedFunc(slices.Values(m.sites), byFitness)[:len(m.sites)/2]
	sites := spread(spread(given, better, mostFitted/3, least, distance), m.sites, mostFitted*2/3, least, distance)
	return m.model(sites)
}
