package e2e

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// These tests combine features that others try alone. The host ends each run, so none waits for a kernel.

// frontOfOrders has 12 points. With the good choice, three orders are undominated, and the constraint rules out one of them.
const frontOfOrders = `
variables:
  order: {type: permutation, count: 3}
  oil: {choices: [thick, "-thin one"]}
simulate:
  command: [sh, -c, 'test "$3" = "-thin one"; echo "{\"first\": $1, \"second\": $2, \"drag\": $?}"', sh, "{order[0]}", "{order[1]}", "{oil}"]
  outputs: [first, second, drag]
objectives:
  early: {minimize: first + drag}
  late: {maximize: 2*first + second - 3*drag}
subject_to: [first <= 1]
report: {last: 3 - first - second}
stop: {evaluations: 5}
seed: 1
`

func TestAProgramsFrontOfOrdersAndTextsResumes(t *testing.T) {
	r := startRun(t, write(t, frontOfOrders), "--islands=1")
	r.result(0)
	var got []string
	for _, p := range r.again("--set=stop.evaluations=40").result(0).Front {
		got = append(got, fmt.Sprint(p.Variables.Array("order"), p.Variables.Text("oil"), p.Objectives.Numbers(), p.Report.Values.Numbers()))
	}
	if want := []string{"[0 2 1]-thin one[0 2] [1]", "[1 2 0]-thin one[1 4] [0]"}; !slices.Equal(got, want) {
		t.Errorf("the front is %q, not %q", got, want)
	}
}

func TestEachFitsEquationsByGroupsOnAServerAndPredicts(t *testing.T) {
	rates, doses := map[string]float64{"A": 0.5, "B": 2}, map[string]float64{"rat": 3, "dog": 7}
	table := "drug,animal,t,level\n"
	for drug, rate := range rates {
		for animal, dose := range doses {
			for k := range 8 {
				table += fmt.Sprintf("%s,%s,%v,%.4f\n", drug, animal, float64(k)/4, dose*math.Exp(-rate*float64(k)/4))
			}
		}
	}
	s := startServer(t, "--islands=1")
	id := s.submit(write(t, fmt.Sprintf(`
data: %q
each: drug
variables: {rate: [0, 9], dose: {min: 0, max: 9, per: animal}}
ode: {time: t, by: animal, states: {y: {start: dose, rate: -rate*y}}}
fit: level ~ y
report: {half_life: log(2)/rate}
`, writeFile(t, "levels.csv", []byte(table)))))
	isRight := func(run *spec.Result) bool {
		halfLife := math.Ln2 / rates[run.Each.Text("drug")]
		return testkit.Near(run.Report.Values.Number("half_life"), halfLife, 1e-3) && testkit.Near(run.Variables.Per("dose").Number("dog"), 7, 1e-3)
	}
	if runs := s.result(id, 0).Runs; len(runs) != 2 || !isRight(runs[0]) || !isRight(runs[1]) {
		t.Fatalf("the runs are %+v", runs)
	}

	out := t.TempDir()
	s.client("fetch", s.page, id, "--out="+out).exits(0)
	later := writeFile(t, "later.csv", []byte("t,animal\n4,dog\n"))
	if got := start(t, "coordinator", "predict", out, later, "drug=A").exits(0).stdout.String(); !strings.Contains(got, ",0.947") {
		t.Errorf("7 exp(-2) is predicted as %s", got)
	}
}
