package task_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

var wells = []string{"well,kind,x,y", "B,p,1,2", "A,p,1,5", "B,q,2,4", "C,p,1,", "A,p,2,", ",p,3,3", "D,q,9,1", "A,p,3,7"}

const lineOfEach = "each: well\nvariables: {a: [0, 9]}\nlet: {most: 9}\nfit: y ~ a*x\n"

// rowsOfRuns gives each run's values of each, and then its numbers of y or its error.
func rowsOfRuns(whole *task.Task) (runs []string) {
	for i := range whole.Sweep.Len() {
		text := string(testkit.Must(whole.Sweep.Each(i).MarshalJSON()))
		one, err := whole.Sweep.Task(i)
		if err != nil {
			runs = append(runs, text+" fails")
			continue
		}
		for _, c := range one.Data.Columns {
			if c.Name == "y" {
				runs = append(runs, fmt.Sprint(text, " ", c.Numbers))
			}
		}
	}
	return runs
}

func TestEachRunHasItsOwnRows(t *testing.T) {
	for _, c := range []struct{ overrides, want []string }{
		{nil, []string{`{"well":"B"} [2 4]`, `{"well":"A"} [5 7]`, `{"well":"C"} fails`, `{"well":"D"} [1]`}},
		{[]string{"data.where=y > 1", "data.labels.well=[A]"}, []string{`{"well":"A"} [5 7]`, `{"well":"B"} [2 4]`, `{"well":"C"} fails`}},
		{[]string{"each=[kind, well]", "data.where=x < 3"}, []string{
			`{"kind":"p","well":"B"} [2]`, `{"kind":"p","well":"A"} [5]`, `{"kind":"p","well":"C"} fails`, `{"kind":"q","well":"B"} [4]`,
		}},
		{[]string{"each={most: [1, 2], seed: [5, 6]}", "data.where=x <= most"}, []string{
			`{"most":1,"seed":5} [2 5]`, `{"most":1,"seed":6} [2 5]`, `{"most":2,"seed":5} [2 5 4]`, `{"most":2,"seed":6} [2 5 4]`,
		}},
		{[]string{`fit=y ~ a*x + (kind == "q")`}, []string{`{"well":"B"} [2 4]`, `{"well":"A"} [5 7]`, `{"well":"C"} fails`, `{"well":"D"} [1]`}},
	} {
		whole := testkit.Must(tasktest.Load(t, lineOfEach, wells, c.overrides...))
		if got := rowsOfRuns(whole); !slices.Equal(got, c.want) {
			t.Errorf("with %q, the runs are\n%s", c.overrides, strings.Join(got, "\n"))
		}
	}
}

func TestARunOfEachIsTheSingleRunOfItsRows(t *testing.T) {
	per := "variables.a={min: 0, max: 9, per: kind}"
	whole := testkit.Must(tasktest.Load(t, lineOfEach, wells, per))
	for i, well := range []string{"B", "A"} {
		single := testkit.Must(tasktest.Load(t, lineOfEach, wells, per, "each=null", fmt.Sprintf("data.where=well == %q", well)))
		if one := testkit.Must(whole.Sweep.Task(i)); one.Digest != single.Digest {
			t.Errorf("%s has %v, and alone %v", well, one.Data.Columns, single.Data.Columns)
		}
	}
	if notes := fmt.Sprint(whole.Notes(), testkit.Must(whole.Sweep.Task(1)).Notes()); !strings.Contains(notes, "line 7") || !strings.Contains(notes, "line 6") {
		t.Errorf("the notes do not name the row with no label and the one with no y: %s", notes)
	}
}

func TestAFaultOfAllRunsIsRefused(t *testing.T) {
	if _, err := tasktest.Load(t, lineOfEach, wells, "fit=y ~ a[2]*x"); err == nil {
		t.Error("a number was taken for an array")
	}
}

func TestAFactorThatReachesNoRunIsRefused(t *testing.T) {
	const file = "variables: {a: [0, 9]}\nlet: {k: 0}\n"
	for text, want := range map[string]string{
		"each: {k: [1, 2]}\nfit: y ~ a*x":                                      "each.k is in no formula and no command",
		"each: {k: [1, 2]}\nminimize: {command: [sh, -c, 'echo ${k} {a}']}":    "each.k is in no formula and no command",
		"each: {k: [1, 2]}\nminimize: {command: ['./sim{k}', '{a}']}":          "each.k is in no formula and no command",
		"each: well\nminimize: a":                                              "no formula that the run depends on uses a column",
		"each: well\nminimize: {command: [./sim, '{a}', '--case={well}.txt']}": "{well} in the command is a label",
	} {
		if _, err := tasktest.Load(t, file+text, wells); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
	for _, text := range []string{
		"each: {k: [1, 2]}\nminimize: {command: [./sim, '{a}', '{k}']}",
		"each: {k: [1, 2]}\nminimize: {command: [./sim, '{a}', '{k[0]}']}",
		"each: {k: [1, 2]}\node: {to: k, states: {s: {start: 1, rate: -a*s}}}\nminimize: s",
		"each: {k: [1, 2]}\node: {to: 9, states: {s: {start: 1, rate: a}}, events: [{at: k, set: {s: 0}}]}\nminimize: s",
		"each: {k: [1, 2]}\node: {from: k, to: 9, states: {s: {start: 1, rate: a}}}\nminimize: s",
		"each: {k: [1, 2]}\nfit: y ~ a*x\nsigma: k",
	} {
		if _, err := tasktest.Load(t, file+text, wells); err != nil {
			t.Errorf("%s gave %v", text, err)
		}
	}
}

func TestAFactorMustReachWhatTheRunDependsOn(t *testing.T) {
	const number, column = "each.k is in no formula", "each.well divides the rows"
	for _, c := range []struct{ each, let, rest, refusal string }{
		{"{k: [1, 2]}", "{k: 0, j: 2*k}", "fit: y ~ a*x", number},
		{"{k: [1, 2]}", "{k: 0, j: 2*k}", "fit: y ~ a*x + j", ""},
		{"{k: [1, 2]}", "{k: 0, f(u): k*u}", "fit: y ~ a*f(x)", ""},
		{"{k: [1, 2]}", "{k: 0, j: 2*k}", "minimize: a\nreport: {r: j, s: 2*r}", ""},
		{"{k: [1, 2]}", "{k: 0, j: 2*k}", "minimize: {command: [./sim, '{a}', '{j}']}", ""},
		{"{k: [1, 2], j: [3, 4]}", "{k: 0, j: 2*k}", "fit: y ~ a*x + j", number},
		{"{pi: [3, 4]}", "{pi: 2*pi}", "fit: y ~ a*x", "each.pi is in no formula"},
		{"{pi: [3, 4]}", "{pi: 3}", "fit: y ~ a*x + pi", ""},
		{"well", "{k: 0}", "minimize: a*pi", column},
		{"well", "{j: sum(x)}", "minimize: a", column},
		{"well", "{j: sum(x)}", "minimize: a*j", ""},
		{"well", "{j: sum(x)}", "minimize: {command: [./sim, '{a}', '{j}']}", ""},
		{"well", "{k: 0}", `minimize: a*sum(kind[i] == "p" for i in range(len(kind)))`, ""},
		{"well", "{k: 0}", "fit: y ~ s\node: {time: x, states: {s: {start: 1, rate: a}}}", ""},
	} {
		text := fmt.Sprintf("variables: {a: [0, 9]}\neach: %s\nlet: %s\n%s", c.each, c.let, c.rest)
		_, err := tasktest.Load(t, text, wells)
		if (err == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("%s\ngave %v, want %q", text, err, c.refusal)
		}
	}
}

func TestTheDigestOfEachCoversItsFactors(t *testing.T) {
	digests := map[string]bool{}
	for _, each := range []string{"null", "well", "kind", "{most: [1]}", "{most: [2]}"} {
		digests[testkit.Must(tasktest.Load(t, lineOfEach, wells, "each="+each, "subject_to=[a <= most]")).Digest] = true
	}
	if len(digests) != 5 {
		t.Errorf("five problems have %d digests", len(digests))
	}
}
