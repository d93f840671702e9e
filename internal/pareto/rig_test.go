package pareto

import (
	"math"
	"testing"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/engine"
	"github.com/skerry-ea/skerry/internal/objective"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

// mixed has a maximum, a coded variable, a constraint, ties, costs that are NaN in places, and a size that fills no whole vector.
const mixed = `
variables: {x: {min: 0, max: 1, count: 2}, k: {min: 1, max: 4, type: integer}}
objectives:
  a: {minimize: "x[0]*k"}
  b: {maximize: "1000*sqrt(x[0] + x[1] - 0.2)"}
  c: {minimize: "floor(5*x[1])/k"}
subject_to: ["x[0] + x[1] <= 1.2"]
population: {size: 19, demes: 2}
migration: {between_demes: 2}`

// A form is how the demes lie on the device, whichever kind that is.
type form struct{ lanes, items int }

var (
	likeCPU, likeGPU = form{16, 1}, form{1, 8}
	forms            = map[string]form{"cpu": likeCPU, "gpu": likeGPU}
)

type rig struct {
	*Engine
	t       *testing.T
	problem *problem.Problem
}

func configFor(t *testing.T, text string, overrides ...string) (Config, *problem.Problem) {
	tk, bits := testkit.Must(tasktest.Load(t, text, nil, overrides...)), 64
	if tk.Run.Precision == "float32" {
		bits = 32
	}
	return Config{
		Device: testkit.Must(clgpu.Fastest(testkit.Device())), Bits: bits, Settings: engine.SettingsOf(tk.Run),
		Bounds: tk.Bounds, Levels: tk.Problem.Levels(), Evaluator: objective.For(tk, bits), Stream: core.Stream{Seed: 1},
	}, tk.Problem
}

func newRig(t *testing.T, f form, text string, overrides ...string) rig {
	c, p := configFor(t, text, overrides...)
	s := shapeFor(c)
	s.Lanes, s.items = f.lanes, f.items
	e := testkit.Must(newInShape(c, s))
	t.Cleanup(e.Close)
	return rig{e, t, p}
}

// eachMethod runs a test for each, side by side, with the setting that chooses it.
func eachMethod(t *testing.T, test func(t *testing.T, algorithm string)) {
	t.Parallel()
	for name := range methods {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, "algorithm="+name)
		})
	}
}

// eachForm does the same for each form.
func eachForm(t *testing.T, test func(t *testing.T, f form)) {
	t.Parallel()
	for name, f := range forms {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, f)
		})
	}
}

func (r rig) advance(generations int64) rig {
	testkit.Check(r.t, r.Advance(r.generation+generations, math.MaxInt64))
	return r
}

func (r rig) members(deme int) []core.Individual { return r.readTable(deme).members() }

// children are those of the last generation.
func (r rig) children(deme int) (children []core.Individual) {
	t := r.readTable(deme)
	for i := range r.size {
		children = append(children, t.individualOf(t.column(t.child(i))))
	}
	return children
}

func (r rig) all() (members []core.Individual) {
	for d := range r.demes {
		members = append(members, r.members(d)...)
	}
	return members
}

// gather advances by some rounds of 256 generations, and returns the host's scores of all that they offer.
func (r rig) gather(rounds int) (offered []core.Individual) {
	for range rounds {
		for _, candidate := range testkit.Must(r.advance(256).TakeCandidates(1000)) {
			r.problem.Bounds.Clamp(candidate.Genes)
			offered = append(offered, r.problem.Score(candidate.Genes))
		}
	}
	return offered
}
