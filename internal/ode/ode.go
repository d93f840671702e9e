// Package ode integrates ordinary differential equations.
//
// On the host, an Integrator takes adaptive Runge-Kutta steps (integrator.go, step.go), explicit until the
// system proves stiff and implicit while it is (tableau.go, newton.go). It can carry the derivatives of the
// states by some parameters along with them. It finds each state's scale by itself (scale.go).
package ode

import "fmt"

// System is the right side of y' = f(t, y).
type System interface {
	// Rates computes f.
	Rates(t float64, y, rates []float64)
	// Linearise computes f, and appends its derivatives to entries: those by the states and, if asked, by the parameters.
	Linearise(t float64, y, rates []float64, byParameters bool, entries []Entry) []Entry
}

// Entry is a term of the derivative of one rate. Columns count the states, and then the parameters.
type Entry struct {
	Row, Column int
	Slope       float64
}

// Accuracy is how carefully an Integrator works.
type Accuracy struct {
	Tolerance float64 // of a step's error in a state, as a part of that state
	MostSteps int     // in one trajectory, beside a few for each stop

	// ChecksSensitivities says that their errors, too, shorten the steps.
	ChecksSensitivities bool
}

// Failure is why an integration could not go on.
type Failure struct {
	Time  float64
	Cause Cause
	State int // the one at fault, unless the cause is TooManySteps
}

// Cause is a kind of Failure.
type Cause int

// The causes.
const (
	StateNotFinite Cause = iota
	RateNotFinite
	BlowsUp
	TooManySteps
)

// Explain says when and why, given the names of the states.
func (f *Failure) Explain(names []string) string {
	why := map[Cause]string{
		StateNotFinite: fmt.Sprintf("%s is given a value that is not finite", names[f.State]),
		RateNotFinite:  fmt.Sprintf("the rate of %s is not finite", names[f.State]),
		BlowsUp:        fmt.Sprintf("%s or its rate grows without bound", names[f.State]),
		TooManySteps:   "it has used up its steps, as when a solution oscillates very fast or a rate keeps switching",
	}[f.Cause]
	return fmt.Sprintf("at time %.6g, where %s", f.Time, why)
}

// Apply adds to slopes, a row for each of a map's results, their derivatives by the parameters. The entries
// are the map's own derivatives, and sensitivities has those of the states, a row for each.
func Apply(slopes []float64, entries []Entry, sensitivities []float64, states int) {
	width := len(sensitivities) / states
	for _, e := range entries {
		row := slopes[e.Row*width:][:width]
		if e.Column >= states {
			row[e.Column-states] += e.Slope
			continue
		}
		for j, s := range sensitivities[e.Column*width:][:width] {
			row[j] += e.Slope * s
		}
	}
}
