package discover_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover/genome"
	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
)

// parabola is a regression of y = x², with a crude graph for it, an exact one, and a longer exact one.
func parabola(t *testing.T) (tk *task.Task, crude, exact, longer core.Individual) {
	table := "x,y\n"
	for i := range 20 {
		table += fmt.Sprintf("%d,%d\n", i, i*i)
	}
	tk = testkit.Must(discoveryOf(t, table, "{target: y}"))
	l := tk.Discovery.Layout
	square := l.Terminals()
	nodes := []genome.Node{{Function: genome.Multiply, A: 0, B: 0}, {Function: genome.Multiply, A: square, B: 1}}
	graph := func(output int) core.Individual {
		return core.Individual{Genes: l.Encode(genome.Graph{Inputs: 1, Constants: []float64{2, 0, 0, 0}, Nodes: nodes, Outputs: []int{output}})}
	}
	return tk, graph(0), graph(square), graph(square + 1)
}

func submit(a answer.Archive, graph core.Individual) (gained bool) {
	return a.Submit([]core.Individual{graph}, 1)
}

func frontSizes(a answer.Archive) (sizes []int) {
	for _, entry := range a.Finds().Front {
		sizes = append(sizes, entry.Size)
	}
	return sizes
}

func TestLessErrorOrASmallerGraphIsAGain(t *testing.T) {
	tk, crude, exact, longer := parabola(t)
	a := tk.NewArchive()
	var gains []bool
	for _, graph := range []core.Individual{crude, crude, longer, exact, longer} {
		gains = append(gains, submit(a, graph))
	}
	if !slices.Equal(gains, []bool{true, false, true, true, false}) || !slices.Equal(frontSizes(a), []int{0, 1}) {
		t.Errorf("the gains are %v, and the front has the sizes %v", gains, frontSizes(a))
	}
}

func TestAPanicInAssessingReachesTheCaller(t *testing.T) {
	tk, crude, _, _ := parabola(t)
	tk.Discovery.Training.Inputs = nil
	err := core.Catch(func() error { submit(tk.NewArchive(), crude); return nil })
	if !errors.As(err, new(*core.Crash)) {
		t.Errorf("a graph with no inputs to read gave %v", err)
	}
}

func TestTheOrderOfMergesMakesNoDifference(t *testing.T) {
	tk, crude, exact, longer := parabola(t)
	finds := []core.Finds{{}}
	for _, graph := range []core.Individual{crude, exact, longer} {
		island := tk.NewArchive()
		submit(island, graph)
		finds = append(finds, island.Finds())
	}
	for first := range finds {
		a := tk.NewArchive()
		for _, f := range slices.Concat(finds[first:], finds) {
			a.Merge(f)
		}
		if !tk.Discovery.Solved(a.Finds().Fitness()) || !slices.Equal(frontSizes(a), []int{0, 1}) {
			t.Errorf("from the find %d on: %+v, and the sizes %v", first, a.Finds().Fitness(), frontSizes(a))
		}
	}
}

func TestTheRecordHoldsTheErrorAndTheSize(t *testing.T) {
	tk, _, exact, longer := parabola(t)
	before, after := tk.NewArchive(), tk.NewArchive()
	submit(before, longer)
	if want := (stored.Fitness{Violation: before.Finds().Front[0].Error, Cost: 2}); before.Record().Best != want {
		t.Fatalf("the record is %+v, want %+v", before.Record(), want)
	}
	after.SetRecord(before.Record())
	again, smaller := submit(after, longer), submit(after, exact)
	if again || !smaller {
		t.Errorf("the same graph gains: %v; a smaller one: %v", again, smaller)
	}
}
