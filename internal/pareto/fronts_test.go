package pareto

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
)

// manyFronts has its true front, in five pieces, where g is 1. Each gene of x has 21 valleys.
const manyFronts = `
variables: {u: [0, 1], x: {min: -5, max: 5, count: 5}}
let: {g: "51 + sum(v^2 - 10*cos(4*pi*v) for v in x)"}
objectives:
  a: {minimize: u}
  b: {minimize: g*(1 - sqrt(u/g) - u/g*sin(10*pi*u))}
population: {demes: 2}`

// reaches checks that for each of some points, a feasible one was offered that is nowhere worse by more than a part of that objective's range.
// It may break a constraint by a rounding of float32.
func reaches(t *testing.T, offered []core.Individual, front func(u float64) []float64, ranges []float64, part float64) {
	t.Helper()
	for u := 0.0; u <= 1; u += 1.0 / 256 {
		limits := floats.AddScaledTo(make([]float64, len(ranges)), front(u), part, ranges)
		if !slices.ContainsFunc(offered, func(i core.Individual) bool { return i.Violation < 1e-6 && dominates(i.Costs, limits) }) {
			t.Fatalf("none of %d points comes near %v", len(offered), front(u))
		}
	}
}

func TestEveryPieceIsFoundBehindLocalFronts(t *testing.T) {
	eachMethod(t, func(t *testing.T, algorithm string) {
		front := func(u float64) []float64 { return []float64{u, 1 - math.Sqrt(u) - u*math.Sin(10*math.Pi*u)} }
		reaches(t, newRig(t, likeCPU, manyFronts, algorithm).gather(8), front, []float64{1, 2}, 0.003)
	})
}

func TestAConstraintIsFollowedInFloat32AtAnySizeAndSign(t *testing.T) {
	t.Parallel()
	const quarterCircle = `
variables: {x: [0, 3], y: [0, 3], k: {choices: [7, 1, 4]}}
objectives: {tiny: {minimize: 1e-9*x*k}, huge: {maximize: 1e9*(5 - y)}}
subject_to: [x^2 + y^2 >= 1]
population: {demes: 2}
precision: float32`
	front := func(u float64) []float64 {
		return []float64{1e-9 * math.Sin(u*math.Pi/2), 1e9 * (math.Cos(u*math.Pi/2) - 5)}
	}
	reaches(t, newRig(t, likeGPU, quarterCircle).gather(8), front, []float64{1e-9, 1e9}, 0.003)
}

// The best points lie on a helix, so a step along the front must change every gene.
func TestLinkedVariablesAreFollowed(t *testing.T) {
	t.Parallel()
	const helix = `
variables: {u: [0, 1], x: {min: -1, max: 1, count: 9}}
let: {off: "sum((x[j] - sin(6*pi*u + j))^2 for j in range(9))"}
objectives: {a: {minimize: u + off}, b: {minimize: 1 - sqrt(u) + off}}
population: {demes: 2}`
	reaches(t, newRig(t, likeCPU, helix).gather(16), func(u float64) []float64 { return []float64{u, 1 - math.Sqrt(u)} }, []float64{1, 1}, 0.004)
}

// The front is the unit sphere. Most points have several costs of almost 0, which must not shrink the scale to nothing.
func TestTenObjectivesConvergeAndKeepEveryCorner(t *testing.T) {
	t.Parallel()
	text, product := "variables: {x: {min: 0, max: 1, count: 14}}\npopulation: {demes: 1}\nobjectives:\n", "(1 + sum((x[i] - 0.5)^2 for i in range(9, 14)))"
	for k := range 9 {
		text += fmt.Sprintf("  f%d: {minimize: \"%s*sin(x[%[1]d]*pi/2)\"}\n", k, product)
		product += fmt.Sprintf("*cos(x[%d]*pi/2)", k)
	}
	r := newRig(t, likeCPU, text+fmt.Sprintf("  last: {minimize: %q}", product))
	offered := r.advance(1024).gather(2)
	for k := range 10 {
		if !slices.ContainsFunc(offered, func(i core.Individual) bool { return i.Costs[k] > 0.99 }) {
			t.Errorf("corner %d is missing", k)
		}
	}
	converged := slices.DeleteFunc(slices.Clone(offered), func(i core.Individual) bool { return floats.Norm(i.Costs, 2) > 1.001 })
	if len(converged) < 150 || len(converged) < len(offered)*9/10 {
		t.Errorf("%d of %d points are on the front", len(converged), len(offered))
	}
}
