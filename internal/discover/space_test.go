package discover_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover"
	"github.com/skerry-ea/skerry/internal/discover/genome"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
)

// lawOf is a discovery on 300 rows of a from 1 to 5, b from 1 to 2 after an origin, and c from 3 to 9.
func lawOf(t *testing.T, origin, noise float64, law func(a, b, c float64) float64) *task.Task {
	random, table := rand.New(rand.NewPCG(1, 1)), "a,b,c,y\n"
	for range 300 {
		a, b, c := 1+4*random.Float64(), origin+1+random.Float64(), 3+6*random.Float64()
		table += fmt.Sprintf("%v,%v,%v,%v\n", a, b, c, law(a, b, c)+noise*random.NormFloat64())
	}
	return testkit.Must(discoveryOf(t, table, "{target: y}"))
}

// answerFrom refines a graph of the space in every view, and chooses from the front of those.
func answerFrom(tk *task.Task, s *discover.Space, nodes ...genome.Node) string {
	g := genome.Graph{Inputs: s.Inputs, Constants: make([]float64, s.Constants), Nodes: nodes, Outputs: []int{s.Terminals() + len(nodes) - 1}}
	var front core.Front
	for view := range s.Views {
		entries, _ := s.Refine(view, g, front)
		front = front.With(entries...)
	}
	return tk.Conclude(graphFinds(tk, front[len(front)-1].Genes, front...)).Model.Line()
}

func TestAViewMakesALawOfASmallGraph(t *testing.T) {
	for want, law := range map[string]func(a, b, c float64) float64{
		"y = a/sqrt(1 - b/c)":      func(a, b, c float64) float64 { return a / math.Sqrt(1-b/c) },
		"y = a^2/(b/c + 1)":        func(a, b, c float64) float64 { return a * a / (1 + b/c) },
		"y = -sqrt(a)*exp(-3*b/c)": func(a, b, c float64) float64 { return -math.Sqrt(a) * math.Exp(-3*b/c) },
	} {
		tk := lawOf(t, 0, 0, law)
		if got := answerFrom(tk, tk.Discovery.NewSpace(), genome.Node{Function: genome.Divide, A: 1, B: 2}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnInputThatIsOnlyAPowerIsSpent(t *testing.T) {
	s := lawOf(t, 0, 0.01, func(a, b, c float64) float64 { return a * a * (b + c) }).Discovery.NewSpace()
	if !slices.ContainsFunc(s.Views, func(v discover.View) bool { return slices.Equal(v.Spent, []int{0}) }) {
		t.Errorf("got %+v", s.Views)
	}
}

func TestAColumnFarFromZeroIsScaled(t *testing.T) {
	const origin = 1.7e6
	tk := lawOf(t, origin, 0, func(_, b, _ float64) float64 { return math.Sqrt(b - origin - 1) })
	s := tk.Discovery.NewSpace()
	if len(s.Scalings) != 1 || slices.Max(s.Rows.Inputs[3]) > 10 {
		t.Fatalf("got %+v", s.Scalings)
	}
	if got := answerFrom(tk, s, genome.Node{Function: genome.Sqrt, A: 3, B: 3}); got != "y = sqrt(b - 1.700001e+06)" {
		t.Error(got)
	}
}

func TestGenesHoldMoreConstantsThanTheirHead(t *testing.T) {
	l := genome.Layout{Inputs: 1, Constants: 2, Nodes: 5, Outputs: 1, Functions: []genome.Function{genome.Add, genome.Multiply}}
	g := genome.Graph{Inputs: 1, Constants: []float64{1, 2, -3e20, 4}, Nodes: []genome.Node{{Function: genome.Multiply, A: 3, B: 0}, {Function: genome.Add, A: 5, B: 4}}, Outputs: []int{6}}
	genes := l.Pad(l.Encode(g))
	if got := l.Decode(genes).Active(); fmt.Sprint(got) != fmt.Sprint(g) || !l.Bounds().Contains(genes) {
		t.Errorf("%v became %v", g, got)
	}
	if g.Constants = append(g.Constants, 5, 6); l.Holds(g) {
		t.Error("four further constants and two nodes fit in five")
	}
}

func TestAPatternInTheResidualsKeepsTheSearchGoing(t *testing.T) {
	converges := func(ripple, noise float64, limit time.Duration) (bool, string) {
		tk := lawOf(t, 0, noise, func(a, _, _ float64) float64 { return a + ripple*math.Sin(3*a) })
		tk.Run.Stop.Time = limit
		tk = testkit.Must(task.New(tk.Run))
		best, _ := firstInput(tk)
		evidence := tk.Discovery.Evidence([]core.Report{{Progress: core.Progress{Generation: 600_000}, Finds: core.Finds{Best: &best}}})
		return evidence.Suffices(), evidence.Text()
	}
	if holds, text := converges(0, 0.1, time.Minute); !holds {
		t.Error("under noise:", text)
	}
	if holds, text := converges(0.1, 0, time.Minute); holds || !strings.Contains(text, "pattern") {
		t.Error("with time to spare:", text)
	}
	if holds, text := converges(0.1, 0, 0); holds || !strings.Contains(text, "2,000,000 needed") {
		t.Error("with no time:", text)
	}
}
