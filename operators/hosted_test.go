package operators

import (
	"reflect"
	"testing"

	"github.com/skerry-ea/skerry/internal/objective"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// newHostedRig is newRig with a Go function that gives the formula's values.
func newHostedRig(t *testing.T, f form, overrides ...string) rig {
	c, p := configOf(overrides...)
	run := *p.Run
	run.Minimize = spec.Objective{Func: func(point spec.Values) float64 { return p.Problem.Fitness(point.Numbers()).Cost }}
	c.Evaluator = testkit.Must(objective.OnHost(t.Context(), testkit.Must(task.New(&run)), 2))
	t.Cleanup(c.Evaluator.Host.Close)
	c.Migration.Topology = "none"
	e := testkit.Must(newInShape(c, func(c Config, m *method) shape {
		s := shapeFor(c, m)
		f(&s)
		return s
	}))
	t.Cleanup(e.Close)
	return rig{e, t, p.Problem}
}

const exactFormula = "minimize=(x[0] - 1)*(x[0] + x[1]) + x[2]/(3 + x[3]*x[3]) + x[9]*x[9]"

func TestTheHostAndAKernelEvolveTheSamePopulation(t *testing.T) {
	t.Parallel()
	settings := []string{algorithm("name: es, selection: plus"), exactFormula, "population.demes=3", "migration.between_demes=16", staged}
	onHost, inKernel := newHostedRig(t, uncontracted(native), settings...).advance(70), newRig(t, uncontracted(native), settings...).advance(70)
	if !reflect.DeepEqual(onHost.all(), inKernel.all()) || onHost.evaluations != inKernel.evaluations {
		t.Errorf("the populations differ: %v and %v", onHost.Best(), inKernel.Best())
	}
}

// The demes have several sizes, and a constraint that they relax at first.
func TestOneLaunchForAGenerationDoesAsSeveralDo(t *testing.T) {
	t.Parallel()
	inGroups := func(s *shape) {
		likeCPU(s)
		s.group = 2
	}
	settings := []string{"algorithm=auto", "population={demes: 3}", "migration.migrants=2", exactFormula, "subject_to=['x[0] + x[1] == 300']", "migration.between_demes=16"}
	one, several := newHostedRig(t, uncontracted(likeCPU), settings...).advance(70), newHostedRig(t, uncontracted(inGroups), settings...).advance(70)
	if !one.device.layout.(*stages).turnsWholeDemes() || several.device.layout.(*stages).turnsWholeDemes() {
		t.Fatal("the forms do not launch as they are meant to")
	}
	if !reflect.DeepEqual(one.all(), several.all()) {
		t.Errorf("the populations differ: %v and %v", one.Best(), several.Best())
	}
}

// This one also runs under Oclgrind.
func TestEveryKernelForTheHost(t *testing.T) {
	for name, f := range forms {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newHostedRig(t, f, "algorithm=de", "population.demes=2", bowl)
			for _, m := range r.advance(3).all() {
				if want := r.problem.Score(m.genes).Cost; m.cost != want {
					t.Fatalf("%v costs %v, not %v", m.genes, m.cost, want)
				}
			}
		})
	}
}
