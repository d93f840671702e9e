package ordering

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/engine"
	"github.com/skerry-ea/skerry/internal/objective"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

const (
	// The places of circle lie on one, in a scrambled order. The shortest trip is the polygon.
	circle = `
variables: {p: {type: permutation, count: 31}}
let:
  chord(a, b): abs(2*sin(pi*12*(a - b)/31))
minimize: sum(chord(p[i], p[(i + 1) % 31]) for i in range(31))`
	// Only the order 0, 5, 10 and so on has all its legs free, and each of them is dear the other way round.
	oneWay = `
variables: {p: {type: permutation, count: 31}}
minimize: p[0] + sum((p[i + 1] - p[i] - 5) % 31 for i in range(30))`
	// mixed has two forms of term, a coded variable and a constraint, and whole numbers so that no rounding differs.
	mixed = `
variables: {k: {choices: [1, 2, 5]}, p: {type: permutation, count: 24}}
maximize: k*p[3] - sum((i + j) % 7*abs(p[i] - p[j]) for i in range(24) for j in range(i) if (i*j) % 3 == 1)
subject_to: ["p[0] + k >= 20"]`
	twoAims = `
variables: {p: {type: permutation, count: 9}}
objectives: {a: {minimize: "sum(i*p[i] for i in range(9))"}, b: {maximize: "sum(p[i]*p[i + 1] for i in range(8))"}}`
)

func configFor(t *testing.T, text string) Config {
	tk := testkit.Must(tasktest.Load(t, text, nil))
	return Config{
		Device: testkit.Must(clgpu.Fastest(testkit.Device())), Bits: 64, Settings: engine.SettingsOf(tk.Run), Task: tk,
		Evaluator: objective.For(tk, 64), Stream: core.Stream{Seed: 1},
	}
}

func start(t *testing.T, c Config, s shape) *Engine {
	e := testkit.Must(newInShape(c, s))
	t.Cleanup(e.Close)
	return e
}

// smallShape is one deme, with the lanes of a GPU or of a CPU.
func smallShape(c Config, lanes int) shape {
	s := shapeFor(c)
	s.demeCount = 1
	if !s.followsRoute {
		s.lanes = lanes
	}
	if lanes == 1 {
		s.group = 4
	}
	return s
}

func advance(t *testing.T, e *Engine, generations int64) {
	for range generations {
		testkit.Check(t, e.Advance(e.generation+1, math.MaxInt64))
		for _, c := range e.children {
			if !e.bounds.Contains(c.Genes) {
				t.Fatalf("at generation %d a child is %v", e.generation, c.Genes)
			}
		}
	}
}

// TestEveryKernel is also what Oclgrind runs.
func TestEveryKernel(t *testing.T) {
	for _, text := range []string{circle, oneWay, mixed, twoAims} {
		for _, lanes := range []int{1, 16} {
			c := configFor(t, text)
			s := smallShape(c, lanes)
			s.size, s.steps = 4, min(s.steps, 24)
			if s.followsRoute {
				s.steps = 400
			}
			e := start(t, c, s)
			advance(t, e, 2)
			if want := c.Task.Problem.Score(e.best.Genes); e.best.Cost != want.Cost {
				t.Errorf("%s\nhas the best %v, which the host scores as %v", text, e.best, want.Fitness)
			}
		}
	}
}

func TestRoutesAreSolved(t *testing.T) {
	for text, want := range map[string]float64{circle: 62 * math.Sin(math.Pi/31), oneWay: 0} {
		c := configFor(t, text)
		e := start(t, c, smallShape(c, 16))
		advance(t, e, 10)
		if e.Layout() != "route" || !testkit.Near(e.Best().Cost, want, 1e-12) {
			t.Errorf("%s\nends at %v in the layout %s, want %v", text, e.Best(), e.Layout(), want)
		}
	}
}

// The device scores by terms, and the host whole, so this holds the one to the other as well as walk.cl to hostwalk.go.
func TestTheDeviceWalksAsTheHostDoes(t *testing.T) {
	for _, lanes := range []int{1, 16} {
		c := configFor(t, mixed)
		e := start(t, c, smallShape(c, lanes))
		var want []child
		for _, child := range e.children {
			child.temperature = 20
			want = append(want, *child)
			want[len(want)-1].Individual = c.Task.Problem.Score(slices.Clone(child.Genes))
		}
		moves := e.moves.draw(int(e.steps), rand.New(rand.NewPCG(3, 4)))
		testkit.Must(e.climber.climb(e.children, 0, rand.New(rand.NewPCG(3, 4))))
		for i := range want {
			w := &want[i]
			for _, m := range moves {
				genes := slices.Clone(w.Genes)
				m.apply(genes, e.bounds)
				w.try(c.Task.Problem.Score(genes), m)
			}
			if got := e.children[i]; e.Layout() != "terms" || !slices.Equal(got.Genes, w.Genes) || got.Cost != w.Cost || got.rises != w.rises || got.rises == 0 {
				t.Fatalf("in the layout %s with %d lanes a child is\n%+v, want\n%+v", e.Layout(), lanes, *got, *w)
			}
		}
	}
}

func TestTheMovesThatPayAreDrawnMost(t *testing.T) {
	m, random := newMoves(configFor(t, mixed)), rand.New(rand.NewPCG(5, 6))
	share := 0.0
	for range 20 {
		drawn, gains := m.draw(1000, random), make([]float64, 1000)
		share = 0
		for i, move := range drawn {
			if move.kind == inversion {
				gains[i], share = 1e-9, share+1e-3
			}
		}
		m.learn(drawn, gains)
	}
	if share < 0.6 || share > 0.97 {
		t.Errorf("inversions, which alone pay, are %.2f of the moves", share)
	}
}

func TestASnapshotGoesOnExactly(t *testing.T) {
	for _, text := range []string{circle, mixed, twoAims} {
		c := configFor(t, text)
		s := smallShape(c, 16)
		s.size, s.firstWarmth = 4, s.firstWarmth/8
		first, second := start(t, c, s), start(t, c, s)
		advance(t, first, 30)
		testkit.Must(first.Admit(testkit.Must(first.Emigrants())))
		snapshot := testkit.Must(first.Snapshot())
		advance(t, first, 1500)
		data := testkit.Must(snapshot.MarshalBinary())
		testkit.Check(t, second.Restore(data, false))
		advance(t, second, 1500)
		if first.restarts == 0 && first.front == nil || !reflect.DeepEqual(first.demes, second.demes) || !reflect.DeepEqual(first.Progress(), second.Progress()) {
			t.Errorf("%s\nreached %+v, and from a snapshot %+v", text, first.Progress(), second.Progress())
		}

		other := smallShape(c, 16)
		other.size = 5
		third := start(t, c, other)
		testkit.Check(t, third.Restore(testkit.Must(testkit.Must(first.Snapshot()).MarshalBinary()), false))
		advance(t, third, 1)
		if first.Best().Gains(third.Best()) || third.generation != first.generation+1 {
			t.Errorf("%s\nhad %v, and in another shape %v", text, first.Best(), third.Best())
		}
	}
}

func TestASnapshotWithoutTruePermutationsIsRefused(t *testing.T) {
	c := configFor(t, circle)
	e := start(t, c, smallShape(c, 16))
	e.children[2].Genes[0] = e.children[2].Genes[1]
	if e.Restore(testkit.Must(testkit.Must(e.Snapshot()).MarshalBinary()), false) == nil {
		t.Error("it was restored")
	}
}
