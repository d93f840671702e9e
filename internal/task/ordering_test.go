package task_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

const threeItems = "variables: {p: {type: permutation, count: 3}, x: [0, 4]}\nminimize: x + p[0]"

func TestABadOrderingIsRefusedWithItsCause(t *testing.T) {
	for override, want := range map[string]string{
		"variables.p.count=null":                    "needs the number of its items",
		"variables.p.count=2001":                    "from 2 to 2000",
		"variables.p.min=1":                         "cannot stand beside type: permutation",
		"variables.p.choices=[1, 2]":                "cannot stand beside type: permutation",
		"variables.p.start=[1, 2, 3]":               "has 3, but its items are the whole numbers from 0 to 2",
		"variables.p.start=[1, 0, 1]":               "has 1 twice",
		"variables.p.start=1":                       "needs all 3 items",
		"variables.x={min: 0, max: 1, count: 4094}": "with a permutation the limit is 4096",
		"algorithm=de":                              "a permutation takes auto or ga",
		"algorithm={name: ga, crossover: sbx}":      "must be order, position or edge",
		"algorithm={name: ga, mutation_rate: 0.1}":  "has no effect with a permutation",
		"migration.replace=random":                  "cannot be random with a permutation",
		"population.layout=staged":                  "has no effect with a permutation",
	} {
		if _, err := tasktest.Load(t, threeItems, nil, override); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", override, err, want)
		}
	}
	if _, err := tasktest.Load(t, "{variables: {x: [0, 1]}, minimize: x, algorithm: {name: ga, mutation: swap}}", nil); err == nil || !strings.Contains(err.Error(), "needs a variable") {
		t.Errorf("a swap of real genes gives %v", err)
	}
}

func TestOnlyTruePermutationsAreLetIn(t *testing.T) {
	tk := testkit.Must(tasktest.Load(t, threeItems, nil, "variables.x.start=3"))
	if start, _ := tk.Start(); !slices.Equal(start, []float64{0, 1, 2, 3}) || !tk.Bounds.Contains(tk.Problem.RandomPoint(1)) {
		t.Errorf("the start is %v, and a random point %v", start, tk.Problem.RandomPoint(1))
	}
	if tk.Bounds.Contains([]float64{0, 1, 1, 3}) || tk.Bounds.Contains([]float64{0, 0.5, 2, 3}) {
		t.Error("the bounds contain what is no permutation")
	}
	if _, _, err := tk.Point([]string{"p=2,0,2", "x=1"}); err == nil || !strings.Contains(err.Error(), "p has 2 twice") {
		t.Errorf("got %v", err)
	}
}

func TestAnArrayThatIsTooShortForAPermutationIsNamed(t *testing.T) {
	for w, want := range map[string]string{"[5, 6]": `"w" has 2 entries, but is indexed by a permutation of 0 to 2`, "[5, 6, 7]": ""} {
		tk := testkit.Must(tasktest.Load(t, threeItems, nil, "let.w="+w, "minimize='sum(i*w[p[i]] for i in range(3))'"))
		if cost := tk.Problem.Fitness([]float64{0, 1, 2, 0}).Cost; tk.Doubt() != want || (cost == 20) != (want == "") {
			t.Errorf("with %s the cost is %v, and the doubt %q", w, cost, tk.Doubt())
		}
	}
}
