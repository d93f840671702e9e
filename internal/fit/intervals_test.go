package fit

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

type columns = map[string]func(x float64) float64

// fitOf binds a run file to a column x, from 0 up, and to further columns that follow from it.
func fitOf(text string, rows int, further columns) *Fit {
	run := testkit.Must(testkit.Must(spec.Parse("test", []byte("data: d.csv\n"+text))).Resolve())
	further = maps.Clone(further)
	further["x"] = func(x float64) float64 { return x }
	var data dataset.Data
	for _, name := range slices.Sorted(maps.Keys(further)) {
		c := dataset.Column{Name: name}
		for row := range rows {
			c.Numbers = append(c.Numbers, further[name](float64(row)))
		}
		data.Columns = append(data.Columns, c)
	}
	return testkit.Must(New(Definition{Variables: run.Variables, Formulas: testkit.Must(symbols.Parse(run)), SubjectTo: run.SubjectTo}, data))
}

// polished skips the checks of an answer, which take far longer than its statistics.
func polished(f *Fit, from ...float64) (*minimum.Solution, *spec.FitStatistics) {
	s := &minimum.Solution{Point: f.Polish(f.At(from), local.PolishWork)}
	for j, c := range f.Codings {
		if s.Values[j] == c.Min || s.Values[j] == c.Max {
			s.OnBounds = append(s.OnBounds, j)
		}
	}
	stats, _, _ := f.statistics(s)
	return s, stats
}

func wobble(x float64) float64 { return math.Sin(x*x + 1) }

func endsOf(i spec.Interval) (low, high float64) {
	low, high = math.Inf(-1), math.Inf(1)
	if i.Low != nil {
		low = *i.Low
	}
	if i.High != nil {
		high = *i.High
	}
	return low, high
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	decay := func(x float64) float64 { return 20 * math.Exp(-0.3*x) }
	normal := func(deviation func(x float64) float64) func(x float64) float64 {
		return func(x float64) float64 { return decay(x) + deviation(x)*random.NormFloat64() }
	}
	count := func(x float64) float64 { return distuv.Poisson{Lambda: decay(x), Src: random}.Rand() }
	even, growing := func(float64) float64 { return 1.5 }, func(x float64) float64 { return 0.5 + x/5 }
	const model = " ~ a*exp(-k*x)"
	for name, c := range map[string]struct {
		fit     string
		columns columns
	}{
		"least squares": {"y" + model, columns{"y": normal(even)}},
		"sigma":         {"y" + model + "\nsigma: 0.5 + x/5", columns{"y": normal(growing)}},
		"poisson":       {"y" + model + "\nloss: poisson", columns{"y": count}},
		"sigma for one": {"[y" + model + ", {model: z" + model + ", sigma: 0.5 + x/5}]", columns{"y": normal(func(float64) float64 { return 4 }), "z": normal(growing)}},
	} {
		// The share that covers has a standard deviation of 0.007.
		const trials = 1000
		*random = *rand.New(rand.NewPCG(1, 2))
		covered := map[string]float64{}
		for range trials {
			truth := []float64{20, 0.3}
			f := fitOf("variables: {a: [0, 1000], k: [0, 10]}\nreport: {half: log(2)/k}\nfit: "+c.fit, 12, c.columns)
			s, stats := polished(f, truth...)
			for j, interval := range stats.Intervals {
				if low, high := endsOf(interval); low <= truth[j] && truth[j] <= high {
					covered[interval.Name] += 1.0 / trials
				}
			}
			report := f.Report.At(s.Values, func(slopes []float64) float64 { return standardErrorOf(stats.Covariance, slopes) })
			if math.Abs(report.Values.Number("half")-math.Ln2/0.3) <= quantileOf(stats.Covariance)*report.StandardErrors.Number("half") {
				covered["half"] += 1.0 / trials
			}
		}
		for _, value := range []string{"a", "k", "half"} {
			if share := covered[value]; share < 0.928 || share > 0.972 {
				t.Errorf("%s: the interval of %s covers the truth in %.3f of the trials", name, value, share)
			}
		}
	}
}

// riseAt is the profile at one number, by a full descent.
func riseAt(f *Fit, s *minimum.Solution, j int, x float64) float64 {
	held := f.Holding(j, x)
	return held.Polish(held.At(local.With(s.Values, j, x)), 100*local.PolishWork).Cost - s.Cost
}

func TestAnIntervalEndsWhereTheProfileHasRisenEnough(t *testing.T) {
	saturation := columns{"y": func(x float64) float64 { return 20*(1-math.Exp(-x/3)) + 2*wobble(x) }}
	groups := columns{"y": func(x float64) float64 { return (5+math.Mod(x, 30))*math.Exp(-x/100) + wobble(x) }}
	for name, c := range map[string]struct {
		fit  *Fit
		from []float64
	}{
		"lopsided":     {fitOf("variables: {a: [0, 1000], k: [0, 20]}\nfit: y ~ a*(1 - exp(-k*x))", 8, saturation), []float64{20, 0.3}},
		"log scales":   {fitOf("variables: {a: {min: 1, max: 1e9, scale: log}, k: {min: 1e-9, max: 9, scale: log}}\nfit: y ~ a*(1 - exp(-k*x))", 8, saturation), []float64{20, 0.3}},
		"an equality":  {fitOf("variables: {a: [0, 99], k: [0, 9], c: [0, 99]}\nfit: y ~ a*(1 - exp(-k*x))\nsubject_to: [c == a*k]", 8, saturation), []float64{20, 0.3, 6}},
		"many values":  {fitOf("variables: {k: {min: 1e-4, max: 1, scale: log}, a: {min: -9, max: 99, count: 30}}\nfit: y ~ a[x % 30]*exp(-k*x)", 150, groups), append([]float64{0.01}, slices.Repeat([]float64{9}, 30)...)},
		"and on bound": {fitOf("variables: {k: [0, 1], a: {min: -9, max: 33, count: 30}}\nfit: y ~ a[x % 30]*exp(-k*x)", 150, groups), append([]float64{0.01}, slices.Repeat([]float64{9}, 30)...)},
	} {
		s, stats := polished(c.fit, c.from...)
		freedom := float64(stats.DegreesOfFreedom)
		want := s.Cost * distuv.F{D1: 1, D2: freedom}.Quantile(0.95) / freedom
		if len(stats.Intervals) != len(c.from) {
			t.Fatalf("%s: %d intervals; %q", name, len(stats.Intervals), s.Notes)
		}
		for j, interval := range stats.Intervals {
			for end, bound := range map[**float64]float64{&interval.Low: c.fit.Codings[j].Min, &interval.High: c.fit.Codings[j].Max} {
				if *end == nil && riseAt(c.fit, s, j, bound) > want {
					t.Errorf("%s: %s is open towards %v", name, interval.Name, bound)
				} else if *end != nil && !testkit.Near(riseAt(c.fit, s, j, **end), want, 1e-3) {
					t.Errorf("%s: %s ends at %v, with a rise of %v; want %v", name, interval.Name, **end, riseAt(c.fit, s, j, **end), want)
				}
			}
		}
	}
}

func TestWhereAnIntervalIsOpenOrMissing(t *testing.T) {
	line := columns{"y": func(x float64) float64 { return 3 + x/2 + wobble(x) }}
	for _, c := range []struct {
		text string
		from []float64
		want string // for each interval, whether each end is closed
		note string
	}{
		{"variables: {a: [-9, 2], b: [-9, 9]}\nfit: y ~ a + b*x", []float64{1, 1}, "a [) b []", ""},
		{"variables: {a: [-9, 3.5], b: [-9, 9]}\nfit: y ~ a + b*x", []float64{1, 1}, "a [) b []", "at an end of the interval of b, a is on a bound"},
		{"variables: {a: [-9, 9], b: [-9, 9]}\nfit: y ~ a + b*x\nsubject_to: [a <= 3.5]", []float64{1, 1}, "a [) b []", ""},
		{"variables: {a: [-9, 9], b: [-9, 9]}\nfit: y ~ a + b*x\nsubject_to: [a <= 2]", []float64{1, 1}, "a [) b []", ""},
		{"variables: {a: [-9, 9], b: [-9, 9]}\nfit: y ~ a + b*x\nsubject_to: [a == 2]", []float64{2, 1}, "b []", ""},
		{"variables: {a: [-9, 9], b: [-9, 9]}\nfit: y ~ 2.75 + sqrt(a) + b*x", []float64{0.2, 0.5}, "a (] b []", ""},
		{"variables: {a: [-9, 9], b: [0, 9], c: [1, 2]}\nfit: y ~ a + b*c*x", []float64{1, 1, 1.5}, "a [] b () c ()", ""},
		{"variables: {a: {min: 0, max: 9, type: integer}, b: [0, 9], c: [1, 1]}\nfit: y ~ a + b*c*x", []float64{3, 1, 1}, "b []", "take a as known"},
		{"variables: {a: [0, 20], b: [0, 30]}\nfit: y + 20*(x > 9) - x/2 ~ a + 20*(x > b)", []float64{3, 9.5}, "a [] b []", ""},
		{"variables: {a: [-9, 9], b: [-9, 9]}\nfit: y ~ a + b*x\nweight: x < 2", []float64{1, 1}, "", "no more rows"},
		{"variables: {a: [-9, 9], b: [-9, 9]}\nfit: y ~ a + b*x\nweight: x < 2\nsigma: 1", []float64{1, 1}, "a [] b []", ""},
		{"variables: {a: [-9, 9], b: [-9, 9]}\nfit: 3.1 + x/3 ~ a + b*x", []float64{1, 1}, "a [] b []", ""},
		{"variables: {a: [-9, 9], b: [-9, 9]}\nfit: y ~ a + b*x\nloss: huber", []float64{1, 1}, "", "no standard errors"},
	} {
		s, stats := polished(fitOf(c.text, 20, line), c.from...)
		var got []string
		for _, i := range stats.Intervals {
			got = append(got, i.Name, map[bool]string{true: "(", false: "["}[i.Low == nil]+map[bool]string{true: ")", false: "]"}[i.High == nil])
		}
		if strings.Join(got, " ") != c.want || !strings.Contains(fmt.Sprint(s.Notes), c.note) {
			t.Errorf("%s\ngot %v and %q, want %s", c.text, got, s.Notes, c.want)
		}
	}
}

func TestAProfileMayFindABetterAnswer(t *testing.T) {
	// The ripples are shallow, so the interval of a spans several minima.
	f := fitOf("variables: {a: [-9, 9]}\nfit: y ~ a + sin(8*a)*(4*(x % 2) - 2)\nsigma: 9", 20, columns{"y": wobble})
	s := &minimum.Solution{Point: f.Polish(f.At([]float64{3.14}), local.PolishWork)}
	if stats, _, better := f.statistics(s); better == nil || !better.Better(s.Fitness) || stats.Intervals != nil {
		t.Fatalf("at %v: %+v, %+v", s.Values, better, stats)
	} else if next := f.Replace(s, *better); !next.Better(better.Fitness) || !strings.Contains(fmt.Sprint(next.Notes), "found this better point") {
		t.Errorf("got %+v", next)
	}
}

func TestALargeFitIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	f := fitOf("variables: {a: [0, 99], k: [0, 1]}\nfit: y ~ a*exp(-k*x)\nsubject_to: [a <= 9]", 50_000, columns{"y": func(x float64) float64 { return 5*math.Exp(-x/2e4) + wobble(x) }})
	var solutions []*minimum.Solution
	var statistics []*spec.FitStatistics
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		s, stats := polished(f, 4, 1e-4)
		solutions, statistics = append(solutions, s), append(statistics, stats)
	}
	if !reflect.DeepEqual(solutions[0], solutions[1]) || !reflect.DeepEqual(statistics[0], statistics[1]) || len(statistics[0].Intervals) != 2 {
		t.Errorf("%+v, %+v\n%+v, %+v", solutions[0], statistics[0], solutions[1], statistics[1])
	}
	for _, values := range [][]float64{solutions[0].Values, {10, 1e-4}} {
		if got, want := f.Fitness(values), f.Problem.Fitness(values); got != want {
			t.Errorf("in blocks: %v; in one sum: %v", got, want)
		}
	}
}

func TestAFitOfManyRowsHasTheIntervalsOfItsProfiles(t *testing.T) {
	f := fitOf("variables: {a: [0, 99], k: [0, 1]}\nfit: y ~ a*exp(-k*x)", 400_000, columns{"y": func(x float64) float64 { return 5*math.Exp(-x/2e5) + wobble(x) }})
	s, stats := polished(f, 4, 1e-5)
	if !f.hasManyRows() || len(stats.Intervals) != 2 {
		t.Fatalf("work %g, %+v", f.Work(), stats)
	}
	want := s.Cost / float64(stats.DegreesOfFreedom) * math.Pow(quantileOf(stats.Covariance), 2)
	for _, end := range []*float64{stats.Intervals[1].Low, stats.Intervals[1].High} {
		if got := riseAt(f, s, 1, *end); !testkit.Near(got, want, 1e-3) {
			t.Errorf("k ends at %v, with a rise of %v; want %v", *end, got, want)
		}
	}
}
