package ode

import (
	_ "embed"
	"math"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/testkit"
)

//go:embed device_test.cl
var evenStepsSource string

func ring(states int) [][]bool {
	return matrixOf(states, func(i, j int) bool { return j == i || j == (i+1)%states })
}

// A wrong weight, slope or entry of the matrix lowers the order.
func TestTheDevicesMethodsHaveTheirOrders(t *testing.T) {
	const lanes, stiffLane, stepCounts = 8, 1, 3
	l, dialect := NewLayout(ring(7), true), clgpu.Dialect{Bits: 64, Lanes: lanes}
	q := clgpu.Open(testkit.Must(clgpu.Fastest(testkit.Device())))
	defer q.Close()
	source := "#define integer_at(parts) 0\n" + l.Source(nil) + table("places", l.Places) + table("directions", l.Directions) + evenStepsSource
	kernel, out := q.Build("steps", dialect, source).Kernel("even_steps"), clgpu.NewReals(q, dialect, 2*stepCounts*lanes)
	stiffnesses := clgpu.RealsOf(q, dialect, []float64{0.5, 1e9, 0, 0, 0, 0, 0, 0})
	for method, order := range []float64{6, 5} {
		kernel.Launch(stepCounts, 1, stiffnesses, out, uint32(method))
		results := slices.Collect(slices.Chunk(out.Read(0, 2*stepCounts*lanes), lanes))
		testkit.Check(t, q.Err())
		// The estimate is the error of one step of the lower order, and so has the higher one too.
		for row, what := range []string{"error", "estimate"} {
			if got := math.Log2(results[2+row][0] / results[4+row][0]); !(math.Abs(got-order) < 0.5) {
				t.Errorf("the %s of method %d has the order %.2f, not %v", what, method, got, order)
			}
		}
		if got := results[0][stiffLane]; (got < 1e-9) != (method == 1) {
			t.Errorf("method %d has the error %v on stiff equations", method, got)
		}
	}
}

func TestASparseSystemHasASmallMatrixAndFewDirections(t *testing.T) {
	hub := matrixOf(200, func(i, j int) bool { return i == j || i == 0 || j == 0 }) // In this order it would fill up.
	for name, c := range map[string]struct {
		uses                [][]bool
		entries, directions int
	}{
		"ring":    {ring(200), 598, 2},
		"hub":     {hub, 598, 200},
		"nothing": {matrixOf(9, func(_, _ int) bool { return false }), 9, 1},
		"small":   {ring(4), 16, 4},
	} {
		l := NewLayout(c.uses, false)
		if directions := l.Directions[len(c.uses)]; l.Entries() != c.entries || directions != c.directions {
			t.Errorf("%s has %d entries and %d directions", name, l.Entries(), directions)
		}
	}
}
