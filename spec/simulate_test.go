package spec

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

const (
	wing        = "variables: {x: [0, 1]}\nsimulate: {command: [./cfd, {x}], outputs: [drag, lift]}\n"
	leastDrag   = wing + "minimize: drag\n"
	dragAndLift = wing + "objectives: {drag: {minimize: drag}, lift: {maximize: lift}}\n"
)

func TestASimulationSurvivesBeingWrittenAndRead(t *testing.T) {
	for text, budget := range map[string]int64{leastDrag: 2000, dragAndLift: 200} {
		run := testkit.Must(resolve(text))
		sameRun(t, testkit.Must(resolve(string(run.YAML()))), run)
		if s := run.Simulator(); !slices.Equal(s.Command, []string{"./cfd", "{x}"}) || s.Timeout != defaultTimeout || s.Folder == "" || run.Stop.Evaluations != budget {
			t.Errorf("resolved to\n%s", run.YAML())
		}
	}
}

func TestWhatHasNoMeaningBesideASimulatorIsRefused(t *testing.T) {
	for _, c := range []struct{ text, override, want string }{
		{leastDrag, "simulate.outputs=", "needs the names of its outputs"},
		{leastDrag, "simulate.outputs=[drag, drag]", `"drag" is given twice`},
		{leastDrag, "simulate.outputs=[drag, x]", `"x" has the name of a variable`},
		{leastDrag, "simulate.outputs=[drag, lift-off]", "no name that a formula can use"},
		{leastDrag, `simulate.outputs=[drag, "stress[3]"]`, "cannot be an array"},
		{leastDrag, "simulate.command=", "takes one of command, opencl"},
		{leastDrag, "simulate.opencl=wing.cl", "takes one of command, opencl"},
		{leastDrag, "simulate={opencl: wing.cl, outputs: drag, workers: 2}", "simulate.workers belongs beside command"},
		{leastDrag, "minimize={command: [./other]}", "minimize must be a formula beside simulate"},
		{leastDrag, "minimize={command: [./other], outputs: [drag]}", "minimize takes no outputs"},
		{leastDrag, "ode={to: 1, states: {y: {start: 1, rate: -y}}}", "simulate cannot stand beside ode"},
		{leastDrag, "population.layout=resident", "runs on the device"},
		{wing, "fit=y ~ drag", "simulate cannot stand beside fit"},
		{wing, "discover.target=y", "simulate cannot stand beside discover"},
		{wing, "seed=1", "needs one of minimize"},
		{dragAndLift, "algorithm=nsga2", "must be auto"},
		{dragAndLift, "population.size=20", "population has no effect"},
		{dragAndLift, "stop.generations=5", "use stop.evaluations"},
		{dragAndLift, "stop.stall=5", "must be a time"},
		{dragAndLift, "front.polish=true", "cannot be true beside simulate"},
		{leastDrag + "noisy: true", "simulate={opencl: wing.cl, outputs: drag}", "noisy needs a program"},
		{leastDrag + "noisy: true", "simulate=", "noisy needs a program"},
		{leastDrag + "start_from: old", "simulate=", "start_from belongs beside a program"},
	} {
		if _, err := resolve(c.text, c.override); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gave %v, want %q", c.override, err, c.want)
		}
	}
}

func TestAFunctionsOutputsAreTakenByName(t *testing.T) {
	given := map[string]float64{"lift": 2, "drag": 1, "other": 3}
	run := Run{Simulate: Simulation{Outputs: []string{"lift", "drag"}, Func: func(context.Context, Values) (map[string]float64, error) { return given, nil }}}
	if reply := testkit.Must(run.Simulator().Evaluate(t.Context(), nil)); !slices.Equal(reply.Outputs, []float64{2, 1}) {
		t.Errorf("the outputs are %v", reply.Outputs)
	}
	given = map[string]float64{"lift": 2, "Drag": 1}
	if _, err := run.Simulator().Evaluate(t.Context(), nil); err == nil || !strings.Contains(err.Error(), `no output "drag" (did you mean "Drag"?)`) {
		t.Errorf("a missing output gave %v", err)
	}
}
