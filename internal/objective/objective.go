// Package objective turns each kind of objective into an Evaluator, which is
// all that an engine knows of it.
package objective

import (
	_ "embed"
	"fmt"

	"github.com/skerry-ea/skerry/internal/problem"
)

// Evaluator is an objective that an engine fuses into its kernels.
type Evaluator struct {
	// Source is OpenCL C that, after clgpu's prelude and a definition of GENES, defines
	//
	//	fitness objective(const vreal *x, global const real *data)
	Source string

	Data []float64 // what data points to
	Work float64   // the cost of one evaluation, roughly, in additions
}

//go:embed formula.cl
var formulaSource string

// For returns the evaluator of a problem, for reals of the given size in bits.
func For(p *problem.Problem, bits int) Evaluator {
	return Evaluator{
		Source: fmt.Sprintf("#define SIGN (%v)\n", p.Sign) + p.Program.OpenCL("formula", bits) + formulaSource,
		Data:   p.Program.Data(),
		Work:   p.Program.Work(),
	}
}
