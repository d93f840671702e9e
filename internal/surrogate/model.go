package surrogate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// mostGaps is how many gaps have a process to themselves. One more stands for the worst of the rest.
	mostGaps = 8
	// mostExpected is how many of the points under way a model takes into account.
	mostExpected = 48
	// largestOutput keeps sums of outputs finite.
	largestOutput = 1e150
)

// model predicts what a call would give.
type model struct {
	sites []*site    // that it is fitted to
	costs []*process // nil for a cost that was the same everywhere

	// limits are met at zero or less: the gaps that matter among the sites, and whether a call fails.
	limits []*process
	gaps   []int // which gap each of the first limits is
}

// output names what a process models.
type output struct {
	kind  outputKind
	index int
}

type outputKind int

const (
	costOutput outputKind = iota
	gapOutput
	otherGapsOutput
	failureOutput
)

// modeller makes models at one scale, and keeps their kernels from each to the next.
type modeller struct {
	*archive
	noisy   bool
	kernels map[output]*kernel
}

func newModeller(a *archive, noisy bool) *modeller {
	return &modeller{a, noisy, map[output]*kernel{}}
}

func (m *modeller) kernel(o output) *kernel {
	if m.kernels[o] == nil {
		m.kernels[o] = newKernel(m.space, m.noisy && o.kind != failureOutput)
	}
	return m.kernels[o]
}

// model fits some sites. The first is the centre, and has an answer.
func (m *modeller) model(sites []*site) *model {
	answered, failed := m.split(sites)
	fitted := &model{sites: sites}
	for k := range sites[0].Costs {
		fitted.costs = append(fitted.costs, m.process(output{costOutput, k}, answered, func(s *site) float64 { return s.Costs[k] }))
	}
	fitted.limits, fitted.gaps = m.gapProcesses(answered)
	if len(failed) == 0 {
		return fitted
	}
	for _, s := range failed { // There is nothing to learn there.
		fitted.expect(s.point)
	}
	outputs := slices.Concat(slices.Repeat([]float64{-1}, len(answered)), slices.Repeat([]float64{1}, len(failed)))
	failures := sample{slices.Concat(answered, failed), outputs, []warp{{unit: 1, straight: true}}}
	fitted.limits = append(fitted.limits, m.kernel(output{kind: failureOutput}).fit(failures, m.trials))
	return fitted
}

// split parts the sites that have answers from those that failed. Where real variables give the very same worst cost
// more than once, that is a program's way of saying that it failed, and would only spoil the model of the rest.
func (m *modeller) split(sites []*site) (answered, failed []*site) {
	worst, ties := math.Inf(-1), 0
	for _, s := range sites {
		switch {
		case s.answers == 0:
		case s.Cost > worst:
			worst, ties = s.Cost, 0
		case s.Cost == worst:
			ties++
		}
	}
	isPenalty := ties > 0 && m.reals > 0 && sites[0].Cost < worst && len(sites[0].Costs) == 1 && len(sites[0].Gaps) == 0
	for _, s := range sites {
		if s.answers == 0 || isPenalty && s.Cost == worst {
			failed = append(failed, s)
		} else {
			answered = append(answered, s)
		}
	}
	return answered, failed
}

// process fits one output. It is nil if that is the same at all sites.
func (m *modeller) process(o output, sites []*site, of func(*site) float64) *process {
	outputs := outputsOf(sites, of)
	warps := warpsFor(outputs, m.noisy)
	if warps == nil {
		return nil
	}
	return m.kernel(o).fit(sample{sites, outputs, warps}, m.trials)
}

func outputsOf(sites []*site, of func(*site) float64) []float64 {
	outputs := make([]float64, len(sites))
	for i, s := range sites {
		outputs[i] = min(max(of(s), -largestOutput), largestOutput)
	}
	return outputs
}

// gapProcesses fits the gaps that are above zero at some of the sites, or come near it.
func (m *modeller) gapProcesses(sites []*site) (processes []*process, indices []int) {
	type gap struct {
		index int
		span  float64
	}
	var gaps []gap
	for k := range slices.MinFunc(sites, func(a, b *site) int { return len(a.Gaps) - len(b.Gaps) }).Gaps {
		outputs := outputsOf(sites, func(s *site) float64 { return s.Gaps[k] })
		high := floats.Max(outputs)
		if span := high - floats.Min(outputs); span > 0 && high+span/2 > 0 {
			gaps = append(gaps, gap{k, span})
		}
	}
	relative := func(s *site, g gap) float64 { return s.Gaps[g.index] / g.span }
	slices.SortStableFunc(gaps, func(a, b gap) int { return cmp.Compare(relative(sites[0], b), relative(sites[0], a)) })
	for _, g := range gaps[:min(len(gaps), mostGaps)] {
		processes = append(processes, m.process(output{gapOutput, g.index}, sites, func(s *site) float64 { return s.Gaps[g.index] }))
		indices = append(indices, g.index)
	}
	if len(gaps) > mostGaps {
		processes = append(processes, m.process(output{kind: otherGapsOutput}, sites, func(s *site) float64 {
			worst := math.Inf(-1)
			for _, g := range gaps[mostGaps:] {
				worst = max(worst, relative(s, g))
			}
			return worst
		}))
	}
	return slices.DeleteFunc(processes, func(p *process) bool { return p == nil }), indices
}

// expect takes into account a point that needs no other call.
func (m *model) expect(point []float64) {
	for _, p := range m.costs {
		if p != nil {
			p.expect(point)
		}
	}
}

// excess is by how much the model expects a point to break its limits.
func (m *model) excess(point []float64) (sum float64) {
	for _, p := range m.limits {
		sum += max(0, p.mean(point)-p.warp.of(0))
	}
	return sum
}

// means are the costs that the model expects at a point, in the units of their warps.
func (m *model) means(point []float64) []float64 {
	means := make([]float64, len(m.costs))
	for k, p := range m.costs {
		if p != nil {
			means[k] = p.mean(point)
		}
	}
	return means
}
