// Package objective turns each kind of objective into an Evaluator, which is
// all that an engine knows of it.
package objective

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/skerry-ea/skerry/internal/problem"
)

// Evaluator is an objective that an engine fuses into its kernels.
type Evaluator struct {
	// Source is OpenCL C that, after clgpu's prelude and a definition of GENES, defines
	//
	//	fitness objective(const vreal *genes, global const real *data)
	Source string

	Data []float64 // what data points to
	Work float64   // the cost of one evaluation, roughly, in additions

	Constrained bool // a finite violation can be other than 0
}

var (
	//go:embed formula.cl
	formulaSource string
	//go:embed coding.cl
	codingSource string
)

// For returns the evaluator of a problem, for reals of the given size in bits.
func For(p *problem.Problem, bits int) Evaluator {
	program := p.OnDevice(bits)
	e := Evaluator{Source: fmt.Sprintf("#define SIGN (%v)\n", p.Sign), Data: program.Data(), Work: program.Work(), Constrained: len(p.Run.SubjectTo) > 0}
	if slices.ContainsFunc(p.Codings, func(c problem.Coding) bool { return !c.Plain() }) {
		e.addDecoder(p)
	}
	e.Source += program.OpenCL("formula", bits) + formulaSource
	return e
}

// addDecoder defines decode, which turns genes into values.
func (e *Evaluator) addDecoder(p *problem.Problem) {
	e.Source += "#define CODED\n" + codingSource + "INLINE void decode(const vreal *genes, global const real *data, vreal *values) {\n"
	e.Data = slices.Clip(e.Data)
	first := 0
	for _, v := range p.Run.Variables {
		c := p.Codings[first]
		e.Source += fmt.Sprintf("  for (int j = %d; j < %d; j++) values[j] = decode_%s(genes[j], data + %d);\n", first, first+v.Genes(), kindOf(c), len(e.Data))
		lower, upper := c.Box()
		e.Data = append(append(e.Data, c.Min, c.Max, lower, upper, c.Levels, c.Base, c.Stride, c.Divisor), c.Choices...)
		e.Work += float64(15 * v.Genes())
		first += v.Genes()
	}
	e.Source += "}\n"
}

func kindOf(c problem.Coding) string {
	switch {
	case c.Plain():
		return "plain"
	case c.Choices != nil:
		return "choices"
	case !c.Log:
		return "steps"
	case c.Levels > 0:
		return "log_steps"
	default:
		return "log"
	}
}
