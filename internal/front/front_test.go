package front_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

const (
	// line has the front a + b = 1, where y is 0.3.
	line = `
variables: {x: [0, 1], y: [0, 1]}
objectives: {a: {minimize: x}, b: {minimize: 1 - x + (y - 0.3)^2}}
`
	// triangle has the front a + b + c = 1, where z is 0. Along its edges, a point with any z is nearly undominated.
	triangle = `
variables: {x: [0, 1], y: [0, 1], z: [0, 300]}
objectives: {a: {minimize: (1 + z)*x*y}, b: {minimize: (1 + z)*x*(1 - y)}, c: {minimize: (1 + z)*(1 - x)}}
`
)

func load(t *testing.T, text string, overrides ...string) *task.Task {
	return testkit.Must(tasktest.Load(t, text, nil, overrides...))
}

// sample submits rounds of random points, each changed by adjust unless that is nil, and counts the gains.
func sample(tk *task.Task, archive answer.Archive, seed uint64, rounds int, adjust func(genes []float64)) (gains int) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range rounds {
		candidates := make([]core.Individual, archive.Batch())
		for i := range candidates {
			candidates[i].Genes = tk.Bounds.Random(random)
			if adjust != nil {
				adjust(candidates[i].Genes)
			}
		}
		if archive.Submit(candidates, 64) {
			gains++
		}
	}
	return gains
}

// solve concludes a search that has only drawn random points.
func solve(tk *task.Task) *answer.Answer {
	archive := tk.NewArchive()
	sample(tk, archive, 1, 5, nil)
	return tk.Conclude(archive.Finds())
}

func column(a *answer.Answer, name string) (numbers []float64) {
	for _, p := range a.Front {
		numbers = append(numbers, slices.Concat(p.Objectives, p.Variables).Number(name))
	}
	return numbers
}

func onLine(genes []float64) { genes[1] = 0.3 }

func TestThePolishSpacesALineEvenlyAtAnySizeAndSign(t *testing.T) {
	for _, overrides := range [][]string{
		{},
		{"objectives.a.minimize=1e250*x", "objectives.b={maximize: -1e-250*(1 - x + (y - 0.3)^2)}"},
		{"objectives.a.minimize=1e6 + x"},
	} {
		a := solve(load(t, line, append(overrides, "front.size=11")...))
		xs, ys := column(a, "x"), column(a, "y")
		if len(xs) != 11 || xs[0] != 0 || xs[10] != 1 || math.Abs(a.Variables.Number("x")-0.5) > 0.02 {
			t.Fatalf("%v: the front is at %v, and the compromise at %v", overrides, xs, a.Variables)
		}
		for i, x := range xs {
			if math.Abs(x-float64(i)/10) > 0.02 || math.Abs(ys[i]-0.3) > 1e-3 {
				t.Errorf("%v: point %d is at %v, %v", overrides, i, x, ys[i])
			}
		}
	}
}

func TestPointsThatAreFarOutDoNotSpoilTheFront(t *testing.T) {
	tk := load(t, triangle, "front.polish=false")
	clean, spoilt := tk.NewArchive(), tk.NewArchive()
	spoilt.Submit([]core.Individual{{Genes: []float64{0, 0.5, 300}}, {Genes: []float64{1, 0, 100}}}, 1)
	for _, archive := range []answer.Archive{clean, spoilt} {
		sample(tk, archive, 1, 30, func(genes []float64) { genes[2] = 0 })
	}
	middle := func(archive answer.Archive) int {
		return len(slices.DeleteFunc(slices.Clone(archive.Finds().Undominated), func(p core.Individual) bool { return slices.Min(p.Costs) < 0.1 }))
	}
	if got, want := middle(spoilt), middle(clean); got < want-5 || want < 30 {
		t.Errorf("%d points are away from the edges, and %d with no outliers", got, want)
	}
	a := load(t, triangle).Conclude(spoilt.Finds())
	if worst := slices.Max(column(a, "z")); worst > 1e-9 || len(a.Front) != 100 {
		t.Errorf("of %d polished points, one is %v off the front", len(a.Front), worst)
	}
}

func TestTheEndsOfLongTailsAreKept(t *testing.T) {
	xs := column(solve(load(t, line, "variables.x={min: 1e-4, max: 1e4, scale: log}", "objectives.b.minimize=1/x")), "x")
	if xs[0] != 1e-4 || xs[len(xs)-1] != 1e4 {
		t.Errorf("the front is at %v", xs)
	}
}

func TestManyObjectivesReachTheirFrontAndItsEnds(t *testing.T) {
	// The front is the simplex where the eight add up to 1.
	overrides := []string{"front.size=20"}
	for k := range 8 {
		digit := string(rune('0' + k))
		overrides = append(overrides, "objectives.f"+digit+".maximize=x["+digit+"]")
	}
	a := solve(load(t, "variables: {x: {min: 0, max: 1, count: 8}}\nsubject_to: [sum(x) <= 1]", overrides...))
	for _, p := range a.Front {
		total := 0.0
		for _, x := range p.Objectives.Numbers() {
			total += x
		}
		if math.Abs(total-1) > 1e-6 {
			t.Errorf("%v is not on the front", p.Objectives)
		}
	}
	for _, o := range a.Objectives {
		if best := slices.Max(column(a, o.Name)); best < 1-1e-6 || len(a.Front) != 20 {
			t.Errorf("among %d points, the best %s is %v", len(a.Front), o.Name, best)
		}
	}
}

func TestAnArchiveIsBoundedAndNeverGetsWorse(t *testing.T) {
	tk := load(t, line)
	archive, last := tk.NewArchive(), 0.0
	archive.Submit([]core.Individual{{Genes: []float64{0, 0.3}}, {Genes: []float64{1, 0.3}}}, 1)
	for round := range uint64(30) {
		other := tk.NewArchive()
		sample(tk, other, round, 2, nil)
		archive.Merge(other.Finds())
		sample(tk, archive, 100+round, 1, nil)
		points, area, above := archive.Finds().Undominated, 0.0, 1.1
		for _, p := range points {
			if p.Costs[1] >= above {
				t.Fatalf("%v is dominated, or out of order", p)
			}
			area, above = area+(1.1-p.Costs[0])*(above-p.Costs[1]), p.Costs[1]
		}
		if len(points) > 100 || area < last-1e-14 {
			t.Fatalf("%d points cover %v, after %v", len(points), area, last)
		}
		last = area
	}
	if best := 1.21 - 0.5 - 0.5/99; last < 0.999*best {
		t.Errorf("the points cover %v of at most %v", last, best)
	}
}

func TestAnArchiveThatIsRestoredGoesOnAlike(t *testing.T) {
	tk := load(t, triangle, "variables.z=[0, 0.1]")
	before, after := tk.NewArchive(), tk.NewArchive()
	sample(tk, before, 1, 10, nil)
	after.Merge(before.Finds())
	after.SetRecord(before.Record())
	if sample(tk, before, 2, 10, nil) != sample(tk, after, 2, 10, nil) || !reflect.DeepEqual(before.Finds(), after.Finds()) {
		t.Error("they have parted")
	}
}

func TestOnlyGrowthIsAGain(t *testing.T) {
	tk := load(t, line)
	archive, onLocalFront := tk.NewArchive(), func(genes []float64) { genes[1] = 0.35 }
	sample(tk, archive, 1, 40, onLocalFront)
	if gains := sample(tk, archive, 2, 20, onLocalFront); gains != 0 {
		t.Errorf("more points of the same front gained %d times", gains)
	}
	if sample(tk, archive, 3, 2, onLine) == 0 {
		t.Error("a front 0.25% further out did not gain")
	}
	converged := func(generation, gained int64) bool {
		return tk.Evidence([]core.Report{{Progress: core.Progress{Generation: generation}, Finds: archive.Finds(), Gained: gained}}).Suffices()
	}
	if converged(3000, 1) || !converged(10_000, 1000) || converged(100_000, 90_000) {
		t.Error("the stop rule is wrong")
	}
}

func TestConstraintsComeFirst(t *testing.T) {
	a := solve(load(t, line, "subject_to=[x + y >= 3]"))
	if a.Feasible() || a.Front != nil || a.Variables.Number("x")+a.Variables.Number("y") < 1.9 || len(a.Objectives) != 2 {
		t.Errorf("with no feasible point, the answer is %+v", a)
	}
	a = solve(load(t, line, "subject_to=[x^2 + y^2 == 1]"))
	for i, x := range column(a, "x") {
		if off := math.Hypot(x, column(a, "y")[i]) - 1; math.Abs(off) > 1e-12 {
			t.Errorf("a point is %v off its equality", off)
		}
	}
	if len(a.Front) != 100 {
		t.Errorf("an equality left %d points", len(a.Front))
	}
}

func TestDegenerateFronts(t *testing.T) {
	for _, c := range []struct {
		override string
		points   int
		note     string
	}{
		{"objectives.b.minimize=x + (y - 0.3)^2", 1, "the objectives do not conflict"},
		{"objectives.c.maximize=7", 100, "c is the same all along the front"},
		{"objectives.c.minimize=(y - 0.3)^2", 100, "c is the same all along the front"},
		{"objectives.c.minimize=2*x", 100, ""},
		{"variables.x={min: 0, max: 1, step: 0.25}", 5, ""},
	} {
		a := solve(load(t, line, c.override))
		if notes := strings.Join(a.Notes, "\n"); len(a.Front) != c.points || !strings.HasPrefix(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%s gave %d points, and the notes %q", c.override, len(a.Front), notes)
		}
	}
}

func TestTheSmallestFrontIsItsEnds(t *testing.T) {
	for text, size := range map[string]string{line: "2", triangle: "3"} {
		a := solve(load(t, text, "front.size="+size))
		for _, o := range a.Objectives {
			if least := slices.Min(column(a, o.Name)); len(a.Front) > len(a.Objectives) || least > 1e-6 {
				t.Errorf("%s\nhas %d points, and the least %s is %v", text, len(a.Front), o.Name, least)
			}
		}
	}
}

func TestAFrontIsRecoveredFromItsResultAndWrittenAsText(t *testing.T) {
	tk := load(t, `
variables: {x: {min: 0, max: 1, step: 1}}
objectives: {"=1+1": {minimize: x}, x: {maximize: 2*x}}
report: {twice: "[x, x + 1]"}`)
	result := spec.Result{Feasible: true, Front: solve(tk).Front}
	var text strings.Builder
	testkit.Check(t, tk.Files(result)[0].Write(&text))
	if want := "'=1+1,x,x_,twice[0],twice[1]\n0,0,0,0,1\n1,2,1,1,2\n"; text.String() != want {
		t.Errorf("front.csv is\n%swant\n%s", &text, want)
	}
	if finds := tk.Recover(result); len(finds.Undominated) != 2 || !tk.Fits(finds) {
		t.Errorf("recovered %+v", finds)
	}
}

// The least move of y raises both objectives by most of their range, which says nothing of how finely they can be told apart.
func TestAFrontInACuspKeepsItsPoints(t *testing.T) {
	tk := load(t, line, "objectives={a: {minimize: x + 2*abs(y - 0.3)^0.02}, b: {minimize: 1 - x + 2*abs(y - 0.3)^0.02}}", "front.polish=false")
	archive := tk.NewArchive()
	sample(tk, archive, 1, 5, onLine)
	if a := tk.Conclude(archive.Finds()); len(a.Front) != 100 {
		t.Errorf("%d points, with the notes %v", len(a.Front), a.Notes)
	}
}
