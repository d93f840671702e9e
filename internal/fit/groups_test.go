package fit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

const decays = `variables:
  A: {min: 0, max: 100, per: well}
  k: {min: 0.001, max: 10, scale: log, per: well}
  c: [-10, 10]
fit: y ~ A*exp(-k*t) + c
`

// wells has so many rows for each of some labels. It also returns the sum of squares at the true values.
func wells(labels, rows int, model func(well, t float64) float64) (lines []string, squares float64) {
	random := rand.New(rand.NewPCG(1, 2))
	lines = []string{"well,t,y"}
	for i := range labels * rows {
		t, noise := 10*(float64(i%rows)+random.Float64())/float64(rows), random.NormFloat64()/10
		lines, squares = append(lines, fmt.Sprintf("W%d,%v,%v", i/rows, t, model(float64(i/rows), t)+noise)), squares+noise*noise
	}
	return lines, squares
}

func decay(well, t float64) float64 {
	return (30+20*math.Sin(well))*math.Exp(-(0.5+0.3*math.Cos(7*well))*t) + 2
}

// concludedFromAfar starts at a random point.
func concludedFromAfar(t *testing.T, text string, lines []string, overrides ...string) *answer.Answer {
	tk := testkit.Must(tasktest.Load(t, text, lines, overrides...))
	return tasktest.Conclude(tk, testkit.Must(tk.Problem.Encode(tk.Problem.RandomPoint(1))))
}

func TestAFitWithManyLabelsEndsAtItsMinimumWithErrors(t *testing.T) {
	lines, squares := wells(600, 6, decay)
	a := concludedFromAfar(t, decays, lines)
	if a.Cost > squares || a.Fit.DegreesOfFreedom != 600*4-1 {
		t.Fatalf("the objective is %v with %d degrees of freedom, and %v at the true values", a.Cost, a.Fit.DegreesOfFreedom, squares)
	}
	covered := 0
	for i, amount := range a.Variables.Array("A") {
		if math.Abs(amount+2-decay(float64(i), 0)) < 1.96*a.Fit.StandardErrors.Array("A")[i] {
			covered++
		}
	}
	if covered < 552 || covered > 588 {
		t.Errorf("%d of 600 amounts are within 1.96 errors of the truth", covered)
	}
	if len(a.Fit.Intervals) == 0 || a.Fit.Covariance == nil {
		t.Errorf("there is no interval or no covariance: %v", a.Notes)
	}
}

func TestEachLabelFindsItsOwnValley(t *testing.T) {
	lines, squares := wells(40, 20, func(well, t float64) float64 { return 3*math.Sin((3+2*math.Sin(well))*t) + 2 })
	a := concludedFromAfar(t, decays, lines, "fit=y ~ A*sin(k*t) + c", "variables.A.max=10", "variables.k={min: 0.5, max: 6, per: well}", "loss={name: huber, delta: 1}")
	if a.Cost > squares/2 {
		t.Errorf("the objective is %v, and %v at the true values", a.Cost, squares/2)
	}
}

func TestManyLabelsFollowAValueThatAConstraintHolds(t *testing.T) {
	lines, _ := wells(25, 6, decay)
	got, want := concludedFromAfar(t, decays+"subject_to: [c <= 1.5]", lines), concludedFromAfar(t, decays, lines, "variables.c=[1.5, 1.5]")
	if !got.Feasible() || !testkit.Near(got.Cost, want.Cost, 1e-6) {
		t.Errorf("the fitness is %v, want %v", got.Fitness, want.Fitness)
	}
}

// The data would have 2 for the offset, which takes p[0] and p[1] both at 1.
func TestManyLabelsLeaveAPermutationTrue(t *testing.T) {
	lines, _ := wells(25, 6, decay)
	a := concludedFromAfar(t, decays, lines, "variables.c={type: permutation, count: 2}", "fit=y ~ A*exp(-k*t) + c[0] + c[1]")
	if got := a.Variables.Array("c"); !slices.Equal(slices.Sorted(slices.Values(got)), []float64{0, 1}) {
		t.Errorf("the permutation is %v", got)
	}
}

// A constraint that never binds makes a fit use whole matrices.
func TestGroupsGiveTheStatisticsOfWholeMatrices(t *testing.T) {
	lines, _ := wells(21, 6, decay)
	for name, c := range map[string]struct {
		lines     []string
		overrides []string
	}{
		"values on a bound":              {lines, []string{"variables.A.max=45"}},
		"a label with one row":           {append(lines[:len(lines):len(lines)], "lone,1,20"), nil},
		"a value that all labels use":    {lines, []string{`fit=y ~ A*exp(-k*t) + c + k["W3"]*t/100`, "sigma=0.1"}},
		"a value that each makes up for": {lines, []string{"fit=y ~ A*exp(-k*t) + 2 + c*exp(-k*t)"}},
	} {
		t.Run(name, func(t *testing.T) {
			text := decays + `report: {gap: 'k["W1"] - k["W2"] + c/10', rate: 'k["W1"] + k["W2"]'}`
			got := concludedFromAfar(t, text, c.lines, c.overrides...)
			dense := testkit.Must(tasktest.Load(t, text+"\nsubject_to: [c <= 99]", c.lines, c.overrides...))
			want := tasktest.Conclude(dense, testkit.Must(dense.Problem.Encode(got.Variables.Numbers())))
			if got.Fit.Covariance.Groups == nil || want.Fit.Covariance.Groups != nil {
				t.Fatal("both were computed in the same way")
			}
			gotNumbers, wantNumbers := statisticsOf(got), statisticsOf(want)
			for key, x := range wantNumbers {
				y, found := gotNumbers[key]
				if !found || math.IsNaN(x) != math.IsNaN(y) || math.Abs(x-y) > 1e-4*math.Abs(x)+1e-9 {
					t.Errorf("%s is %v, want %v", key, y, x)
				}
			}
		})
	}
}

func statisticsOf(a *answer.Answer) map[string]float64 {
	numbers := map[string]float64{"objective": a.Cost, "degrees of freedom": float64(a.Fit.DegreesOfFreedom)}
	for _, v := range slices.Concat(a.Fit.StandardErrors, a.Report.StandardErrors) {
		for i, x := range v.Numbers {
			numbers["error of "+v.ElementName(i)] = x
		}
	}
	for _, with := range a.Fit.Correlations[1].With {
		numbers["correlation with "+with.Name] = with.Numbers[0]
	}
	for _, interval := range a.Fit.Intervals {
		if strings.HasPrefix(interval.Name, "k[W") && interval.High != nil {
			numbers["interval of "+interval.Name] = *interval.High
		}
	}
	return numbers
}
