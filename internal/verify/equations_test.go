package verify

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

// closedForm is equations of the states y and z, and what y is at the end. They may use the numbers a and b.
type closedForm struct {
	name         string
	starts       [2]string
	rates        [2]string
	a, b, to     float64
	want         float64 // NaN if the point must lose
	looser       float64 // than the usual tolerance, if it is not 0
	needsFloat64 bool
}

var (
	decay      = [2]string{"-b*y", "0"}
	oscillator = [2]string{"z", "-b^2*y"}
	fromA      = [2]string{"a", "0"}
	fromZero   = [2]string{"0", "0"}
	zFromA     = [2]string{"0", "a"}
)

var closedForms = []closedForm{
	{name: "decay", starts: fromA, rates: decay, a: 3, b: 0.5, to: 4, want: 3 * math.Exp(-2)},
	{name: "tiny and quick", starts: fromA, rates: decay, a: 0x1p-70, b: 0x1p30, to: 0x1p-29, want: 0x1p-70 * math.Exp(-2)},
	{name: "huge and slow", starts: fromA, rates: decay, a: 0x1p70, b: 0x1p-30, to: 0x1p31, want: 0x1p70 * math.Exp(-2)},
	{name: "eight decades down", starts: fromA, rates: decay, a: 1, b: 1, to: 18, want: math.Exp(-18), looser: 100, needsFloat64: true},
	{name: "no time", starts: fromA, rates: decay, a: 3, b: 1, to: 0, want: 3},
	{name: "an end before the start", starts: fromA, rates: decay, a: 3, b: 1, to: -1, want: math.NaN()},
	{name: "overflow", starts: fromA, rates: decay, a: 1, b: -0x1p40, to: 1, want: math.NaN()},
	{name: "oscillation", starts: fromA, rates: oscillator, a: 1, b: 3, to: 2, want: math.Cos(6)},
	{name: "2,000 oscillations", starts: fromA, rates: oscillator, a: 1, b: 12566, to: 1, want: math.Cos(12566), looser: 1000},
	{name: "a million oscillations", starts: fromA, rates: oscillator, a: 1, b: 6e6, to: 1, want: math.NaN()},
	{name: "stiff, and driven", starts: fromA, rates: [2]string{"cos(t) - b*(y - sin(t))", "0"}, a: 1, b: 1e9, to: 2, want: math.Sin(2)},
	{name: "stiff, and not linear", starts: [2]string{"1", "1"}, rates: [2]string{"-(b + 2)*y + b*z^2", "y - z - z^2"}, b: 1e6, to: 1, want: math.Exp(-2)},
	{name: "a small state beside a large one", starts: zFromA, rates: [2]string{"b*cos(20*t)", "-z"}, a: 1e9, b: 0x1p-30, to: 1, want: 0x1p-30 * math.Sin(20) / 20},
	{name: "a high power from rest", starts: fromZero, rates: [2]string{"9*t^8", "0"}, to: 2, want: 512},
	{name: "a jump from rest", starts: fromZero, rates: [2]string{"z > a", "1"}, a: 0.75, to: 2, want: 1.25, looser: 100},
	{name: "a short pulse", starts: fromZero, rates: [2]string{"1/b if a < t < a + b else 0", "0"}, a: 0.75, b: 0x1p-8, to: 100, want: 1},
	{name: "a tank that runs dry", starts: zFromA, rates: [2]string{"sqrt(z)", "-sqrt(z)"}, a: 1, to: 5, want: 1},
	{name: "a power of a state that vanishes", starts: zFromA, rates: [2]string{"b*z^1.5", "-b*z"}, a: 1, b: 1e7, to: 1, want: 1 / 1.5},
	{name: "a power of a state that rises from rest", starts: fromZero, rates: [2]string{"z^1.5", "4*t^3"}, to: 1, want: 1. / 7},
	{name: "before a pole", starts: fromA, rates: [2]string{"y^2", "0"}, a: 1, to: 0.875, want: 8, looser: 10},
	{name: "past a pole", starts: fromA, rates: [2]string{"y^2", "0"}, a: 1, to: 1.5, want: math.NaN()},
	{name: "a rate that is NaN", starts: fromA, rates: [2]string{"sqrt(y)", "0"}, a: -1, to: 1, want: math.NaN()},
	{name: "chatter", starts: fromA, rates: [2]string{"-sign(y - 1)", "0"}, a: 2, to: 1000, want: math.NaN(), needsFloat64: true},
}

// allInOne is one system, in which x[0] picks the equations. So all share a kernel, and each comes twice, with other neighbours.
func allInOne(t *testing.T) (*task.Task, []point) {
	var points []point
	var starts, rates [2]strings.Builder
	for i, c := range closedForms {
		points = append(points, point{float64(i), c.a, c.b, c.to})
		for state := range starts {
			fmt.Fprintf(&starts[state], "(%s) if x[0] == %d else ", c.starts[state], i)
			fmt.Fprintf(&rates[state], "(%s) if x[0] == %d else ", c.rates[state], i)
		}
	}
	text := fmt.Sprintf(`{variables: {x: {min: 0, max: 100, count: 4}}, let: {a: "x[1]", b: "x[2]"}, minimize: y, ode: {time: t, to: "x[3]",
  states: {y: {start: "%s0", rate: "%s0"}, z: {start: "%s0", rate: "%s0"}}}}`, &starts[0], &rates[0], &starts[1], &rates[1])
	return testkit.Must(tasktest.Load(t, text, nil)), slices.Repeat(points, 3)[:(2*len(points)+15)/16*16]
}

func TestTheDeviceMatchesClosedForms(t *testing.T) {
	for _, dialect := range []clgpu.Dialect{{Bits: 64, Lanes: 16}, {Bits: 32, Lanes: 1}} {
		t.Run(fmt.Sprint(dialect), func(t *testing.T) {
			t.Parallel()
			problem, points := allInOne(t)
			ends := testkit.Must(kernelTester{device(), dialect}.evaluate([]*task.Task{problem}, points))
			for i, c := range closedForms {
				if c.needsFloat64 && dialect.Bits == 32 {
					continue
				}
				got, tolerance := ends[i], map[int]float64{32: 2e-4, 64: 1e-6}[dialect.Bits]*max(1, c.looser)
				if math.IsNaN(got) != math.IsNaN(c.want) || math.Abs(got/c.want-1) > tolerance {
					t.Errorf("%s: got %v, want %v", c.name, got, c.want)
				}
				for again := i; again < len(ends); again += len(closedForms) {
					if ends[again] != got && !(math.IsNaN(ends[again]) && math.IsNaN(got)) {
						t.Errorf("%s: got %v, and %v beside other lanes", c.name, got, ends[again])
					}
				}
			}
		})
	}
}

// Fifty states that all depend on their total, and more rows than a trajectory may take steps between two.
func TestTheDeviceMatchesTheHostOnALargeSystem(t *testing.T) {
	t.Parallel()
	names, states := []string{"y0"}, `y0: {start: 1, rate: "-x[0]*y0*total"}`
	for i := 1; i < 50; i++ {
		names = append(names, fmt.Sprint("y", i))
		states += fmt.Sprintf(`, y%d: {start: 0, rate: "(x[%d]*y%d - x[%d]*y%[1]d)*total"}`, i, min(i-1, 1), i-1, 1)
	}
	lines := []string{"t,seen"}
	for row := range 12_000 {
		lines = append(lines, fmt.Sprintf("%v,0", 1+float64(row)/1e4))
	}
	text := fmt.Sprintf("variables: {x: {min: 0, max: 30, count: 4}}\nlet: {total: %s}\node: {time: t, from: 0, states: {%s}}\nfit: seen ~ y30 + y49",
		strings.Join(names, " + "), states)
	problem := testkit.Must(tasktest.Load(t, text, lines))
	points := slices.Repeat([]point{{5, 20}, {1e8, 25}}, 4)
	costs := testkit.Must(kernelTester{device(), clgpu.Dialect{Bits: 64, Lanes: 8}}.evaluate([]*task.Task{problem}, points))
	for k, x := range points[:2] {
		if want := problem.Problem.Score(x[:]).Cost; !(math.Abs(costs[k]/want-1) < 1e-5) {
			t.Errorf("at %v the cost is %v, and %v on the host", x, costs[k], want)
		}
	}
}
