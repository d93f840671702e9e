package task_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

const textVariables = `variables:
  s: {choices: [c, b, a]}
  u: {choices: [a, b, "x=1,2"], count: 2}
`

func TestFormulasCompareTextChoices(t *testing.T) {
	const ofEach = "  w: {choices: [a, b], per: g}\n"
	for text, want := range map[string]float64{ // at s = b, u = [a, b] and w = {b: b, a: a, c: a}
		`minimize: 5 if s == "b" else 7`:                     5,
		`minimize: ('a' != s) + 2*(s == u[1])`:               3,
		`minimize: sum(k == "a" for k in u) + len(u)`:        3,
		"let: {is(k): k == 'b'}\nminimize: is(s) + is(u[0])": 1,
		"fit: y ~ y + (g == s)":                              2,
		ofEach + `fit: y ~ y + (w == "b")*x`:                 1 + 9,
		ofEach + `minimize: (w["b"] == s) + (w["c"] == s)`:   1,
	} {
		data := groups
		if !strings.Contains(text, "g") {
			data = nil
		}
		tk, err := tasktest.Load(t, textVariables+text, data)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := tk.Problem.Fitness([]float64{1, 0, 1, 1, 0, 0}[:len(tk.Problem.Codings)]).Cost; got != want {
			t.Errorf("%s is %v, want %v", text, got, want)
		}
	}
}

func TestMisusedTextChoicesAreRefused(t *testing.T) {
	for formula, want := range map[string]string{
		`s == "B"`:         `run.yaml:4:16: "B" is not among the choices of s (did you mean "b"?)`,
		`u[0] != "z"`:      `"z" is not among the choices of u`,
		"2*s":              `"s" is text where a number is needed`,
		"s":                `as in (2 if s == "c" else 3)`,
		"sum(u)":           "is text where a number is needed",
		"s < 'b'":          "is text where a number is needed",
		"0 + [4, 5, 6][s]": "is text where a number is needed",
		"s == 1":           "is a number, and what it is compared with is text",
		`u == "a"`:         "is an array where one text is needed",
	} {
		if _, err := tasktest.Load(t, textVariables+"minimize: "+formula, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", formula, err, want)
		}
	}
}

func TestReportTakesNoText(t *testing.T) {
	for _, formula := range []string{"s", "u", "u[0]", `'"b"'`} {
		_, err := tasktest.Load(t, textVariables+"minimize: s == u[0]\nreport:\n  r: "+formula, nil)
		if err == nil || !strings.Contains(err.Error(), "is text where a number is needed") {
			t.Errorf("%s: got %v", formula, err)
		}
	}
}

func TestAPointIsGivenAsText(t *testing.T) {
	p := testkit.Must(tasktest.Load(t, textVariables+"minimize: s == u[0]", nil)).Problem
	for assignment, want := range map[string][]float64{"u=b": {2, 1, 1}, "u=[b, a]": {2, 1, 0}, "u=x=1,2": {2, 2, 2}, `u=a,"x=1,2"`: {2, 0, 2}} {
		if got, err := p.Point([]string{"s=a", assignment}); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", assignment, got, err)
		}
	}
	for assignment, want := range map[string]string{"u=0": `u: "0" is not among the choices`, "u=a,b,a": `u needs 2 text(s), such as "a", and has 3`} {
		if _, err := p.Point([]string{"s=a", assignment}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", assignment, err, want)
		}
	}
	if !p.Codings[1].Unordered {
		t.Error("texts are searched as if they had an order")
	}
}

func TestTheDigestCoversTexts(t *testing.T) {
	digests := map[string]bool{}
	for _, choices := range []string{"[a, b]", "[b, a]", "[a, c]", "[0, 1]"} {
		digests[testkit.Must(tasktest.Load(t, "variables: {s: {choices: "+choices+"}}\nminimize: s == s", nil)).Digest] = true
	}
	if len(digests) != 4 {
		t.Errorf("four problems have %d digests", len(digests))
	}
}

func TestTextIsRecoveredFromAResult(t *testing.T) {
	const variables = "variables: {s: {choices: [a, b, '=c']}}\n"
	var result spec.Result
	testkit.Check(t, json.Unmarshal([]byte(`{"format": 1, "feasible": true, "objective": 0, "variables": {"s": "=c"}, "front": [
		{"objectives": {"f": 0, "g": 1}, "variables": {"s": "=c"}}, {"objectives": {"f": 1, "g": 0}, "variables": {"s": "b"}}]}`), &result))

	single := testkit.Must(tasktest.Load(t, variables+"minimize: s != '=c'", nil))
	if best := single.Recover(result).Best; best == nil || single.Problem.ValuesOf(best.Genes).Text("s") != "=c" {
		t.Errorf("the best is %v", best)
	}
	front := testkit.Must(tasktest.Load(t, variables+"objectives: {f: {minimize: s != '=c'}, g: {minimize: s != 'b'}}", nil))
	if points := front.Recover(result).Undominated; len(points) != 2 {
		t.Errorf("the front is %v", points)
	}
	var table strings.Builder
	testkit.Check(t, front.Files(result)[0].Write(&table))
	if want := "f,g,s\n0,1,'=c\n1,0,b\n"; table.String() != want {
		t.Errorf("front.csv is %q, want %q", &table, want)
	}
}
