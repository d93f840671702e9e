package ode

import "math"

// The sensitivities are the exact derivatives of the steps that are taken, at their given lengths.

// try takes a step from z to next, and returns its error as a multiple of what is allowed: infinity if it has
// failed outright. A sensitivity that starts from 0 has no scale at first, so only long steps answer for those.
func (in *Integrator) try(elapsed, h float64, isLong bool) (excess float64) {
	m := in.method
	if m == implicit && !in.prepareNewton(elapsed, h*m.diagonal) {
		return math.Inf(1)
	}
	for s := 1; s < stages; s++ {
		t := elapsed + m.c[s]*h
		if m == explicit {
			in.next, in.previous = in.previous, in.next
			in.combine(in.next, in.z, h, m.a[s])
			in.evaluate(t, in.next, in.k[s])
			continue
		}
		in.combine(in.base, in.z, h, m.a[s])
		if !in.solveStage(t, h*m.diagonal, s) {
			return math.Inf(1)
		}
	}
	checked := in.base[:in.n]
	if in.ChecksSensitivities && isLong {
		checked = in.base
	}
	clear(checked)
	in.combine(checked, checked, h, m.e[:])
	errors, sensitivityErrors := checked[:in.n], checked[in.n:]
	if m == implicit { // Errors in what decays fast do not last (Shampine and Baca, 1984).
		in.newton.solve(errors)
		in.newton.solveColumns(sensitivityErrors)
	}
	excess = in.scale.errorOf(errors, in.z, in.next)
	if len(sensitivityErrors) > 0 {
		excess = max(excess, in.scale.sensitivityErrorOf(sensitivityErrors, in.next))
	}
	if !isFinite(excess) {
		return math.Inf(1)
	}
	return excess / in.Tolerance
}

// combine sets out to from, plus h times a weighted sum of the stages' rates.
func (in *Integrator) combine(out, from []float64, h float64, weights []float64) {
	var w [stages]float64
	for j, weight := range weights {
		w[j] = h * weight
	}
	n := len(out)
	from, a, b, c, d, e, f, g := from[:n], in.k[0][:n], in.k[1][:n], in.k[2][:n], in.k[3][:n], in.k[4][:n], in.k[5][:n], in.k[6][:n]
	// A loop for each length is several times quicker than one over the stages, when states are few.
	switch len(weights) {
	case 1:
		for i := range out {
			out[i] = from[i] + w[0]*a[i]
		}
	case 2:
		for i := range out {
			out[i] = from[i] + (w[0]*a[i] + w[1]*b[i])
		}
	case 3:
		for i := range out {
			out[i] = from[i] + (w[0]*a[i] + w[1]*b[i] + w[2]*c[i])
		}
	case 4:
		for i := range out {
			out[i] = from[i] + (w[0]*a[i] + w[1]*b[i] + w[2]*c[i] + w[3]*d[i])
		}
	case 5:
		for i := range out {
			out[i] = from[i] + (w[0]*a[i] + w[1]*b[i] + w[2]*c[i] + w[3]*d[i] + w[4]*e[i])
		}
	case 6:
		for i := range out {
			out[i] = from[i] + (w[0]*a[i] + w[1]*b[i] + w[2]*c[i] + w[3]*d[i] + w[4]*e[i] + w[5]*f[i])
		}
	default:
		for i := range out {
			out[i] = from[i] + (w[0]*a[i] + w[1]*b[i] + w[2]*c[i] + w[3]*d[i] + w[4]*e[i] + w[5]*f[i] + w[6]*g[i])
		}
	}
}

// evaluate computes the rates of the states and of their sensitivities.
func (in *Integrator) evaluate(elapsed float64, z, rates []float64) {
	if in.parameters == 0 {
		in.rates(elapsed, z, rates)
		return
	}
	in.linearise(elapsed, z[:in.n], rates[:in.n], true)
	clear(rates[in.n:])
	Apply(rates[in.n:], in.entries, z[in.n:], in.n)
}

func (in *Integrator) timeAt(elapsed float64) float64 {
	switch t := in.time + elapsed; {
	case t < in.earliest:
		return in.earliest
	case t > in.latest:
		return in.latest
	default:
		return t
	}
}

// rates computes those of the states alone. A state that decays may come out just below 0, where
// its root or power is NaN; it then counts as 0.
func (in *Integrator) rates(elapsed float64, y, rates []float64) {
	in.Effort.Rates++
	in.system.Rates(in.timeAt(elapsed), y, rates)
	if firstNotFinite(rates) >= 0 {
		in.system.Rates(in.timeAt(elapsed), in.scale.lifted(y, in.Tolerance), rates)
	}
}

// linearise is rates with the entries of their derivatives.
func (in *Integrator) linearise(elapsed float64, y, rates []float64, byParameters bool) {
	in.Effort.Jacobians++
	in.entries = in.system.Linearise(in.timeAt(elapsed), y, rates, byParameters, in.entries[:0])
	if firstNotFinite(rates) >= 0 {
		in.entries = in.system.Linearise(in.timeAt(elapsed), in.scale.lifted(y, in.Tolerance), rates, byParameters, in.entries[:0])
	}
	for i := range in.entries {
		if e := &in.entries[i]; !isFinite(e.Slope) { // as for a square root at 0
			e.Slope = 0
		}
	}
}

// isNearlyUnstable judges an explicit step by its last two stages, which have one time. How much
// their rates differ, for how much they do, is about the fastest decay (Hairer and Wanner, 1996, IV.2).
func (in *Integrator) isNearlyUnstable(h float64) bool {
	width := 0
	if in.ChecksSensitivities {
		width = in.parameters
	}
	var rates, states float64
	add := func(i int, unit float64) {
		rate, state := (in.k[stages-1][i]-in.k[stages-2][i])*unit, (in.next[i]-in.previous[i])*unit
		rates, states = rates+rate*rate, states+state*state
	}
	for i, size := range in.scale.sizes {
		add(i, 1/size)
	}
	if states == 0 { // The states are at rest, but their sensitivities may not be.
		for i := range in.n * width {
			add(in.n+i, 1)
		}
	}
	return h*h*rates > 4*states
}
