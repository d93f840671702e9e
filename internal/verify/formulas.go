package verify

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

//go:embed formulas.cl
var formulasSource string

const genes = 4

type point [genes]float64

// formulaCase is a formula, and the device's relative and absolute tolerance on it, in units
// of the precision's machine epsilon.
type formulaCase struct {
	formula            string
	relative, absolute float64
}

func problemOf(text string) (*task.Task, error) {
	return task.New(&spec.Run{
		Variables: []spec.Variable{{Name: "x", Min: -9, Max: 9, Count: genes}},
		Let: []spec.Definition{
			{Name: "w", Formula: "[2, -1, 0.5, 0]"}, {Name: "m", Formula: "[[1, 2], [3, 0]]"},
			{Name: "ragged", Formula: "[[x[0]], [2, x[1]]]"}, {Name: "f(a, b)", Formula: "a - 2*b"},
		},
		Minimize: spec.Objective{Formula: text},
	})
}

// agree builds the formulas into one kernel, and compares it with the host at
// each point. The number of points is a multiple of 16.
func (kt kernelTester) agree(cases []formulaCase, points []point) error {
	var problems []*task.Task
	for _, c := range cases {
		p, err := problemOf(c.formula)
		if err != nil {
			return err
		}
		problems = append(problems, p)
	}
	costs, err := kt.evaluate(problems, points)
	if err != nil {
		return err
	}
	for at, device := range costs {
		i, x := at/len(points), points[at%len(points)]
		if host := problems[i].Problem.Score(x[:]).Cost; !kt.withinTolerance(cases[i], device, host) {
			return fmt.Errorf("%s at x = %v is %v on the device, and %v on the host", cases[i].formula, x, device, host)
		}
	}
	return nil
}

// evaluate rounds the points to the device's precision, and returns each problem's objective at all of them in turn.
func (kt kernelTester) evaluate(problems []*task.Task, points []point) ([]float64, error) {
	var data, table []float64
	source, calls := fmt.Sprintf("#define GENES %d\n#define POINTS %d\n", genes, len(points)), ""
	for i, p := range problems {
		function, its := p.Problem.OnDevice(kt.Bits).OpenCL(fmt.Sprint("f", i), kt.Bits)
		source, calls = source+function, calls+fmt.Sprintf(" EVALUATE(f%d, %d, %[1]d)", i, len(data))
		data = append(data, slices.Concat(its...)...)
	}
	for j := range genes {
		for k := range points {
			points[k][j] = kt.round(points[k][j])
			table = append(table, points[k][j])
		}
	}
	q := clgpu.Open(kt.device)
	defer q.Close()
	out := clgpu.NewReals(q, kt.Dialect, len(problems)*len(points))
	q.Build("formulas", kt.Dialect, source+"#define EACH_FORMULA"+calls+"\n"+formulasSource).Kernel("evaluate").
		Launch(len(points)/kt.Lanes, 1, clgpu.RealsOf(q, kt.Dialect, table), clgpu.RealsOf(q, kt.Dialect, data), out)
	costs := out.Read(0, len(problems)*len(points))
	return costs, q.Err()
}

func (kt kernelTester) round(x float64) float64 {
	if kt.Bits == 32 {
		return float64(float32(x))
	}
	return x
}

// withinTolerance ignores subnormal numbers, which a device may flush to zero.
func (kt kernelTester) withinTolerance(c formulaCase, device, host float64) bool {
	epsilon, least := 0x1p-52, 0x1p-1022
	if kt.Bits == 32 {
		epsilon, least = 0x1p-23, 0x1p-126
	}
	if rounded := kt.round(host); math.IsNaN(rounded) || math.IsInf(rounded, 0) {
		return device == rounded || math.IsNaN(device) && math.IsNaN(rounded)
	}
	return math.Abs(device-host) <= least+epsilon*(c.absolute+c.relative*math.Abs(host))
}

// language tries each construct on small multiples of a half, where nothing needs rounding.
func (kt kernelTester) language() error {
	var cases []formulaCase
	for _, text := range []string{
		"x[0]*x[1] - x[2]/4 + f(x[3], -x[0])^2", "x[0] % 3 + x[1] // 2 + x[2] % -2 + x[3] // -4",
		"(x[0] < x[1]) + 2*(x[1] >= x[2]) + 4*(x[2] == x[3]) + 8*(x[0] <= x[2] != x[3])", "(x[0] and x[1]) + (x[2] or x[3]) + (not x[0])",
		"x[0] if x[1] > 1 else min(x[2], x[3]) + max(x[0], x[1], 1)", "x[floor(x[0]) % 4] + w[ceil(x[1])] + m[x[2] > 0][1] + ragged[1][x[3] > 0]",
		"sum(x[i]*w[i] for i in range(4) if x[i]) + prod(c % 2 for c in x) + max(abs(c) for c in x)",
		"sum(x[i] * (w[i]/2 + j/4) for i in range(3, -1, -1) for j in range(i, 3) if w[j] / 4 < 0.3)",
		"sum(x[i] * (j/4) for i in range(4) for j in range(20 - i, i, -3))",
		"sum(u*v for u in w for v in [x[i] - w[i] for i in range(4)]) + [x[i]*x[j] for i in range(4) for j in range(i)][floor(x[0]) % 6]",
		"sum([x[j] for j in range(4) if j != i][floor(x[1]) % 3] + [x[0], 2, x[3]*x[1]][i] for i in range(3))",
		"sign(x[0]) + 4*round(x[1]) + 32*clip(x[2], x[3], 2) + mean(x)", "mean(x[i] for i in range(2) if x[i] > 0)",
		"interp(x[0], [-1, 0, 1, 3], x) + interp(x[1], [x[2], x[2] + 2], m[0]) + sum(x[clip(sign(i - 1), 0, 3)] * interp(i, [0, 4], m[1]) for i in range(3))",
	} {
		cases = append(cases, formulaCase{formula: text})
	}
	points := make([]point, 256)
	for k := range points {
		for j, stride := range []int{1, 3, 11, 37} {
			points[k][j] = float64(k/stride%11-3) / 2
		}
	}
	return kt.agree(cases, points)
}

// extremes puts ordinary numbers in lanes beside extreme ones, which must not disturb them.
func (kt kernelTester) extremes() error {
	texts := []string{"x[0] / x[1]", "x[0] % x[1]", "x[2] % x[1]", "x[0] ^ x[1]", "x[0] ^ -3", "3 + cos(2*pi*min(abs(x[0]), 1.25)) + sin(pi*x[2])", "max(abs(cos(2*pi*x[0])), abs(sin(2*pi*x[0])), 1)", "atan2(x[0], x[1])", "hypot(x[0], x[1])"}
	for name := range strings.FieldsSeq("abs sqrt exp log log10 log2 sin cos tan asin acos atan sinh cosh tanh erf floor ceil sign round") {
		texts = append(texts, name+"(x[0])", fmt.Sprintf("x[3] + sum(%s(x[3] + i / 4) + %[1]s(i / 4) for i in range(1, 3))", name))
	}
	var cases []formulaCase
	for _, text := range texts {
		cases = append(cases, formulaCase{formula: text, relative: map[int]float64{32: 32, 64: 400}[kt.Bits]})
	}
	return kt.agree(cases, besideExtremes())
}

func besideExtremes() (points []point) {
	for _, extreme := range []float64{0.25, 200, 1 << 14, 1 << 23, 1<<30 - 64, -(1 << 40), math.Inf(1), math.Inf(-1), math.NaN()} {
		for i, x := range []float64{extreme, 0, 1. / 256, -1. / 256, 1. / (1 << 20), 0.5, -0.75, 1, -1, 1.5, -2, 3, 7.25, -10, 20, 50} {
			points = append(points, point{x, []float64{2, -1.5, 0, 3, 0.7}[i%5], float64(i) / 4})
		}
	}
	return points
}

// spread is the kth of a series of numbers that lie evenly from -1 to 1, as the fractions of multiples of an irrational step do.
func spread(k int, step float64) float64 { return 2*math.Mod(float64(k+1)*step, 1) - 1 }

// specialFunctions holds them to what docs/kernels.md says, beside extreme values and over their usual ranges.
func (kt kernelTester) specialFunctions() error {
	points := besideExtremes()
	for k := range 2048 {
		points = append(points, point{30 * spread(k, math.Phi) * math.Exp(4*spread(k, math.Sqrt2)-4), 1 + spread(k, math.E), math.Exp(9*spread(k, math.Pi) - 6)})
	}
	return kt.agree([]formulaCase{
		{"log1p(x[0])", 8, 0}, {"expm1(x[0])", 8, 0}, {"erfc(x[0])", 32, 0}, {"gamma(x[0])", 64, 0}, {"lgamma(x[0])", 32, 32},
		{"sinc(x[0])", 0, 8}, {"j0(x[0])", 0, 32}, {"j1(x[0])", 0, 32}, {"voigt(x[0], x[1], x[2])", 500, 1e-6},
		{"sum(x[1] * (sinc(i/4) + j0(i/4) + voigt(i/4, 1, 0.5)) for i in range(3))", 32, 0},
		{"clip(x[0], x[1], x[2]) + clip(x[1], x[0], 1) + clip(x[1], 0, x[0])", 2, 2}, {"interp(x[0], [-1, 0, 1.5, 7, 9], [x[1], 2, 0, 1/0, 3])", 4, 8},
	}, points)
}

// accuracy holds the functions that Skerry may replace to what docs/kernels.md says of them.
func (kt kernelTester) accuracy() error {
	reach := map[int]float64{32: 110, 64: 760}[kt.Bits] // a little past where exp underflows and overflows
	points := make([]point, 1<<14)
	for k := range points {
		even := func(step float64) float64 { return spread(k, step) }
		points[k] = point{even(math.Phi) * math.Exp(9*even(math.Sqrt2)+9), even(math.E), min(709, reach*even(math.Pi)), math.Exp(0.7 * reach * math.Pow(even(math.Ln2), 5))}
	}
	return kt.agree([]formulaCase{
		{"sin(x[0])", 0, 6}, {"cos(x[0])", 0, 6}, {"sin(x[1])", 6, 0}, {"sin(2*pi*x[1])", 0, 6}, {"cos(pi*x[1])", 0, 6},
		{"exp(x[2])", 4, 0}, {"exp(x[1])", 4, 0}, {"log(x[3])", 4, 0}, {"x[3] ^ x[1]", 100, 0},
	}, points)
}
