package task

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// withMatrices loads a run file that has the variable a, from a folder of small files.
func withMatrices(t *testing.T, text string, overrides ...string) (*spec.Run, error) {
	folder := t.TempDir()
	for name, content := range map[string]string{
		"run.yaml": "variables: {a: [0, 5]}\n" + text, "d.csv": "x,y\n0,3\n1,8\n", "ragged.csv": "1,2,3\n4,5\n",
		"m.csv": "1,2,3\n4,5,6\n", "same.csv": "Title\n1;2;3\n4;5;6,0\n", "other.csv": "1,2,3\n4,5,7\n", "tall.csv": "1,2\n3,4\n5,6\n",
		"column.csv": "10\n20\n", "row.csv": "10,20\n",
	} {
		testkit.Check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	return spec.Load(filepath.Join(folder, "run.yaml"), overrides...)
}

func TestMatrixFilesStandInFormulas(t *testing.T) {
	const let = "let: {D: {file: m.csv}, k: 'D[0][1]', v: {file: column.csv}, w: {file: row.csv}}\n"
	for text, want := range map[string]float64{
		"minimize: D[a][2] + k + len(D) + len(D[0])":                          13,
		"minimize: a*sum(v) + w[1]":                                           50,
		"minimize: a\nsubject_to: ['a*c <= 6 for c in D[1]']":                 1,
		"data: d.csv\nfit: y ~ a*D[x][0] + v[x]/10":                           5,
		"data: {file: d.csv, where: 'v[x] > 10'}\nminimize: a*y[0] + k":       10,
		"data: d.csv\nfit: y ~ interp(x + a, D[0], D[1]) + 0*interp(a, x, y)": 10,
	} {
		tk, err := New(testkit.Must(withMatrices(t, let+text)))
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := tk.Problem.Score([]float64{1}); got.Cost != want || !got.Feasible() {
			t.Errorf("%s gives %+v, want %v", text, got.Fitness, want)
		}
	}
}

func TestTheDigestHasAMatrixsNumbersAndShape(t *testing.T) {
	digestOf := func(file string) string {
		return testkit.Must(New(testkit.Must(withMatrices(t, "let: {D: {file: m.csv}}\nminimize: a*D[0][0]", "let.D.file="+file)))).Digest
	}
	fromGo := testkit.Must(New(&spec.Run{
		Variables: []spec.Variable{{Name: "a", Max: 5}}, Minimize: spec.Objective{Formula: "a*D[0][0]"},
		Let: []spec.Definition{{Name: "D", Matrix: &spec.Matrix{Numbers: []float64{1, 2, 3, 4, 5, 6}, Columns: 3}}},
	}))
	for file, same := range map[string]bool{"m.csv": true, "same.csv": true, "other.csv": false, "tall.csv": false} {
		if (digestOf(file) == fromGo.Digest) != same {
			t.Errorf("%s should be the same problem: %t", file, same)
		}
	}
}

func TestReadingAMatrixLeavesTheCallersRunAlone(t *testing.T) {
	run := testkit.Must(withMatrices(t, "let: {D: {file: m.csv}}\nminimize: a*D[0][0]"))
	testkit.Must(New(run))
	if run.Let[0].Matrix.Numbers != nil {
		t.Error("a second run would not read the file again")
	}
}

func TestPredictReadsTheMatrices(t *testing.T) {
	var out strings.Builder
	run := testkit.Must(withMatrices(t, "let: {v: {file: column.csv}}\ndata: d.csv\nfit: y ~ a*v[x]"))
	testkit.Check(t, Prediction{Table: run.Data.File}.Write(&out, run, spec.Result{Variables: spec.Values{{Name: "a", Numbers: []float64{2}}}}))
	if out.String() != "x,predicted\n0,20\n1,40\n" {
		t.Errorf("got %q", out.String())
	}
}

func TestBadMatricesAreRefused(t *testing.T) {
	for let, want := range map[string]string{
		"D: {file: absent.csv}":          "run.yaml:3:17: cannot read the matrix",
		"D: {file: ragged.csv}":          "ragged.csv:2: this row has 2 value(s)",
		"D: {fiel: m.csv}":               `did you mean "file"`,
		"D: {sheet: x}":                  "let.D needs a file",
		"D: {file: m.csv, decimal: x}":   "let.D.decimal cannot be",
		"D: {file: m.csv, encoding: x}":  "let.D.encoding",
		"D(i): {file: m.csv}":            "must be a plain name",
		"a: {file: m.csv}":               "already names a variable",
		"D: {file: m.csv}, b: 'D[2][0]'": `the index of "D" reaches 2`,
	} {
		run, err := withMatrices(t, "minimize: b\nlet: {"+let+"}")
		if err == nil {
			_, err = New(run)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", let, err, want)
		}
	}
}
