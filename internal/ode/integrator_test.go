package ode

import (
	"math"
	"testing"
)

// forced is y' = -k (y^2 - g^2) + g', whose solution from y = g is g = 2 + sin(t), however stiff k makes it.
// Its one parameter is added to the rate.
type forced struct{ k, parameter float64 }

func (f forced) Rates(t float64, y, rates []float64) {
	g := 2 + math.Sin(t)
	rates[0] = -f.k*(y[0]*y[0]-g*g) + math.Cos(t) + f.parameter
}

func (f forced) Linearise(t float64, y, rates []float64, byParameters bool, entries []Entry) []Entry {
	f.Rates(t, y, rates)
	if byParameters {
		entries = append(entries, Entry{0, 1, 1})
	}
	return append(entries, Entry{0, 0, -2 * f.k * y[0]})
}

// evenSteps returns the state and its sensitivity at the time 2, after so many steps of one method.
func evenSteps(system forced, method *tableau, steps int) (y, sensitivity float64) {
	in := New(system, 1)
	in.Accuracy, in.earliest, in.latest = Accuracy{Tolerance: 1e-13}, 0, 2
	in.Begin(0, 1)
	in.States()[0], in.method = 2, method
	in.restart(2)
	for i := range steps {
		h := 2 / float64(steps)
		if math.IsInf(in.try(float64(i)*h, h, true), 1) {
			return math.NaN(), math.NaN()
		}
		in.accept()
	}
	return in.States()[0], in.Sensitivities()[0]
}

func TestBothMethodsConvergeWithTheFifthOrder(t *testing.T) {
	for name, method := range map[string]*tableau{"explicit": explicit, "implicit": implicit} {
		_, finest := evenSteps(forced{k: 0.5}, method, 512)
		coarse, coarseSlope := evenSteps(forced{k: 0.5}, method, 32)
		fine, fineSlope := evenSteps(forced{k: 0.5}, method, 64)
		want := 2 + math.Sin(2)
		for what, ratio := range map[string]float64{"state": (coarse - want) / (fine - want), "sensitivity": (coarseSlope - finest) / (fineSlope - finest)} {
			if observed := math.Log2(ratio); !(math.Abs(observed-order) < 0.35) {
				t.Errorf("the %s method's %s has the order %.2f", name, what, observed)
			}
		}
	}
}

func TestSensitivitiesAreTheDerivativesOfTheSteps(t *testing.T) {
	for _, method := range []*tableau{explicit, implicit} {
		_, got := evenSteps(forced{k: 0.5}, method, 16)
		above, _ := evenSteps(forced{0.5, 1e-4}, method, 16)
		below, _ := evenSteps(forced{0.5, -1e-4}, method, 16)
		if want := (above - below) / 2e-4; !(math.Abs(got-want) < 1e-8) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestErrorsFollowTheToleranceAndStepsIgnoreStiffness(t *testing.T) {
	for _, k := range []float64{0.1, 30, 1e4, 1e12} {
		for tolerance, mostSteps := range map[float64]int{1e-4: 120, 1e-10: 5000} {
			in := New(forced{k: k}, 1)
			in.Accuracy = Accuracy{Tolerance: tolerance, MostSteps: mostSteps}
			in.Begin(0, 0)
			in.States()[0] = 2
			for _, to := range []float64{1, 4, 10} {
				failure := in.Advance(to)
				if off := math.Abs(in.States()[0] - 2 - math.Sin(to)); failure != nil || off > 30*tolerance {
					t.Errorf("k = %v, tolerance %v, time %v: off by %v after %+v; %v", k, tolerance, to, off, in.Effort, failure)
				}
			}
			if isExplicit := in.Effort.Solves == 0; isExplicit != (k < 1) && k != 30 {
				t.Errorf("k = %v, tolerance %v: %+v", k, tolerance, in.Effort)
			}
		}
	}
}

func TestStepsAreBounded(t *testing.T) {
	in := New(forced{k: 0.1}, 1)
	in.Accuracy = Accuracy{Tolerance: 1e-10, MostSteps: 100}
	in.Begin(0, 0)
	in.States()[0] = 2
	if failure := in.Advance(1e9); failure == nil || failure.Cause != TooManySteps || in.Effort.Steps > 100+stepsPerStop {
		t.Errorf("%+v after %+v", failure, in.Effort)
	}
}

func TestTheFactorsSolveASystemThatNeedsPivots(t *testing.T) {
	matrix := [3][3]float64{{0, 2, 1}, {1, 1, 7}, {4, -3, 0}}
	var entries []Entry
	want, x := []float64{1, 10, -2, 20, 3, 30}, make([]float64, 6)
	for i, row := range matrix {
		entries = append(entries, Entry{i, i, 1})
		for j, a := range row {
			entries, x[2*i], x[2*i+1] = append(entries, Entry{i, j, -a}), x[2*i]+a*want[2*j], x[2*i+1]+a*want[2*j+1]
		}
	}
	m, first := newNewton(3), []float64{x[0], x[2], x[4]}
	if !m.factor(entries, 1) {
		t.Fatal("the matrix is said to be singular")
	}
	m.solve(first)
	m.solveColumns(x)
	for i := range x {
		if math.Abs(x[i]-want[i]) > 1e-13 || math.Abs(first[i/2]-want[i/2*2]) > 1e-13 {
			t.Fatalf("got %v and %v", x, first)
		}
	}
}
