package task_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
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

func TestAPointIsGivenAsText(t *testing.T) {
	p := testkit.Must(tasktest.Load(t, textVariables+"minimize: s == u[0]", nil)).Problem
	for assignment, want := range map[string][]float64{"u=b": {2, 1, 1}, "u=[b, a]": {2, 1, 0}, "u=x=1,2": {2, 2, 2}, `u=a,"x=1,2"`: {2, 0, 2}} {
		if got, err := p.Point([]string{"s=a", assignment}); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", assignment, got, err)
		}
	}
	if _, err := p.Point([]string{"s=0", "u=a"}); err == nil || !strings.Contains(err.Error(), `s: "0" is not among the choices`) {
		t.Errorf("an index gave %v", err)
	}
	if p.TextOf(2, 1) != "b" || testkit.Must(p.ValueOfText(0, "a")) != 2 || !p.Codings[1].Unordered {
		t.Error("a gene and its text do not go together")
	}
}
