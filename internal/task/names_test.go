package task_test

import (
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestALetThatUsesItselfOrALaterEntryIsToldSo(t *testing.T) {
	for let, want := range map[string]string{
		"f(n): n*f(n - 1) if n else 1": `"f" is defined in terms of itself`,
		"u: u + 1":                     `"u" is defined in terms of itself`,
		"u: v + 1\n  v: u":             `"v" is defined further down`,
		"u: 2*e\n  e: 1.6e-19":         `"e" is defined further down`,
	} {
		for _, lines := range [][]string{nil, {"x,y", "1,2"}} {
			_, err := tasktest.Load(t, "variables: {a: [0, 1]}\nminimize: a\nlet:\n  "+let, lines)
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s, with data %v: got %v", let, lines, err)
			}
		}
	}
}

func TestALetMayRedefineAColumnOrAFunction(t *testing.T) {
	tk := testkit.Must(tasktest.Load(t, "variables: {a: [0, 1]}\nlet:\n  x: 10*x\n  abs(v): 2*abs(v)\nfit: y ~ abs(x) + a", []string{"x,y", "1,23"}))
	if got := tk.Problem.Score([]float64{1}).Cost; got != 4 {
		t.Errorf("got %v, want 4", got)
	}
}

func TestMicroAndMuAreOneLetter(t *testing.T) {
	tk := testkit.Must(tasktest.Load(t, "variables: {\u00b5: [0, 9]}\nlet: {\u03bc0: 2}\nminimize: \u03bc * \u00b50", nil))
	if got := tk.Problem.Score(testkit.Must(tk.Problem.Point([]string{"\u03bc=3"}))).Cost; got != 6 {
		t.Errorf("got %v, want 6", got)
	}
}

func TestAPointHasNoCommasInsideNumbers(t *testing.T) {
	tk := testkit.Must(tasktest.Load(t, "variables: {x: {min: 0, max: 1e4, count: 2}}\nminimize: sum(x)", nil))
	for _, assignment := range []string{"x=1,000", "x=0,5, 1,5", "x=1,500,250"} {
		if _, err := tk.Problem.Point([]string{assignment}); err == nil || !strings.Contains(err.Error(), "thousands separator") {
			t.Errorf("%s: got %v", assignment, err)
		}
	}
}

func TestARunsOwnNamesWinOverFunctions(t *testing.T) {
	for name := range strings.FieldsSeq("sign round clip mean log1p expm1 erfc gamma lgamma sinc j0 j1 voigt interp") {
		for _, c := range []struct{ text, header string }{
			{"variables: {@: [0, 9]}\nminimize: 2*@", ""},
			{"variables: {@: {min: 0, max: 9, count: 1}}\nminimize: 2*@[0]", ""},
			{"variables: {a: [0, 9]}\nlet: {@: 2*a}\nminimize: (@)", ""},
			{"variables: {a: [0, 9]}\nlet: {'@(p, q, r, s)': p*s, b: '@(a, 0, 0, 2)'}\nminimize: b", ""},
			{"variables: {a: [0, 9]}\nlet: {'f(@)': 2*@}\nminimize: sum(f(a*@) for @ in range(2))", ""},
			{"variables: {a: [0, 9]}\nminimize: a*sum(@)", "x,@"},
			{"variables: {a: [0, 9]}\nfit: x ~ a*@ + 1\nloss: absolute", "x,@"},
		} {
			named := strings.NewReplacer("@", name).Replace
			var lines []string
			if c.header != "" {
				lines = []string{named(c.header), "1,2"}
			}
			tk, err := tasktest.Load(t, named(c.text), lines)
			if err != nil || tk.Problem.Score([]float64{3}).Cost != 6 {
				t.Errorf("%q is not 6 at 3: %v", named(c.text), err)
			}
		}
	}
}

func TestAVariableAndAFunctionMayShareAName(t *testing.T) {
	tk := testkit.Must(tasktest.Load(t, "variables: {gamma: [0, 9]}\nlet: {mean: 'mean([gamma, 1])'}\nminimize: gamma(gamma)*mean", nil))
	if got := tk.Problem.Score([]float64{5}).Cost; got != 72 {
		t.Errorf("got %v, want 72", got)
	}
}
