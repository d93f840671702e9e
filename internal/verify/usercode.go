package verify

import (
	_ "embed"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/spmd"
)

var (
	//go:embed usercode.cl
	userCodeSource string
	//go:embed vectorised.cl
	vectorisedSource string
)

func (kt kernelTester) userCode() error { return kt.compareVectorised(userCodeSource, 4) }

// compareVectorised runs each of the samples of a source on vectors and alone, at eighths from -4 to 4.
func (kt kernelTester) compareVectorised(source string, samples int) error {
	const n = 4096
	kt.Preface = "typedef float number;\n" + source
	if kt.Bits == 64 {
		kt.Preface = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\ntypedef double number;\n" + source
	}
	translation, err := spmd.Translate(kt.Preface, "sample", []spmd.Argument{{}, {Varying: true}, {Varying: true}, {Space: "global"}}, kt.Bits)
	if err != nil {
		return err
	}
	random, points := rand.New(rand.NewPCG(1, 2)), make([]float64, 2*n)
	for i := range points {
		points[i] = float64(random.IntN(65)-32) / 8
	}
	q := clgpu.Open(kt.device)
	defer q.Close()
	in, out := clgpu.RealsOf(q, kt.Dialect, points), clgpu.NewReals(q, kt.Dialect, 2*n)
	kernel := q.Build("vectorised", kt.Dialect, translation.Source+"#define ENTRY "+translation.Entry+"\n"+vectorisedSource).Kernel("run_both")
	tolerance := map[int]float64{32: 1e-6, 64: 1e-13}[kt.Bits]
	for which := range samples {
		kernel.Launch(n/kt.Lanes, 1, in, out, uint32(which), uint32(n))
		values := out.Read(0, 2*n)
		for i, want := range values[:n] {
			if got := values[n+i]; q.Err() == nil && got != want && !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
				return fmt.Errorf("at %v and %v, sample %d gives %v on vectors and %v alone", points[i], points[n+i], which, got, want)
			}
		}
	}
	return q.Err()
}
