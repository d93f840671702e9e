package operators

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/engine"
	"github.com/skerry-ea/skerry/internal/objective"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// The base run. Its objective is flat, so that every child is accepted, and
// its size is no multiple of any number of lanes.
//
// A program takes seconds to compile, and the driver reuses one only if its source is the same.
// The operators, the numbers of genes and individuals, the precision and the formula are
// in the source; rates, bounds, demes and arrays are not. So tests keep to the base's where
// they can, and its formula takes its shape from arrays: see bowl.
const (
	genes, size, demes = 10, 21, 512

	base = `
variables: {x: {min: -1000, max: 1000, count: 10}}
let:
  slope: '[0, 0, 0, 0, 0, 0, 0, 0, 0, 0]'
  level: '[0, 0, 0, 0, 0, 0, 0, 0, 0, 0]'
minimize: sum(level[i] + (slope[i]*(x[i] - i))^2 for i in range(min(len(x), 10)))
population: {size: 21, demes: 512}
migration: {between_demes: 0, send: best}
seed: 1`

	// bowl makes the objective the sum of (x[i] - i)^2, and raised adds 1 to it.
	bowl   = "let.slope='[1, 1, 1, 1, 1, 1, 1, 1, 1, 1]'"
	raised = "let.level='[1, 0, 0, 0, 0, 0, 0, 0, 0, 0]'"
)

// form changes the shape that the device would choose.
type form func(*shape)

func native(*shape) {}

func likeGPU(s *shape) {
	s.Lanes, s.items, s.localMemory, s.overlaps = 1, 32, 5<<10, true // Some tables fit, and some do not.
	if !s.inLocal() {
		s.items = 8
	}
	if s.staged {
		s.SubGroup, s.group, s.groupsPerLaunch = 8, 16, 3
	}
}

func likeCPU(s *shape) {
	s.Lanes, s.items, s.localMemory, s.overlaps = 16, 1, 0, false
	if s.staged {
		s.SubGroup, s.group = 1, 1
	}
}

var forms = map[string]form{"like a GPU": likeGPU, "like a CPU": likeCPU}

// rig is an engine whose population a test can set and see.
type rig struct {
	*Engine
	t       testing.TB
	problem *problem.Problem
}

type member struct {
	genes, strategyParams []float64
	cost                  float64
}

func configOf(overrides ...string) (Config, *task.Task) {
	p := testkit.Must(task.New(testkit.Must(spec.Parse("test", []byte(base), overrides...))))
	bits := map[spec.Precision]int{spec.Float32: 32, spec.Float64: 64}[p.Run.Precision]
	return Config{
		Device: testkit.Must(clgpu.Fastest(testkit.Device())), Bits: bits, Settings: engine.SettingsOf(p.Run), Bounds: p.Bounds, Levels: p.Problem.Levels(),
		SubjectTo: p.Problem.IsConstrained(), Evaluator: objective.For(p, bits), Stream: core.Stream{Seed: *p.Run.Seed},
	}, p
}

func newRig(t testing.TB, f form, overrides ...string) rig {
	t.Helper()
	c, p := configOf(overrides...)
	c.Migration.Topology = "none" // The admit kernel is then compiled only if the test uses it.
	e := testkit.Must(newInShape(c, func(c Config, m *method) shape {
		s := shapeFor(c, m)
		f(&s)
		s.LocalGenes = s.childrenFitInLocal(c)
		return s
	}))
	t.Cleanup(e.Close)
	return rig{e, t, p.Problem}
}

// tables reads the tables of so many demes, from first on.
func (r rig) tables(first, count int) []float64 {
	return r.device.current.Read(first*r.device.table(), count*r.device.table())
}

// set gives every deme the same members. Strategy parameters stay as they are.
func (r rig) set(at func(i int) member) rig {
	rows := r.device.unpack(r.tables(0, 1), r.device.size)
	violations, costs := rows[len(rows)-2], rows[len(rows)-1]
	for i := range r.device.size {
		m := at(i)
		for j, x := range slices.Concat(m.genes, m.strategyParams) {
			rows[j][i] = x
		}
		violations[i], costs[i] = 0, m.cost
		if m.cost == math.Inf(1) {
			violations[i] = m.cost
		}
	}
	r.device.ahead = 0
	r.device.current.Write(0, slices.Repeat(r.device.pack(rows), r.device.demes))
	return r
}

func (r rig) deme(deme int) []member { return r.membersOf(deme, r.tables(deme, 1)) }

func (r rig) membersOf(deme int, table []float64) []member {
	members := make([]member, r.searches.demes[deme].size)
	rows := r.device.unpack(table, len(members))
	for i := range members {
		var column []float64
		for _, row := range rows {
			column = append(column, row[i])
		}
		members[i] = member{column[:r.device.genes], column[r.device.genes : len(column)-2], column[len(column)-1]}
	}
	return members
}

// all lists the members of every deme, one deme after another.
func (r rig) all() (members []member) {
	tables := r.tables(0, r.device.demes)
	for deme := range r.device.demes {
		members = append(members, r.membersOf(deme, tables[deme*r.device.table():])...)
	}
	testkit.Check(r.t, r.device.queue.Err())
	return members
}

func (r rig) advance(generations int64) rig {
	testkit.Check(r.t, r.Advance(r.device.generation+generations, math.MaxInt64))
	return r
}

func filled(x float64) []float64 { return slices.Repeat([]float64{x}, genes) }

// rankOf scatters the ranks, so that a test cannot pass by mistaking an index for one.
func rankOf(i int) int { return (8*i + 5) % size }

// ranked is a member whose genes and cost are its rank.
func ranked(i int) member { return member{genes: filled(float64(rankOf(i))), cost: float64(rankOf(i))} }

func costs(members []member) (costs []float64) {
	for _, m := range members {
		costs = append(costs, m.cost)
	}
	return costs
}

// tally counts the members by a class that is a whole number below n.
func tally(members []member, n int, class func(member) float64) []float64 {
	counts := make([]float64, n)
	for _, m := range members {
		counts[int(class(m))]++
	}
	return counts
}

func firstGene(m member) float64 { return m.genes[0] }

func weights(n int, of func(i float64) float64) (all []float64) {
	for i := range n {
		all = append(all, of(float64(i)))
	}
	return all
}

func indicator(holds bool) float64 { return float64(core.Bit(holds)) }

func algorithm(format string, args ...any) string {
	return "algorithm={" + fmt.Sprintf(format, args...) + "}"
}

// each runs parallel subtests.
func each[T any](t *testing.T, cases map[string]T, test func(t *testing.T, name string, c T)) {
	t.Parallel()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, name, c)
		})
	}
}
