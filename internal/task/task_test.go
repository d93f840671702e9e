package task

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

const sample = "t,Count (n),E,note\n1,3,9,first\n2,5,9,\n3,NA,9,lost\n4,10,9,last\n"

func load(t *testing.T, text string, overrides ...string) (*Task, error) {
	folder := t.TempDir()
	testkit.Check(t, os.WriteFile(filepath.Join(folder, "d.csv"), []byte(sample), 0o600))
	run, err := spec.Parse(filepath.Join(folder, "run.yaml"), []byte(text), overrides...)
	if err != nil {
		return nil, err
	}
	return New(run)
}

const head = "data: {file: d.csv, columns: {n: Count (n)}}\nvariables: {a: [0, 5], b: {min: 1, max: 1, count: 2}}\n"

func TestCosts(t *testing.T) {
	for objective, want := range map[string]float64{
		"fit: n ~ a*t + b[0]": 1,
		"let: {line: a*T, f(v): v + 1}\nfit: 2*n ~ 2*f(line)": 4,
		"minimize: sum(n[i] - a*t[i] for i in range(len(t)))": 4,
		"minimize: len(t) + floor(pi)":                        7,
		"maximize: a + sum(b)":                                -4,
	} {
		tk, err := load(t, head+objective)
		if err != nil {
			t.Errorf("%s: %v", objective, err)
		} else if got := tk.Problem.Score(testkit.Must(tk.Problem.Point([]string{"a=2"}))).Cost; got != want {
			t.Errorf("%s costs %v, want %v", objective, got, want)
		}
	}
}

// In each text, § marks where the error must point.
func TestErrorsPointAtTheirCause(t *testing.T) {
	for marked, want := range map[string]string{
		"fit: n ~ a * exp(-§tt * a)":    `unknown name "tt" (did you mean "t"?)`,
		"fit: n ~ a * §duration":        `the header on line 1 of the data has ["t" "Count (n)" "E" "note"]`,
		"fit: \"n ~ a *  §b\"":          "is an array",
		"fit: 't ~ §b'":                 "is an array",
		"fit: n ~ a *\n   t + §b":       "is an array",
		"fit: |\n  n ~ a *\n  t + §b\n": "is an array",
		"fit: n §a*t":                   `expected "~"`,
		"fit: §a ~ 3":                   "no column",
		"let:\n  θ: a\n  m:\n    - [θ, 2]\n    - [3, §b + 1]\nminimize: a": "is an array",
		"let:\n  g(i): b[i §+ 1]\nminimize: g(1)":                          "reaches 2",
		"minimize: a\nsubject_to:\n  - a <= 1\n  - a §< 2":                 `write "<="`,
		"minimize: a\nsubject_to: [a <= 1, 1 >= §c]":                       `unknown name "c"`,
		"minimize: a\nsubject_to: a §- 1":                                  "compares two formulas",
		"minimize: a\nsubject_to:\n  - b[i §+ 1] <= 1 for i in range(2)":   "reaches 2",
		"fit: n ~ a*t\nweight: §1/a":                                       "cannot depend on the variables",
		"fit: n ~ a*t\nweight: §1/(t - 2)^2":                               "is +Inf in line 3 of d.csv (n = 5, t = 2)",
		"let: {a: §1}\nminimize: a":                                        "already names",
	} {
		before, after, _ := strings.Cut(head+marked, "§")
		lines := strings.Split(before, "\n")
		line, column := len(lines), 1+len([]rune(lines[len(lines)-1]))
		var fault *spec.Error
		if _, err := load(t, before+after); !errors.As(err, &fault) || !strings.Contains(fault.Message, want) || fault.Line != line || fault.Column != column {
			t.Errorf("%s\ngot %v\nwant %d:%d: %s", marked, err, line, column, want)
		}
	}
}

func TestDataRefusals(t *testing.T) {
	for override, want := range map[string]string{
		"data.file=nowhere.csv":  "no such file",
		"data.columns.n=Cnt (n)": `did you mean "Count (n)"`,
		"variables.t=[0, 1]":     "both a variable and a column",
		"fit=n ~ a*t + T":        `both "t" and "T"`,
		"fit=note ~ a*t":         `d.csv:2: column 4 ("note"): "first" is not a number`,
	} {
		if _, err := load(t, head+"fit: n ~ a*t", override); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", override, err, want)
		}
	}
}

func TestDigestIsOfTheProblemAlone(t *testing.T) {
	digest := func(overrides ...string) string {
		return testkit.Must(load(t, head+"fit: n ~ a*t", overrides...)).Digest
	}
	if digest() != digest("algorithm=ga", "stop.time=1s", "name=other", "fit=n~a * t", "variables.a.start=1", "loss=squared") {
		t.Error("the search changes the digest")
	}
	for _, change := range []string{"variables.a.max=6", "fit=n ~ a + t", "data.missing=[5]", "variables.a.step=1", "weight=t", "loss=huber", "subject_to=a <= 1"} {
		if digest() == digest(change) {
			t.Errorf("%s leaves the digest", change)
		}
	}
}

func TestPoint(t *testing.T) {
	tk := testkit.Must(load(t, head+"minimize: a"))
	if got := testkit.Must(tk.Problem.Point([]string{"b=[3, 4]", "a=1e-3"})); !slices.Equal(got, []float64{1e-3, 3, 4}) {
		t.Errorf("got %v", got)
	}
	for _, bad := range [][]string{{"b=1"}, {"a=1,5"}, {"a=one"}, {"a"}, {"c=1"}, {"a=1", "a=2"}} {
		if _, err := tk.Problem.Point(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestResidualsAndPredictions(t *testing.T) {
	tk := testkit.Must(load(t, head+"let:\n  line: a*t\n  f(v): v + b[0]\n  unused: n\nfit: n ~ f(line)"))
	var text strings.Builder
	testkit.Check(t, tk.Files(spec.Result{Variables: tk.Problem.Values([]float64{2, 1, 1})})[0].Write(&text))
	if want := "t,n,observed,fitted,residual\n1,3,3,3,0\n2,5,5,5,0\n4,10,10,9,1\n"; text.String() != want {
		t.Errorf("the residuals are\n%s", &text)
	}

	text.Reset()
	tk.Run.Data.File = filepath.Join(t.TempDir(), "new.csv")
	testkit.Check(t, os.WriteFile(tk.Run.Data.File, []byte("place;T\nhere;0,5\nthere;NA\nyonder;10\n"), 0o600))
	testkit.Check(t, Prediction{Table: tk.Run.Data.File}.Write(&text, tk.Run, spec.Result{Variables: tk.Problem.Values([]float64{2, 1, 1})}))
	if want := "t,predicted\n0.5,2\n,\n10,21\n"; text.String() != want {
		t.Errorf("the predictions are\n%s", &text)
	}
}
