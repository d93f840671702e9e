package pareto

import (
	"embed"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/engine"
	"github.com/skerry-ea/skerry/spec"
)

//go:embed kernels
var kernels embed.FS

// method is a way to breed and to survive, as kernels/evolve.cl asks for them.
type method struct {
	files    []string
	defines  func(shape) string
	rates    func(spec.Algorithm) []float64
	notebook func(shape) (reals, words int) // the size of its struct of that name

	pairWork float64 // of comparing two individuals in one objective, in additions

	// explores says that every second deme starts afresh now and then, and that an open deme is visited by all of another's members.
	explores bool
}

var methods = map[string]method{
	"auto": {
		files: []string{"notebook", "vary", "aims"}, defines: aimDefines, pairWork: 0.25, explores: true,
		rates:    func(spec.Algorithm) []float64 { return nil },
		notebook: func(s shape) (int, int) { return 3*s.objectives + 1, (4*s.objectives + 9) * s.capacity() },
	},
	"nsga2": {
		files: []string{"nsga2"}, pairWork: 4,
		defines:  func(shape) string { return "" },
		rates:    func(a spec.Algorithm) []float64 { return []float64{*a.CrossoverRate, *a.Eta, *a.MutationRate} },
		notebook: func(s shape) (int, int) { return s.rows() * s.capacity(), (8*s.objectives + 7) * s.capacity() },
	},
}

// noteWords is the room for a deme's notebook, in 32-bit words.
func (m method) noteWords(s shape) int {
	reals, words := m.notebook(s)
	return core.RoundUp(reals*s.Bits/32+words, 16)
}

func (m method) source(c Config, s shape) string {
	text := fmt.Sprintf("#define GENES %d\n#define SIZE %d\n#define CAPACITY %d\n#define ITEMS %d\n#define NOTES %d\n#define CONSTRAINED %d\n#define CODED %d\n%s%s",
		s.genes, s.size, s.capacity(), s.items, m.noteWords(s), core.Bit(c.Evaluator.Constrained), core.Bit(c.Evaluator.Coded), m.defines(s), c.Evaluator.Source)
	return text + engine.Kernels(kernels, slices.Concat([]string{"deme"}, m.files, []string{"evolve"})...)
}

// aimDefines gives kernels/aims.cl its constants. Most follow from the distance between a hundred points that cover a front.
// The sharpness is in powers of two, and limited so that keys stay within float32.
func aimDefines(s shape) string {
	spacing := math.Pow(100, -1/float64(s.objectives-1))
	leastRange := 1e-30
	if s.Bits == 64 {
		leastRange = 1e-290
	}
	return fmt.Sprintf("#define SHARPNESS %ef\n#define MARGIN %ef\n#define JITTER %ef\n#define STRIDES %s\n#define EXTREMES %d\n#define LONGEST_EPOCH %d\n#define LEAST_RANGE %v\n",
		min(56, 8/spacing), spacing/2, spacing/2, strides(s.objectives-1), s.extremes(), s.longestEpoch(), leastRange)
}

// strides lists the steps of Roberts's sequence in so many dimensions, in 2^32 parts: the powers of 1/φ, where φ^(d+1) = φ + 1.
func strides(dimensions int) string {
	phi := 2.0
	for range 64 {
		phi = math.Pow(1+phi, 1/float64(dimensions+1))
	}
	var steps []string
	for k := range dimensions {
		steps = append(steps, fmt.Sprintf("%du", uint32(math.Pow(phi, -float64(k+1))*(1<<32))))
	}
	return strings.Join(steps, ", ")
}
