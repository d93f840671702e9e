package spec

import (
	"reflect"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

const beforeFit = "data: a.csv\nvariables: {a: [0, 1]}\n"

func TestAResponseHasItsOwnSettingsOrTheRuns(t *testing.T) {
	text := []byte(beforeFit + `
fit:
  - x ~ a*t
  - {model: y ~ a, sigma: 0.1*y, loss: squared}
  - {model: z ~ a, weight: w, loss: {delta: 3}}
sigma: sd
loss: huber
report: {twice: 2*a}
`)
	want := []Response{
		{Fit{"x ~ a*t", "sd", "", Loss{"huber", 1}}, "fit.0.model", "sigma", "weight"},
		{Fit{"y ~ a", "0.1*y", "", Loss{"squared", 0}}, "fit.1.model", "fit.1.sigma", "weight"},
		{Fit{"z ~ a", "sd", "w", Loss{"huber", 3}}, "fit.2.model", "sigma", "fit.2.weight"},
	}
	for range 2 { // The second time, as the run was written out.
		testkit.Check(t, validate(t, text))
		run := testkit.Must(testkit.Must(Parse("run.yaml", text)).Resolve())
		if got := run.Responses(); !reflect.DeepEqual(got, want) || len(run.Report) != 1 {
			t.Errorf("got %+v from\n%s", got, text)
		}
		text = run.YAML()
	}
}

func TestFaultsInAListOfFits(t *testing.T) {
	for text, want := range map[string]string{
		"fit: [{sigma: sd}]":                     "fit.0 needs a model",
		"fit: [y ~ a, {model: y ~ a, sigam: 1}]": `unknown key "fit.1.sigam" (did you mean "sigma"?)`,
		"fit: [{model: y ~ a, loss: poison}]":    `fit.0.loss.name cannot be "poison"`,
		"fit: y ~ a\nloss: poisson\nsigma: sd":   "sigma has no meaning under loss: poisson",
		"fit: []":                                "needs one of",
		"minimize: a\nsigma: sd":                 "sigma belongs to a fit",
		"minimize: a\nreport: {b: {file: b}}":    "report.b must be a formula",
	} {
		run, err := Parse("run.yaml", []byte(beforeFit+text))
		if err == nil {
			_, err = run.Resolve()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
