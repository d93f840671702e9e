package operators

import "slices"

// Misranks reports whether the last survey found a deme whose ranks are not a
// permutation, which only a faulty driver or device brings about.
func (e *Engine) Misranks() bool {
	return slices.ContainsFunc(e.device.findings.demes, func(s demeStats) bool { return s.spread < 0 })
}
