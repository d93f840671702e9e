package ordering

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/route"
)

//go:embed trips.cl
var tripsSource string

// trips is the climber of a route. The device sees only the table of legs, and the host scores what it returns.
type trips struct {
	shape
	route   *route.Route
	problem *problem.Problem
	stream  core.Stream

	queue           *clgpu.Queue
	kernel          *clgpu.Kernel
	orders, nearest *clgpu.Buffer[uint32]
	legs            clgpu.Reals
	words           []uint32 // the host's copy of orders
}

func newTrips(c Config, s shape) (*trips, error) {
	r, q, dialect := c.Task.Route(), clgpu.Open(c.Device), clgpu.Dialect{Bits: c.Bits, Lanes: 1}
	t := &trips{
		shape: s, route: r, problem: c.Task.Problem, stream: c.Stream, queue: q,
		orders: clgpu.NewBuffer[uint32](q, s.childCount()*r.Places), nearest: wordsOf(q, r.Nearest()), legs: clgpu.RealsOf(q, dialect, r.Legs),
	}
	t.kernel = q.Build("trips", dialect, fmt.Sprintf("#define PLACES %d\n#define NEIGHBOURS %d\n#define SYMMETRIC %d\n%s",
		r.Places, route.Neighbours, core.Bit(r.Symmetric), tripsSource)).Kernel("shorten_trips")
	t.group = min(t.group, t.kernel.MaxGroupSize())
	t.launch(0, 0) // Some drivers compile a kernel at its first launch.
	if err := q.Finish(); err != nil {
		q.Close()
		return nil, err
	}
	return t, nil
}

func (t *trips) close() { t.queue.Close() }

func (t *trips) launch(count int, generation int64) {
	t.kernel.Launch(core.CeilDiv(t.childCount(), t.group), t.group, t.orders, t.legs, t.nearest,
		uint32(count), uint32(t.steps), t.stream.Seed, uint32(t.stream.Slot), uint64(generation))
}

func (t *trips) climb(children []*child, generation int64, _ *rand.Rand) (evaluations int64, err error) {
	t.words = t.words[:0]
	for _, c := range children {
		t.words = t.route.AppendTrip(t.words, c.Genes)
	}
	t.orders.Write(0, t.words)
	t.launch(len(children), generation)
	t.orders.ReadInto(0, t.words)
	if err := t.queue.Err(); err != nil {
		return 0, err
	}
	for i, trip := range slices.Collect(slices.Chunk(t.words, t.route.Places)) {
		c := children[i]
		t.route.ReadTrip(c.Genes, trip)
		c.Individual, c.merit = t.problem.Score(c.Genes), t.route.Length(trip)
	}
	return t.perGeneration(), nil
}
