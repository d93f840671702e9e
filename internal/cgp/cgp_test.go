package cgp

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/discover/genome"
	"github.com/skerry-ea/skerry/internal/engine"
	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// rowsOf is the length of each task's table. It sets the size of a tile, which is compiled in, so tests
// keep to it where they can. In a GPU's shape, the tiles of squared and circuit are moved in grains of four.
var rowsOf = map[string]int{"squared": 125, "absolute": 75, "long": 75, "classes": 75, "circuit": 1000}

// taskOf is a discovery on three random inputs. Its rows leave the last tile partly empty.
func taskOf(name string, rows int) *task.Task {
	d := tasks[name]
	random, data := rand.New(rand.NewPCG(1, 1)), dataset.Data{Labels: []string{"p", "q", "r"}}
	d.Inputs, d.Target, d.Holdout, d.Nodes = []string{"a", "b", "c"}, []string{"y"}, new(0.0), cmp.Or(d.Nodes, 12)
	if d.Kind == spec.Circuit {
		d.Target = append(d.Target, "z")
	}
	for _, header := range slices.Concat(d.Inputs, d.Target) {
		column := make([]float64, rows)
		for row := range column {
			switch {
			case d.Kind == spec.Circuit:
				column[row] = float64(random.IntN(2))
			case header != "y":
				column[row] = 0.5 + random.Float64()
			case d.Kind == spec.Classification:
				column[row] = math.Floor(3 * (data.Columns[0].Numbers[row] - 0.5))
			default:
				column[row] = 1e9 * (data.Columns[0].Numbers[row]/data.Columns[1].Numbers[row] + random.Float64())
			}
		}
		data.Columns = append(data.Columns, dataset.Column{Name: header, Numbers: column})
	}
	return testkit.Must(task.WithData(&spec.Run{Data: spec.Data{File: "made"}, Discover: d, Population: spec.Population{Demes: 3}}, data))
}

// Two tasks have long graphs, since on a GPU only those copy inputs and constants to slots.
// With more functions, hardly any long graph would be finite.
var tasks = map[string]spec.Discover{
	"squared":  {Kind: spec.Regression, Functions: core.FunctionNames()[:genome.And]},
	"absolute": {Kind: spec.Regression, Loss: "absolute"},
	"long":     {Kind: spec.Regression, Functions: []string{"+", "-", "*"}, Nodes: 96},
	"classes":  {Kind: spec.Classification},
	"circuit":  {Kind: spec.Circuit, Nodes: 96},
}

func newEngine(t *testing.T, p *task.Task, likeGPU bool) *Engine {
	c := Config{Device: testkit.Must(clgpu.Fastest(testkit.Device())), Bits: 64, Settings: engine.SettingsOf(p.Run), Discovery: p.Discovery}
	shaped := c
	shaped.Device.GPU, shaped.Device.MaxGroupSize, shaped.Device.LocalMemory = likeGPU, 8, 16<<10 // The workspace of a long graph does not fit.
	e := testkit.Must(newInShape(c, shapeFor(shaped)))
	t.Cleanup(e.Close)
	return e
}

func eachTask(t *testing.T, test func(t *testing.T, p *task.Task, likeGPU bool)) {
	for name := range tasks {
		for _, likeGPU := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " ", likeGPU), func(t *testing.T) {
				t.Parallel()
				test(t, taskOf(name, rowsOf[name]), likeGPU)
			})
		}
	}
}

// onHost is a graph's error in the device's measure.
func onHost(p *task.Task, g genome.Graph) float64 {
	d := p.Discovery
	scored, entry := d.Assess(d.Layout.Encode(g))
	switch {
	case d.Kind == spec.Classification:
		_, constant := d.Assess(d.Layout.Encode(genome.Graph{Inputs: 3, Constants: g.Constants, Outputs: []int{3}}))
		return entry.Error / constant.Error
	case d.Loss == "absolute":
		return scored.Cost / stat.PopStdDev(d.Training.Targets[0], nil)
	}
	return entry.Error
}

// inView is onHost for a graph of the engine's space: the weighted squares that its features leave, over the target's own.
func inView(p *task.Task, e *Engine, g genome.Graph, view int) float64 {
	space := e.device.space
	if !space.Refines() {
		return onHost(p, g)
	}
	targets, weights := space.Views[view].Targets(space.Rows)
	left, basis := targets[0], [][]float64(nil)
	dot := func(a, b []float64) float64 { return floats.Dot(floats.MulTo(make([]float64, len(a)), a, b), weights) }
	without := func(v, other []float64) []float64 {
		return floats.AddScaledTo(make([]float64, len(v)), v, -dot(v, other)/dot(other, other), other)
	}
	for _, feature := range append([][]float64{slices.Repeat([]float64{1}, len(left))}, g.Evaluate(space.Rows.Inputs)...) {
		size := dot(feature, feature)
		for _, earlier := range basis {
			feature = without(feature, earlier)
		}
		if dot(feature, feature) > 1e-12*size {
			left, basis = without(left, feature), append(basis, feature)
		}
	}
	return dot(left, left) / float64(len(left)) / stat.PopVariance(space.Rows.Targets[0], nil)
}

// agree allows for a feature that is so nearly a sum of others that only one side takes it.
func agree(p *task.Task, device, host float64) bool {
	return testkit.Near(device, host, 1e-6) || p.Discovery.Kind != spec.Circuit && math.Abs(device-host) < 1e-9
}

func TestDeviceAndHostAgreeOnRandomPrograms(t *testing.T) {
	eachTask(t, func(t *testing.T, p *task.Task, likeGPU bool) {
		const programs = 600
		p.Run.Population.Demes = programs // One launch scores them all.
		e, l := newEngine(t, p, likeGPU), p.Discovery.Layout
		anyGraph := rapid.Custom(func(t *rapid.T) genome.Graph {
			g := genome.Graph{Inputs: l.Inputs, Constants: []float64{1, 2, 0.75, -3, 0.1, 5, -1, 0.3}[:l.Constants]}
			for cell := l.Terminals(); cell < l.Terminals()+l.Nodes; cell++ {
				before := rapid.Map(rapid.IntRange(1, cell), func(back int) int { return cell - back })
				g.Nodes = append(g.Nodes, genome.Node{Function: rapid.SampledFrom(l.Functions).Draw(t, "f"), A: before.Draw(t, "a"), B: before.Draw(t, "b")})
			}
			g.Outputs = rapid.SliceOfN(rapid.IntRange(0, l.Terminals()+l.Nodes-1), min(len(p.Discovery.Target), l.Outputs), min(3, l.Outputs)).Draw(t, "outputs")
			return g
		})
		graphs := make([]genome.Graph, programs)
		for i := range graphs {
			graphs[i] = anyGraph.Example(i)
		}
		finite, unlike, longest := 0, 0, 0
		for i, device := range testkit.Must(e.Errors(func(deme int) genome.Graph { return graphs[deme] })()) {
			if host := onHost(p, graphs[i]); !agree(p, device, host) {
				// Rounding decides some programs, such as the sine of 1e20, or (a + b - b) < a.
				unlike++
				if p.Discovery.Kind == spec.Circuit || unlike > 6 {
					t.Fatalf("%v on the device, %v on the host: %+v", device, host, graphs[i].Active())
				}
			} else if host < math.Inf(1) {
				finite, longest = finite+1, max(longest, len(graphs[i].Active().Nodes))
			}
		}
		if l.Nodes > 40 && longest <= 40 {
			t.Errorf("the longest finite program had %d nodes", longest)
		}
		if finite < 300 {
			t.Errorf("only %d programs were finite", finite)
		}
	})
}

func TestLongTablesShareAKernel(t *testing.T) {
	for _, device := range []clgpu.Device{{ComputeUnits: 2}, {GPU: true, ComputeUnits: 100, MaxGroupSize: 1024, LocalMemory: 48 << 10}} {
		source := func(rows int) string {
			p := taskOf("squared", rows)
			return shapeFor(Config{Device: device, Bits: 64, Discovery: p.Discovery}).source()
		}
		if source(20_000) != source(30_000) {
			t.Errorf("on %+v the kernel depends on the rows", device)
		}
	}
}

// TestEveryKernel is also what runs under Oclgrind, so it is small.
func TestEveryKernel(t *testing.T) {
	eachTask(t, func(t *testing.T, p *task.Task, likeGPU bool) {
		e := newEngine(t, p, likeGPU)
		for deme, views := 0, len(e.device.space.Views); deme < 3; deme++ {
			e.searches[deme].view = deme * (views - 1) / 2
		}
		e.device.writeSearches(e.searches)
		testkit.Check(t, e.Advance(3, math.MaxInt64))
		for deme, parent := range e.device.readParents(0, 3) {
			g := e.device.graphOf(parent, e.searches[deme]).Active()
			want := inView(p, e, g, e.searches[deme].view)
			if s := e.scores[deme]; !agree(p, s.Error, want) || s.Nodes != len(g.Nodes) {
				t.Errorf("%+v has the score %+v, not %v", g, s, want)
			}
			if record := e.searches[deme].scoreAtLastGain; !math.IsInf(record.Error, 1) {
				t.Errorf("a parent that was yet to be scored set the record %+v", record)
			}
		}
	})
}

func TestEachChildDiffersInAnActiveGeneAndNeutralOnesAreTaken(t *testing.T) {
	t.Parallel()
	e := newEngine(t, taskOf("circuit", 75), false) // With few rows, many circuits tie.
	active := func() genome.Graph { return e.device.graphOf(e.device.readParents(0, 1)[0], e.searches[0]) }
	testkit.Check(t, e.Advance(1, math.MaxInt64))
	neutral := 0
	for generation := range int64(2000) {
		before, errorBefore := active(), e.scores[0].Error
		e.scores, _ = e.device.evolve(1+generation, 1, 1)
		after := active()
		changed := !reflect.DeepEqual(before, after)
		if e.scores[0].Error > errorBefore || changed && sameWhereActive(before, after) {
			t.Fatalf("%+v at %v became %+v at %v", before, errorBefore, after, e.scores[0].Error)
		} else if changed && e.scores[0].Error == errorBefore {
			neutral++
		}
	}
	if neutral < 10 {
		t.Errorf("%d neutral moves", neutral)
	}
}

// Most of these children come after the tries of drift have run out.
func TestATinyGraphInALongSpanStillChangesItsConstant(t *testing.T) {
	t.Parallel()
	const demes = 1200
	p := taskOf("long", rowsOf["long"])
	p.Run.Population.Demes = demes
	e, l := newEngine(t, p, false), p.Discovery.Layout
	constant := genome.Graph{Inputs: l.Inputs, Constants: []float64{0.7}, Nodes: make([]genome.Node, l.Nodes), Outputs: []int{l.Inputs}}
	testkit.Must(e.Errors(func(int) genome.Graph { return constant })())
	for deme, marked := range e.device.readParents(0, demes) {
		e.device.writeParent(deme, marked, score{Error: math.Inf(1)}) // Any child then replaces it.
	}
	e.device.evolve(1, 1, 1)
	changed := 0.0
	for _, child := range e.device.readParents(0, demes) {
		if child.Constants[0] != constant.Constants[0] {
			changed++
		}
	}
	testkit.HasFrequencies(t, []float64{changed, demes - changed}, []float64{2, 1}) // A constant has two genes, and an output one.
}

func sameWhereActive(a, b genome.Graph) bool {
	same, stack := slices.Equal(a.Outputs, b.Outputs), slices.Clone(a.Outputs)
	for ; len(stack) > 0; stack = stack[1:] {
		if i := stack[0] - a.Terminals(); i >= 0 {
			same, stack = same && a.Nodes[i] == b.Nodes[i], append(stack, a.Nodes[i].A)
			if !a.Nodes[i].Function.Unary() {
				stack = append(stack, a.Nodes[i].B)
			}
		}
	}
	return same
}

func TestARestoredEngineGoesOnBitForBit(t *testing.T) {
	t.Parallel()
	p := taskOf("squared", rowsOf["squared"])
	saved := func(e *Engine) []byte { return testkit.Must(testkit.Must(e.Snapshot()).MarshalBinary()) }
	whole, pieces := newEngine(t, p, false), newEngine(t, p, false)
	for _, generation := range []int64{1, 512, 2048, 5120} {
		testkit.Check(t, errors.Join(whole.Advance(generation, math.MaxInt64), pieces.Advance(generation, math.MaxInt64)))
		successor := newEngine(t, p, false)
		testkit.Check(t, successor.Restore(saved(pieces), false))
		pieces = successor
		if !slices.Equal(saved(pieces), saved(whole)) {
			t.Fatalf("they differ at generation %d", generation)
		}
	}
	if whole.restarts == 0 || whole.refined == nil {
		t.Error("no deme has restarted, or none has been refined")
	}
}

// The first release had only the run's own constants, and no views.
func TestASnapshotOfTheRunsOwnTerminalsIsWidened(t *testing.T) {
	t.Parallel()
	p := taskOf("squared", rowsOf["squared"])
	l, e := p.Discovery.Layout, newEngine(t, p, false)
	g := genome.Graph{Inputs: 3, Constants: []float64{1, 2, 3, 4}, Nodes: []genome.Node{{Function: genome.Add, A: 1, B: 6}, {Function: genome.Divide, A: 0, B: 7}}, Outputs: []int{8}}
	old := stored.Snapshot[stored.Graphs]{State: stored.Graphs{
		Bits: 64, Lives: []stored.GraphSearch{{Span: 2, Outputs: 1, Functions: maskOf(l.Functions), Patience: 400}},
		Standings: []stored.GraphScore{{Error: onHost(p, g), Nodes: 2}}, Parents: []stored.Graph{stored.Graph(shape{Layout: l}.parentOf(g, 2))},
	}}
	testkit.Check(t, e.Restore(testkit.Must(old.MarshalBinary()), false))
	e.scores, _ = e.device.evolve(0, 1, 1)
	if !agree(p, e.scores[0].Error, onHost(p, g)) || e.searches[0].constants != l.Constants {
		t.Errorf("%+v has the score %+v, not %v", e.graphOf(0), e.scores[0], onHost(p, g))
	}
}

func TestTheLongestDemesStartFirstOnAGPU(t *testing.T) {
	for lanes, want := range map[int][]uint32{1: {1, 2, 0}, 16: {0, 2, 1}} {
		d := device{shape: shape{Dialect: clgpu.Dialect{Lanes: lanes}, demes: 3}, work: []float64{10, 900, 40}}
		if got := d.startingOrder(); !slices.Equal(got, want) {
			t.Errorf("with %d lanes the order is %v", lanes, got)
		}
	}
}
