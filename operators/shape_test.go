package operators

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestTheLayoutSuitsTheProblemAndTheDevice(t *testing.T) {
	for _, c := range []struct {
		gpu                  bool
		genes, size, breadth int
		work                 float64
		staged               bool
	}{
		{true, 32, 128, 32, 2e3, false}, {true, 500, 128, 500, 3e4, true}, {true, 3, 128, 1e5, 5e6, true}, {true, 32, 1 << 20, 32, 2e3, true},
		{false, 500, 128, 500, 3e4, false}, {false, 5000, 128, 5000, 3e5, true}, {false, 3, 128, 1e6, 5e7, true},
	} {
		config := Config{Device: clgpu.Device{GPU: c.gpu}, Bounds: core.Bounds{Lower: make([]float64, c.genes)}}
		config.Evaluator.Breadth, config.Evaluator.Work = c.breadth, c.work
		if isStaged(config, c.size) != c.staged {
			t.Errorf("%+v", c)
		}
	}
}

func TestTheShapeFillsAGPU(t *testing.T) {
	type want struct {
		items, demesPerUnit int
		inLocal             bool
	}
	for name, c := range map[string]struct {
		settings           []string
		groupSize, localKB int
		want
	}{
		"de":                 {[]string{"precision=float32"}, 1024, 48, want{128, 8, true}},
		"es has step sizes":  {[]string{"precision=float32", "algorithm=es"}, 1024, 48, want{128, 5, true}},
		"float64":            {nil, 1024, 48, want{128, 4, true}},
		"too many registers": {[]string{"algorithm=es"}, 1024, 200, want{128, 4, false}},
		"little memory":      {[]string{"precision=float32"}, 1024, 16, want{128, 8, false}},
		"small groups":       {[]string{"precision=float32"}, 64, 48, want{64, 16, false}},
		"auto":               {[]string{"algorithm=auto", "population.size=null"}, 1024, 48, want{128, 8, true}},
		"small demes":        {[]string{"precision=float32", "population.size=20"}, 1024, 48, want{32, 16, true}},
		"auto shares":        {[]string{"precision=float32", "algorithm=auto"}, 1024, 48, want{128, 4, true}},
	} {
		config, _ := configOf(append([]string{"variables.x.count=32", "population={size: 128}", algorithm("name: de, f: 0.5, cr: 0.1")}, c.settings...)...)
		config.Device = clgpu.Device{GPU: true, ComputeUnits: 100, Memory: 1 << 34, MaxGroupSize: c.groupSize, LocalMemory: c.localKB << 10}
		s := shapeFor(config, newMethod(config))
		if got := (want{s.items, s.demes / 100, s.inLocal()}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestOnlyAGPUReviewsItsDemesLessOften(t *testing.T) {
	gpu := clgpu.Device{GPU: true, ComputeUnits: 100, Memory: 1 << 34, MaxGroupSize: 1024, LocalMemory: 48 << 10}
	for name, c := range map[string]struct {
		device clgpu.Device
		genes  int
		work   float64
		review int64
	}{
		"cheap": {gpu, 32, 1e3, 128}, "few genes": {gpu, 4, 1e2, 32}, "dear": {gpu, 32, 1e5, 32}, "a CPU": {clgpu.Device{ComputeUnits: 2, Memory: 1 << 34}, 32, 1e3, 32},
	} {
		config, _ := configOf("algorithm=auto", "population=null", "precision=float32", fmt.Sprint("variables.x.count=", c.genes))
		config.Device, config.Evaluator.Work = c.device, c.work
		if got := shapeFor(config, newMethod(config)).review; got != c.review {
			t.Errorf("%s: every %d generations", name, got)
		}
	}
}

// docs/kernels.md lists these thresholds.
func TestOnlyAFewThresholdsOfRowsChangeTheSource(t *testing.T) {
	config, _ := configOf("algorithm=auto", "population=null")
	for _, c := range []struct {
		device clgpu.Device
		most   int
	}{
		{clgpu.Device{ComputeUnits: 2, Memory: 1 << 34}, 2},
		{clgpu.Device{GPU: true, ComputeUnits: 100, Memory: 1 << 34, MaxGroupSize: 1024, LocalMemory: 48 << 10}, 4},
	} {
		config.Device = c.device
		var sources []string
		for rows := 10; rows < 1e7; rows += rows / 10 {
			config.Evaluator.Work, config.Evaluator.Breadth = float64(60*rows), rows
			m := newMethod(config)
			sources = append(sources, m.source(shapeFor(config, m), config.Evaluator))
		}
		if changes := len(slices.Compact(sources)) - 1; changes > c.most {
			t.Errorf("on %+v the source changes %d times", c.device, changes)
		}
	}
}

func TestGroupsShrinkToWhatTheKernelsAllow(t *testing.T) {
	t.Parallel()
	config, _ := configOf("algorithm=de", "population.demes=1")
	config.Device.GPU, config.Device.MaxGroupSize = true, 8
	var tried []int
	e := testkit.Must(newInShape(config, func(c Config, m *method) shape {
		if len(tried) == 0 {
			c.Device.MaxGroupSize = 64
		}
		s := shapeFor(c, m)
		tried = append(tried, s.items)
		return s
	}))
	defer e.Close()
	if !slices.Equal(tried, []int{32, 8}) || e.device.items != 8 {
		t.Errorf("it tried %v, and has groups of %d", tried, e.device.items)
	}
}

// BenchmarkShapes sets the shape that the device gets beside its neighbours, on
// the work of "island bench": go test ./operators -run none -bench Shapes
func BenchmarkShapes(b *testing.B) {
	forms := map[string]form{"default": native}
	for _, quarters := range []int{1, 2, 3, 6, 8, 16} {
		forms[fmt.Sprintf("demes×%v", float64(quarters)/4)] = func(s *shape) { s.demes = max(1, s.demes*quarters/4) }
	}
	precision := "precision=float64"
	if testkit.Must(clgpu.Fastest(testkit.Device())).GPU {
		precision = "precision=float32"
		forms["global memory"] = func(s *shape) { s.localMemory = 0 }
		forms["half the items"] = func(s *shape) { s.items /= 2 }
		forms["no head start"] = func(s *shape) { s.overlaps = false }
	} else {
		forms["1 lane"], forms["8 lanes"], forms["16 lanes"] = func(s *shape) { s.Lanes = 1 }, func(s *shape) { s.Lanes = 8 }, func(s *shape) { s.Lanes = 16 }
		forms["a head start"] = func(s *shape) { s.overlaps = true }
	}
	for _, method := range []string{"de, strategy: rand/1/bin, f: 0.5, cr: 0.1, bounds: clip", "ga", "es"} {
		for _, name := range slices.Sorted(maps.Keys(forms)) {
			b.Run(method[:2]+"/"+name, func(b *testing.B) {
				r := newRig(b, forms[name], precision, algorithm("name: %s", method), "population={size: 128}", "migration=null", "let=null",
					"variables.x={min: -5.12, max: 5.12, count: 32}", "minimize=sum(c^2 - 10*cos(2*pi*c) + 10 for c in x)")
				for b.Loop() {
					testkit.Must(r.advance(r.Round()).TakeCandidates(4))
				}
				b.ReportMetric(float64(r.evaluations)/b.Elapsed().Seconds()/1e6, "M/s")
			})
		}
	}
}
