package task_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

const perGroup = "variables:\n  V: {min: 0, max: 100, per: g}\n"

var groups = []string{"g,x,y,dose,other", "b,1,2,5,a", "a,2,6,5,b", "b,3,7,10,b", "c,4,20,10,a"}

func TestFormulasUseLabels(t *testing.T) {
	for text, want := range map[string]float64{ // at V = {b: 2, a: 3, c: 5}
		"fit: y ~ V*x":                                         1,
		"fit: y ~ V[g]*x":                                      1,
		`fit: y ~ V["a"]*x`:                                    1 + 0 + 4 + 64,
		"fit: y ~ V[other]*x":                                  1 + 4 + 1 + 64,
		"fit: y ~ V*x + (g == 'b')":                            1,
		`fit: y ~ V*x + 2*("b" != g)`:                          4 + 1 + 4,
		"fit: y ~ V*x + (g == other)":                          0,
		`fit: y ~ V*x + dose/10*(dose == "10" and g == "b")`:   0,
		"fit: y ~ V*x + sum(V) + len(V) - 13":                  1,
		"let: {W: V, is(s): s == 'c'}\nfit: y ~ W*x + is(g)":   2,
		"let: {first: \"'c'\"}\nminimize: V[first]":            5,
		"minimize: sum(V[s] for s in ['a', 'c', 'a'])":         11,
		"minimize: sum(V[s] for s in g) + max(V)":              12 + 5,
		"minimize: sum(V[g[i]]*x[i] for i in range(len(g)))":   34,
		"minimize: sum(y[i] for i in range(4) if g[i] == 'b')": 9,

		"minimize: sum(dose[i] for i in range(4) if dose[i] == '5.0')": 10,
	} {
		tk, err := tasktest.Load(t, perGroup+text, groups)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := tk.Problem.Fitness([]float64{2, 3, 5}).Cost; got != want {
			t.Errorf("%s is %v, want %v", text, got, want)
		}
	}
}

func TestAnOrderingCountsAndConstrainsLabels(t *testing.T) {
	const changeovers = "variables: {p: {type: permutation, count: 4}}\nminimize: sum(g[p[i]] != g[p[i + 1]] for i in range(3))\n"
	for constraint, isMet := range map[string]bool{
		"": true, `"g[p[0]] == 'b'"`: true, `"'a' == g[p[0]]"`: false, `"g[p[0]] == g[p[1]]"`: true, `"g[p[i]] == 'b' for i in range(3)"`: false,
	} {
		tk := testkit.Must(tasktest.Load(t, changeovers+"subject_to: ["+constraint+"]", groups))
		if got := tk.Problem.Fitness([]float64{2, 0, 1, 3}); got.Cost != 2 || got.Feasible() != isMet { // b, b, a, c
			t.Errorf("under %s the fitness is %+v", constraint, got)
		}
	}
}

func TestMisusedLabelsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`fit: y ~ V["A"]*x`:                        `run.yaml:3:12: no row that is used has the label "A" in the column "g" (did you mean "a"?)`,
		`fit: y ~ V*(g == "none")`:                 `(known: "b", "a", "c")`,
		`fit: y ~ V*(g == "b)`:                     "this quote is not closed",
		"fit: y ~ V[1]":                            `write "1" in quotes`,
		"fit: y ~ V[dose]":                         `no row that is used has the label "5" in the column "g"`,
		"fit: y ~ V*g":                             `"g" is text, such as "b", where a number is needed`,
		"fit: y ~ V*(g < 'b')":                     "is text",
		"fit: y ~ V*(g == 1)":                      "is a number, and what it is compared with is text",
		"fit: y ~ V*(g in ['a'])":                  "x == a or x == b",
		"fit: y ~ V + sum(['a', 1])":               "either numbers or text",
		"fit: y ~ V + x['a']":                      "one number where an array is needed",
		"minimize: V^2":                            `"V" has a value for each label of "g"`,
		"minimize: sum(V)*(g == 'a')":              "an array where one text is needed",
		"minimize: sum([s for s in g])":            "is text",
		"  W: {min: 0, max: 1, per: gg}\nfit: y~V": `run.yaml:3:28: unknown name "gg" (did you mean "g"?)`,

		"  W: {min: 0, max: 1, per: g, start: {d: 1}}\nfit: y ~ V": `no row that is used has the label "d"`,
		"  W: {min: 0, max: 1, per: g, start: [0, 1]}\nfit: y ~ V": "one for each label",
		"  W: {min: 0, max: 1, start: {a: 1}}\nfit: y ~ V":         "only beside per",
		"  W: {min: 0, max: 1, per: g, count: 20000}\nfit: y ~ V":  "has 3 different labels, and all variables together may hold 32768",
	} {
		if _, err := tasktest.Load(t, perGroup+text, groups); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", text, err, want)
		}
	}
	if _, err := tasktest.Load(t, perGroup+"minimize: sum(V)", nil); err == nil || !strings.Contains(err.Error(), "needs a table") {
		t.Errorf("with no data: %v", err)
	}
}

func TestLabelsAsPeopleWriteThem(t *testing.T) {
	for _, c := range []struct{ cells, set, want string }{
		{"b| a |b\u00a0|\u200ba", "", `["b" "a"] [0 1 0 1]`},
		{"high  dose|high dose|high dose", "", `["high dose"] [0 0 0]`},
		{"Treated|treated|treated|TREATED", "", `["treated"] [0 0 0 0]`},
		{"Treated|treated", "data.case=sensitive", `["Treated" "treated"] [0 1]`},
		{"WT|wt", "", `"wt" may or may not be the label "WT"`},
		{"1|12|1.0|1|2", "", `["1" "12" "2"] [0 1 0 0 2]`},
		{"0.00001|1e-05|10|1.0E+01", "", `["0.00001" "10"] [0 0 1 1]`},
		{"2E3|2000", "", `"2000" may or may not be the label "2E3"`},
		{"1.0|12.0", "", `["1" "12"] [0 1]`},
		{"0.5|1.0", "", `["0.5" "1.0"] [0 1]`},
		{"\"two\nlines\"|b", "", `["two lines" "b"] [0 1]`},
		{"\x1b[32mgreen", "", "has a control character"},
		{"01|02|01", "", `["01" "02"] [0 1 0]`},
		{"01|1", "", `"1" may or may not be the label "01"`},
		{"1.1|1.10", "", "data.case"},
		{"1.1|1.10", "data.case=sensitive", `["1.1" "1.10"] [0 1]`},
		{"01|1", "data.case=insensitive", `["01"] [0 0]`},
		{"12345678901234567|12345678901234568", "", "] [0 1]"},
		{"Na|NA||K|K|K", "", `["Na" "K"] [0 1 1 1]`},
		{"EU|NA", "data.labels.g=[NA]", `["NA" "EU"] [1 0]`},
		{"a|b|c", "data.labels.g=[z, c]", `["c" "a" "b"] [1 2 0]`},
		{"a|b|c", "data.labels.h=[a]", `the data has no column "h"`},
		{"a|b|c|a", "data.where=x > 0 and g != 'c'", `["b" "a"] [0 1]`},
		{"a||a", `data.where=g == ""`, `[""] [0]`},
		{"a|b", "data.where=g == 'B'", `did you mean "b"?`},
		{`"say ""x[1]"", then"|=1+1`, "", `["say \"x[1]\", then" "=1+1"] [0 1]`},
		{"a|||b||", "", "write it in every row"},
		{"|", "", "has no label"},
	} {
		lines := []string{"x,y,g"}
		for cell := range strings.SplitSeq(c.cells, "|") {
			lines = append(lines, fmt.Sprintf("%d,%d.5,%s", len(lines)-1, len(lines), cell))
		}
		tk, err := tasktest.Load(t, perGroup+"fit: y ~ V*x", lines, strings.FieldsFunc(c.set, func(r rune) bool { return r == '\n' })...)
		got := fmt.Sprint(err)
		if err == nil {
			column, _ := tk.Data.LabelsOf("g")
			got = fmt.Sprintf("%q %v", column.Labels, column.Numbers)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: %s, want %s", c.cells, got, c.want)
		}
	}
}

func TestALabelLosesItsDecimalComma(t *testing.T) {
	tk := testkit.Must(tasktest.Load(t, perGroup+"fit: y ~ V*g", []string{"g;y", "0,5;1,5", "2;3"}))
	if got := fmt.Sprint(tk.Data.Columns); got != "[{y [1.5 3] []} {g [0.5 2] []} {g [0 1] [0.5 2]}]" {
		t.Error(got)
	}
}

func TestVariablesPerLabelTakeEverySetting(t *testing.T) {
	tk := testkit.Must(tasktest.Load(t, `
variables:
  k: {min: 0.1, max: 10, scale: log, per: dose, start: {"10": 3, 5: 1}}
  n: {min: 0, max: 9, type: integer, count: 2, per: other, start: [1, 2]}
fit: y ~ k*x + n[1] + n["b"][0]
algorithm: ga`, groups))
	again := testkit.Must(task.WithData(testkit.Must(spec.Parse("run.yaml", tk.Run.YAML())), tk.Data))
	for _, tk := range []*task.Task{tk, again} {
		p := tk.Problem
		if got := string(testkit.Must(json.Marshal(p.Values(p.StartValues())))); got != `{"k":{"5":1,"10":3},"n":{"a":[1,2],"b":[1,2]}}` {
			t.Error(got)
		}
		if got := p.NamesOf([]int{1, 4}); got != "k[10], n[b][0]" {
			t.Error(got)
		}
		if got := p.Fitness([]float64{1, 2, 0, 1, 2, 3}).Cost; got != 4+1+16+81 {
			t.Errorf("the cost is %v", got)
		}
		if got := fmt.Sprint(p.Point([]string{"k=2", "k[10]=4", "n[a]=1,2", "n[b]=3"})); got != "[2 4 1 2 3 3] <nil>" {
			t.Error(got)
		}
		if _, err := p.Point([]string{"n=1", "k[5]=1"}); err == nil || !strings.HasPrefix(err.Error(), "k[10] has no value; add k[10]=VALUE") {
			t.Error(err)
		}
		if rate := *tk.Run.Algorithm.MutationRate; rate != 1.0/6 {
			t.Errorf("the rate of mutation is %v for 6 genes", rate)
		}
	}
}

func TestTheDigestCoversLabels(t *testing.T) {
	digests := map[string]bool{}
	for _, c := range [][3]string{{"a b", "ab", "a b"}, {"a b", "ab", "ab"}, {"c", "ab", "ab"}} {
		tk := testkit.Must(tasktest.Load(t, perGroup+"fit: y ~ V + V['"+c[2]+"']", []string{"g,y", c[0] + ",1", c[1] + ",2"}))
		digests[tk.Digest] = true
	}
	if len(digests) != 3 {
		t.Errorf("three problems have the digests %v", digests)
	}
}

func TestATableInMemoryHasLabels(t *testing.T) {
	tk := testkit.Must(task.New(&spec.Run{
		Data: spec.Data{Table: []spec.Column{
			{Name: "g", Text: []string{"b", "", "B", "b", "x"}}, {Name: "id", Numbers: []float64{7, 7, 0.5, math.NaN(), 7}}, {Name: "y", Numbers: []float64{1, 2, 3, 4, 5}},
		}, Where: `g != "x"`},
		Variables: []spec.Variable{{Name: "V", Max: 9, Per: "g"}, {Name: "W", Max: 9, Per: "id"}},
		Fit:       "y ~ V + W",
	}))
	if got := fmt.Sprint(tk.Data.Columns, tk.Data.Dropped); got != "[{y [1 3] []} {g [0 1] [b B]} {id [0 1] [7 0.5]}] 2" {
		t.Error(got)
	}
}

func TestWhereLeavesOutAClass(t *testing.T) {
	tk := testkit.Must(tasktest.Load(t, "discover: {target: g, holdout: 0}", groups, "data.where=g != 'c' and other != 'a'"))
	if got := fmt.Sprint(tk.Discovery.Classes, tk.Data.Rows(), len(tk.Data.Columns)); got != "[b a] 2 4" {
		t.Error(got)
	}
}
