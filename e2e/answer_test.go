package e2e

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

func TestAFitHasStatisticsResidualsAndPredictions(t *testing.T) {
	r := startRun(t, example("decay.yaml"))
	result := r.result(0)
	for name, truth := range map[string]float64{"amount": 1200, "rate": 0.03, "background": 15} {
		if e := result.Fit.StandardErrors.Number(name); !(math.Abs(result.Variables.Number(name)-truth) < 3*e && e < truth/5) {
			t.Errorf("%s is %v ± %v", name, result.Variables.Number(name), e)
		}
	}
	if rows := strings.Count(r.file("residuals.csv"), "\n") - 1; result.Fit.DegreesOfFreedom != rows-3 || result.Restarts.Agreeing < 3 {
		t.Errorf("%d rows, with %+v and %+v", rows, result.Fit, result.Restarts)
	}
	predicted := start(t, "coordinator", "predict", r.out, writeFile(t, "new.csv", []byte("Seconds\n0\n"))).exits(0).stdout.String()
	if want := fmt.Sprintf("seconds,predicted\n0,%v\n", result.Variables.Number("amount")+result.Variables.Number("background")); predicted != want {
		t.Errorf("predicted %s, want %s", predicted, want)
	}
	start(t, "coordinator", "predict", r.out, writeFile(t, "new.csv", []byte("minutes\n0\n"))).exits(2, "seconds")
	again := r.again().result(0)
	if !reflect.DeepEqual(again, result) {
		t.Errorf("%+v became %+v", result, again)
	}
	summary := r.again("--json=false").exits(0).stdout.String()
	if !regexp.MustCompile(`(?s)rate +0.0\d+ ± .*R² 0.99.*\d+ of \d+ independent restarts found the same best`).MatchString(summary) {
		t.Error(summary)
	}
}

func TestAnImpossibleDesignSaysWhatItBreaks(t *testing.T) {
	// So narrow a beam is either too weak or too tall for its width.
	summary := startSeeded(t, example("beam.yaml"), "--set=variables.width=[20, 21]", "--set=stop.generations=200", "--json=false").exits(3).stdout.String()
	if !regexp.MustCompile(`(?s)breaks them least.*width +(21|20.9999\d+)\nheight +270\n.*slack 330 +height <= 60\*plate\nBROKEN by 207 +height <= 3\*width`).MatchString(summary) {
		t.Error(summary)
	}
}
