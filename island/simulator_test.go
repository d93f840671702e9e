package island

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// wing is best with the round foil. It reads out of range if it is told to, and never gives a flutter.
const wing = `void simulate(variables v, table data, outputs *out) {
	out->drag = v.angle * v.angle + (v.foil == 1 ? 1 : 2);
	out->lift = 2 * v.angle;
	out->half_ = v.span[(int)v.element] / 2;
	if (v.angle > 99) out->flutter = 1;
}`

const wingVariables = "variables: {angle: [0, 2], foil: {choices: [flat, round, sharp]}, span: {min: 3, max: 3, count: 2}, element: [1, 1]}\n"

func simulateInC(t *testing.T, source, rest string, overrides ...string) (*spec.Result, error) {
	path := filepath.Join(t.TempDir(), "wing.cl")
	testkit.Check(t, os.WriteFile(path, []byte(source), 0o600))
	return solve(t, "simulate:\n  opencl: "+path+"\n  outputs: [drag, lift, half, flutter]\n"+rest, overrides...)
}

func TestFormulasUseTheOutputsOfOpenCL(t *testing.T) {
	const goal = wingVariables + "algorithm: de\nminimize: drag + (foil == 'sharp')\nsubject_to: [lift >= 1.3]"
	for _, setting := range []string{"population.layout=resident", "population.layout=staged", "precision=float32"} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			r := testkit.Must(simulateInC(t, wing, goal, setting))
			lift, angle := r.Outputs.Number("lift"), r.Variables.Number("angle")
			if !testkit.Near(r.Objective, 1+0.65*0.65, 1e-5) || r.Objective != r.Outputs.Number("drag") || r.Variables.Text("foil") != "round" ||
				lift < 1.3-1e-10 || !testkit.Near(lift, 2*angle, 1e-6) || r.Outputs.Number("half") != 1.5 || !math.IsNaN(r.Outputs.Number("flutter")) {
				t.Errorf("%+v", r)
			}
			_, err := simulateInC(t, wing, goal, setting, "variables.element=[2, 2]")
			if !errors.As(err, new(*spec.Error)) || !strings.Contains(err.Error(), `wing.cl: simulate reads past the end of the variable "span"`) {
				t.Errorf("a stray read in an output that no formula uses gave %v", err)
			}
		})
	}
}

func TestAFrontOfOpenCL(t *testing.T) {
	t.Parallel()
	r := testkit.Must(simulateInC(t, wing, wingVariables+"objectives: {loss: {minimize: drag}, gain: {maximize: lift}}", "stop.generations=256", "front.size=20"))
	for _, p := range r.Front {
		angle := p.Variables.Number("angle")
		if p.Variables.Text("foil") != "round" || !testkit.Near(p.Objectives.Number("loss"), 1+angle*angle, 1e-12) || p.Outputs.Number("lift") != 2*angle {
			t.Errorf("%+v is off the front", p)
		}
	}
	if len(r.Front) != 20 {
		t.Errorf("the front has %d points", len(r.Front))
	}
}

func TestAnOrderingOfOpenCLWithOutputs(t *testing.T) {
	t.Parallel()
	r := testkit.Must(simulateInC(t, `void simulate(variables v, table data, outputs *out) {
		*out = (outputs){.drag = 0, .lift = v.order[0], .half_ = 0, .flutter = 0};
		for (int i = 0; i < 5; i++) out->drag += fabs(v.order[i + 1] - v.order[i]);
	}`, "variables: {order: {type: permutation, count: 6}}\nminimize: drag\nsubject_to: [lift >= 1]", "stop.target=5"))
	if !slices.Equal(r.Variables.Array("order"), []float64{5, 4, 3, 2, 1, 0}) || r.Outputs.Number("lift") != 5 {
		t.Errorf("%+v", r)
	}
}

func TestFaultsInASimulatorAreTheUsers(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		strings.Replace(wing, "2 * v.angle", "oops", 1):    "wing.cl:3:14: use of undeclared identifier 'oops'",
		strings.Replace(wing, "out->lift", "out->drag", 1): `wing.cl never sets this output, as "out->lift = …;" would`,
		"real cost(variables v, table data) { return 0; }": `must define the function "void simulate(`,
	} {
		_, err := simulateInC(t, source, wingVariables+"objectives: {loss: {minimize: drag}, gain: {maximize: lift}}")
		if !errors.As(err, new(*spec.Error)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
