package fit_test

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/fit"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func wantNear(t *testing.T, tolerance float64, pairs map[string][2]float64) {
	t.Helper()
	for name, pair := range pairs {
		if !testkit.Near(pair[0], pair[1], tolerance) {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
}

func intervalOf(a *answer.Answer, name string) (low, high float64) {
	interval, _ := a.Fit.Intervals.Of(name)
	return *interval.Low, *interval.High
}

func TestTheUncertaintyOfALineMatchesItsClosedForm(t *testing.T) {
	const n, at = 12, 20
	xs, ys := curve(n, noisyLine)
	intercept, slope := stat.LinearRegression(xs, ys, nil, false)
	mean, about, squares := stat.Mean(xs, nil), (n-1)*stat.Variance(xs, nil), 0.0
	for i, x := range xs {
		residual := ys[i] - intercept - slope*x
		squares += residual * residual
	}
	for sigma, c := range map[string]struct{ deviation, quantile, misfit float64 }{
		"null": {math.Sqrt(squares / (n - 2)), distuv.StudentsT{Sigma: 1, Nu: n - 2}.Quantile(0.975), n * math.Log(squares/n)},
		"0.5":  {0.5, 1.959963984540054, 4 * squares},
	} {
		a := concluded(xs, ys, []float64{0, 0}, "sigma="+sigma, "report={far: a + 20*b, both: [a, 2*b]}")
		ofSlope, ofFar := c.deviation/math.Sqrt(about), c.deviation*math.Sqrt(1.0/n+(at-mean)*(at-mean)/about)
		low, high := intervalOf(a, "b")
		response := testkit.Must(symbols.Parse(testkit.Must(spec.Parse("test", []byte(line), "sigma="+sigma)))).Responses[0]
		bands := fit.NewBands(a.Fit.Covariance, response)
		_, confidence := bands.Confidence(0, []float64{1, at})
		_, prediction := bands.Prediction(0, 0.5, 1, []float64{1, at})
		wantNear(t, 1e-7, map[string][2]float64{
			"the error of b": {a.Fit.StandardErrors.Number("b"), ofSlope},
			"the low end":    {low, slope - c.quantile*ofSlope}, "the high end": {high, slope + c.quantile*ofSlope},
			"the correlation": {a.Fit.Correlations.Of("b").Number("a"), -mean / math.Sqrt(about/n+mean*mean)},
			"aic":             {*a.Fit.AIC, c.misfit + 4}, "bic": {*a.Fit.BIC, c.misfit + 2*math.Log(n)},
			"far": {a.Report.Values.Number("far"), intercept + at*slope}, "its error": {a.Report.StandardErrors.Number("far"), ofFar},
			"an element's error":  {a.Report.StandardErrors.Array("both")[1], 2 * ofSlope},
			"the confidence band": {confidence, c.quantile * ofFar}, "the prediction band": {prediction, c.quantile * math.Hypot(ofFar, c.deviation)},
		})

		var read spec.Result
		written := spec.Result{Format: spec.ResultFormat, Fit: a.Fit, Report: a.Report}
		testkit.Check(t, json.Unmarshal(testkit.Must(json.Marshal(written)), &read))
		if !reflect.DeepEqual(read, written) {
			t.Errorf("wrote %+v, %+v\nread %+v, %+v", written.Fit, written.Report, read.Fit, read.Report)
		}
	}
}

func TestBandsKeepTheirDigitsFarFromZero(t *testing.T) {
	var widths []float64
	for _, origin := range []float64{0, 1.7e9} {
		xs, ys := curve(60, noisyLine)
		for i := range xs {
			xs[i] += origin
		}
		a := concluded(xs, ys, []float64{0, 0}, "variables.a=[-1e9, 1e9]")
		_, high := fit.NewBands(a.Fit.Covariance, symbols.Response{}).Confidence(0, []float64{1, origin + 30})
		widths = append(widths, high)
	}
	wantNear(t, 1e-5, map[string][2]float64{"the band": {widths[1], widths[0]}})
}

func TestTheMeanOfCountsMatchesItsClosedForm(t *testing.T) {
	lines := []string{"y", "0", "3", "0", "1", "6"}
	a, _ := tasktest.ConcludeFrom(t, "variables: {m: [-9, 99]}\nfit: y ~ m\nloss: poisson", lines, 1e-30)
	rise := func(m float64) float64 { return 2 * (10*math.Log(2/m) - 10 + 5*m) }
	low, high := intervalOf(a, "m")
	wantNear(t, 1e-4, map[string][2]float64{"the rise at the low end": {rise(low), 3.841459}, "at the high end": {rise(high), 3.841459}})
	fewest, most := fit.NewBands(a.Fit.Covariance, symbols.Response{Loss: spec.Loss{Name: "poisson"}}).Prediction(2, 1, 1, []float64{1})
	wantNear(t, 1e-7, map[string][2]float64{
		"m": {a.Variables.Number("m"), 2}, "its error": {a.Fit.StandardErrors.Number("m"), math.Sqrt(2.0 / 5)},
		"the deviance": {a.Cost, 2 * (3*math.Log(1.5) + math.Log(0.5) + 6*math.Log(3))}, "χ²": {*a.Fit.ChiSquare, 13},
		"the fewest in a new row": {fewest, 0}, "the most": {most, 6}, // as qnbinom(c(0.025, 0.975), size = 10, mu = 2)
	})
}

func TestAModelOfCountsMayReachZeroButNotPassIt(t *testing.T) {
	const text = "variables: {a: [-99, 99], b: [-99, 99]}\nloss: poisson\nfit: y ~ "
	lines := []string{"x,y", "0,9", "1,5", "2,1", "3,0", "4,0"}
	// The best line is 0 in the last row, and its sum is that of the counts.
	for _, from := range [][]float64{{20, 1}, {1, 9}, {90, -22}} {
		a, _ := tasktest.ConcludeFrom(t, text+"a + b*x", lines, from...)
		wantNear(t, 1e-4, map[string][2]float64{"a": {a.Variables.Number("a"), 6}, "b": {a.Variables.Number("b"), -1.5}})
	}

	tk := testkit.Must(tasktest.Load(t, text+"a + b*x", lines))
	for _, c := range []struct {
		a, b   float64
		finite bool
	}{{8, -2, true}, {8, -2.1, false}, {0, 1, false}, {-1, 3, false}} {
		_, notes, _ := tk.Point([]string{fmt.Sprint("a=", c.a), fmt.Sprint("b=", c.b)})
		if tk.Problem.Fitness([]float64{c.a, c.b}).Finite() != c.finite || strings.Contains(fmt.Sprint(notes), "not above 0") == c.finite {
			t.Errorf("%+v: %q", c, notes)
		}
	}
	if doubt := testkit.Must(tasktest.Load(t, text+"a*b*x", lines)).Doubt(); !strings.Contains(doubt, "not above 0, as loss: poisson needs it to be, in line 2 ") {
		t.Errorf("got %q", doubt)
	}
}

func TestSeveralResponsesAreOneLongOne(t *testing.T) {
	wide, long := []string{"x,y,z"}, []string{"x,y,second"}
	for x := range 20 {
		y, z := fmt.Sprint(noisyLine(float64(x))), fmt.Sprint(float64(x)+math.Cos(float64(x*x)))
		if x%3 == 0 {
			y = ""
		} else if x%4 == 0 {
			z = ""
		}
		wide, long = append(wide, fmt.Sprintf("%d,%s,%s", x, y, z)), append(long, fmt.Sprintf("%d,%s,0", x, y), fmt.Sprintf("%d,%s,1", x, z))
	}
	const variables = "variables: {a: [-9, 9], b: [-9, 9]}\n"
	tk := testkit.Must(tasktest.Load(t, variables+"fit: [y ~ a + b*x/100, {model: z ~ a/9 + b*x, weight: 2}]", wide))
	got := tasktest.Conclude(tk, []float64{0, 0})
	want, _ := tasktest.ConcludeFrom(t, variables+"fit: y ~ a/9 + b*x if second else a + b*x/100\nweight: 1 + second", long, 0, 0)
	gotLow, _ := intervalOf(got, "a")
	wantLow, _ := intervalOf(want, "a")
	wantNear(t, 1e-9, map[string][2]float64{
		"the objective": {got.Cost, want.Cost}, "the error": {got.Fit.StandardErrors.Number("b"), want.Fit.StandardErrors.Number("b")},
		"the low end": {gotLow, wantLow}, "bic": {*got.Fit.BIC, *want.Fit.BIC}, "the rows": {float64(got.Fit.Rows), 20},
		"the degrees of freedom": {float64(got.Fit.DegreesOfFreedom), 13 + 17 - 2}, "the rows of z": {float64(got.Fit.Responses[1].Rows), 17},
	})

	var residuals strings.Builder
	testkit.Check(t, tk.Files(spec.Result{Variables: tk.Problem.Values([]float64{0, 0})})[0].Write(&residuals))
	if !strings.HasPrefix(residuals.String(), "y,x,z,observed_y,fitted_y,residual_y,observed_z,fitted_z,residual_z\n,0,1,,0,,1,0,1\n") {
		t.Errorf("got %s", &residuals)
	}
	if p := tk.Picture(got, answer.Full).Responses; len(p[0].Points) != 13 || p[1].Name != "z" || len(p[1].Points) != 17 || len(p[1].Curves) != 1 {
		t.Errorf("got %+v", p)
	}
}

// With one variable for each response, nothing is shared, so each has the error that it has alone.
func TestASigmaForOnlySomeResponses(t *testing.T) {
	lines := tasktest.Scatter(10, 1e-3, func(float64) float64 { return 2 })
	both, _ := tasktest.ConcludeFrom(t, "variables: {a: [-9, 9], b: [-9, 9]}\nfit: [y ~ a, {model: x ~ b, sigma: 3}]", lines, 0, 0)
	alone, _ := tasktest.ConcludeFrom(t, "variables: {a: [-9, 9]}\nfit: y ~ a", lines, 0)
	gotLow, _ := intervalOf(both, "a")
	wantLow, _ := intervalOf(alone, "a")
	wantNear(t, 1e-7, map[string][2]float64{
		"the error of a": {both.Fit.StandardErrors.Number("a"), alone.Fit.StandardErrors.Number("a")}, "its low end": {gotLow, wantLow},
		"the error of b": {both.Fit.StandardErrors.Number("b"), 3 / math.Sqrt(10)},
	})
}

func TestScatterThatBeliesTheErrorsIsNoted(t *testing.T) {
	lines := tasktest.Scatter(100, 20, func(float64) float64 { return 100 })
	for fit, want := range map[string]string{
		"y ~ a\nsigma: 20": "", "y ~ a\nsigma: 10": "times as much as sigma says", "y ~ a\nsigma: 40": "scatters only",
		"y ~ a\nloss: poisson": "as Poisson counts do", "[y ~ a, y/10 ~ a/10]": "give each a sigma or a weight",
	} {
		if _, notes := tasktest.ConcludeFrom(t, "variables: {a: [1, 999]}\nfit: "+fit, lines, 9); !strings.Contains(notes, want) || want == "" && notes != "" {
			t.Errorf("%s: got %q", fit, notes)
		}
	}
}

func TestCountsThatAreNotWholeAreNoted(t *testing.T) {
	for fit, noted := range map[string]bool{"y ~ a": false, "y/10*10 ~ a": false, "y/2 ~ a": true, "y/2 ~ a\nweight: 2": false} {
		_, notes := tasktest.ConcludeFrom(t, "variables: {a: [0, 99]}\nloss: poisson\nfit: "+fit, []string{"y", "3", "4", "7"}, 1)
		if strings.Contains(notes, "not a whole number in 2 row(s)") != noted {
			t.Errorf("%s: got %q", fit, notes)
		}
	}
}

func TestASigmaForAllPassesOverCounts(t *testing.T) {
	a, _ := tasktest.ConcludeFrom(t, "variables: {a: [0, 9], b: [0, 9]}\nsigma: 3\nfit: [x ~ a, {model: y ~ b, loss: poisson}]", []string{"x,y", "1,3", "2,5"}, 1, 1)
	wantNear(t, 1e-7, map[string][2]float64{
		"the error of a": {a.Fit.StandardErrors.Number("a"), 3 / math.Sqrt2}, "the error of b": {a.Fit.StandardErrors.Number("b"), math.Sqrt2},
	})
}

func TestAConstantExplainsNothing(t *testing.T) {
	a, _ := tasktest.ConcludeFrom(t, "variables: {a: [0, 9]}\nfit: y ~ a", []string{"y", "7.0463", "7.0637", "7.1"}, 1)
	if got := *a.Fit.RSquared; got != 0 {
		t.Errorf("R² is %v", got)
	}
}

func TestWhatAFitRefuses(t *testing.T) {
	lines := []string{"x,y,z", "1,2,", "2,-1,", "0,3,"}
	for fit, want := range map[string]string{
		"y ~ a\nsigma: x":                       "run.yaml:3:8: sigma must be finite and above 0, and is 0 in line 4 of d.csv",
		"[x ~ a, {model: y ~ a, sigma: y/10}]":  "run.yaml:2:36: sigma must be finite and above 0, and is -0.1 in line 3 ",
		"y ~ a\nsigma: a":                       "sigma cannot depend on the variables",
		"y ~ a\nloss: poisson":                  "a count cannot be negative, and y is -1 in line 3 ",
		"x - a ~ 1\nloss: poisson":              "cannot depend on the variables",
		"[x ~ a, z ~ a]":                        "z",
		"[x ~ a, log(y) ~ a]":                   "run.yaml:2:14: the response is not finite in line 3 ",
		"y ~ a\nreport: {each: a*x}":            "each differs from row to row",
		"y ~ a\nreport: {table: '[[a], [a]]'}":  "array of arrays",
		"y ~ a\nreport: {outside: '[a, a][2]'}": "2",
	} {
		if _, err := tasktest.Load(t, "variables: {a: [0, 9]}\nfit: "+fit, lines); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", fit, err, want)
		}
	}
}

func TestAReportedValueHasAnErrorIfTheDataDeterminesIt(t *testing.T) {
	xs, ys := curve(30, noisyLine)
	want := concluded(xs, ys, []float64{0, 0}).Fit.StandardErrors.Number("b")
	a := concluded(xs, ys, []float64{1, 1, 1, 2}, "variables.c=[0.5, 9]", "variables.d=[2, 2]", "fit=y ~ a + b*c*x", "report={slope: b*c, ratio: b/c, fixed: d, none: log(-a)}")
	if e := a.Report.StandardErrors; !testkit.Near(e.Number("slope"), want, 1e-9) || fmt.Sprint(e.Numbers()[1:], a.Report.Values.Numbers()[2:]) != "[NaN NaN NaN] [2 NaN]" {
		t.Errorf("got %+v", a.Report)
	}
}

func TestAReportUnderMinimizeHasOnlyValues(t *testing.T) {
	a, _ := tasktest.ConcludeFrom(t, "variables: {x: {min: 0, max: 2, count: 2}}\nminimize: sum(x)\nreport: {above: '[v + 1 for v in x]', far: '1/x[0]'}", nil, 1, 1)
	if got := string(testkit.Must(json.Marshal(a.Report))); got != `{"above":{"value":[1,1]},"far":{"value":null}}` {
		t.Errorf("got %s", got)
	}
}

func TestAReportHasAValueForEachLabel(t *testing.T) {
	lines := []string{"who,dose,y", "ann,2,1", "ann,2,3", "bob,3,5", "bob,3,7"}
	a, _ := tasktest.ConcludeFrom(t, "variables: {a: {min: 0, max: 9, per: who}}\nfit: y ~ a\nreport: {total: a*dose}", lines, 1, 1)
	wantNear(t, 1e-9, map[string][2]float64{
		"bob's total": {a.Report.Values.Per("total").Number("bob"), 18}, "the error of ann's": {a.Report.StandardErrors.Per("total").Number("ann"), 2},
	})
}
