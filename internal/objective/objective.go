// Package objective turns each kind of objective into an Evaluator, which is
// all that an engine knows of it.
package objective

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/task"
)

// Evaluator is an objective that an engine fuses into its kernels, or has the host score.
type Evaluator struct {
	Host *Host // nil unless the host scores it

	// Source is OpenCL C that, after clgpu's prelude and definitions of GENES and CODED, defines
	//
	//	fitness objective(GENE_SPACE const vreal *genes, global const real *data, const subgroup *)
	//
	// or with several objectives, OBJECTIVES and the function objectives of several.cl.
	Source  string
	Preface string      // what must come before the prelude
	Data    [][]float64 // what data points to, in parts

	Objectives  int     // how many there are, or 0 for one
	Work        float64 // the cost of one evaluation, roughly, in additions
	Breadth     int     // the longest loop that a sub-group can share
	Coded       bool    // it needs the sub-group's room for values
	Constrained bool    // a finite violation can be other than 0

	function  string    // the name of the user's, in their OpenCL C
	paddings  []padding // in Data, round what the user's OpenCL C may read
	userTable []float64 // in Data: the number of rows, and where the columns start
}

var (
	//go:embed results.cl
	resultsSource string
	//go:embed single.cl
	singleSource string
	//go:embed several.cl
	severalSource string
	//go:embed coding.cl
	codingSource string
)

// For returns the evaluator of a problem that runs on the device, for reals of
// the given size in bits. The data whose length depends on the table come last, so that
// no offset in the source does.
func For(t *task.Task, bits int) Evaluator {
	program := t.Problem.OnDevice(bits)
	e := Evaluator{
		Objectives: t.Objectives, Work: t.Work, Breadth: program.Breadth(), Constrained: len(t.Run.SubjectTo) > 0,
		Coded: slices.ContainsFunc(t.Problem.Codings, func(c problem.Coding) bool { return !c.Plain() }),
	}
	signs, entry := signsAndEntry(t.Problem)
	e.Source = signs
	if e.Coded {
		e.addDecoder(t)
	}
	if t.UserCode {
		e.addUserCode(t, bits)
	}
	source, data := program.OpenCL("formula", bits)
	if t.Run.Simulates() {
		source = withOutputs(source, t.Bounds.Genes(), len(t.Problem.Outputs))
	}
	e.Source += fmt.Sprintf("#define FORMULA_DATA %d\n", e.addData(data...)) + source
	if t.UserCode {
		e.addUserTable(t)
		e.Source += userSource
	}
	e.Source += resultsSource + entry
	return e
}

// withOutputs has a formula read a private array, in which a simulator's outputs follow the values. Where a layout keeps its genes, there is no room for them.
func withOutputs(formula string, genes, outputs int) string {
	pushSpace, popSpace := overrideMacro("GENE_SPACE", "private")
	pushGenes, popGenes := overrideMacro("GENES", genes+outputs)
	return fmt.Sprintf("#define SIMULATED %d\n", outputs) + pushSpace + pushGenes + formula + popGenes + popSpace
}

// overrideMacro returns the lines that define a macro, and those that bring back any earlier definition.
func overrideMacro(name string, value any) (push, pop string) {
	return fmt.Sprintf("#pragma push_macro(%q)\n#undef %[1]s\n#define %[1]s %v\n", name, value), fmt.Sprintf("#undef %s\n#pragma pop_macro(%[1]q)\n", name)
}

// signsAndEntry returns the definitions that turn objectives into costs, and the function that an engine calls.
func signsAndEntry(p *problem.Problem) (signs, entry string) {
	if p.Objectives == nil {
		return fmt.Sprintf("#define SIGN (%v)\n", p.Sign), singleSource
	}
	signs = fmt.Sprintf("#define OBJECTIVES %d\n#define SIGNS", len(p.Objectives))
	for _, o := range p.Objectives {
		signs += fmt.Sprintf(" %v,", o.Sign)
	}
	return signs + "\n", severalSource
}

// addData returns where the numbers will start.
func (e *Evaluator) addData(numbers ...[]float64) (at int) {
	for _, part := range e.Data {
		at += len(part)
	}
	e.Data = append(e.Data, numbers...)
	return at
}

// addDecoder defines decode, which turns genes into values.
func (e *Evaluator) addDecoder(t *task.Task) {
	e.Source += codingSource + "INLINE void decode(GENE_SPACE const vreal *genes, global const real *data, GENE_SPACE vreal *values) {\n"
	first := 0
	for _, v := range t.Run.Variables {
		c := t.Problem.Codings[first]
		lower, upper := c.Box()
		at := e.addData(append([]float64{c.Min, c.Max, lower, upper, c.Levels, c.Base, c.Stride, c.Divisor}, c.Choices...))
		e.Source += fmt.Sprintf("  FOR_MY_SHARE(j, %d, 1, %d) values[j] = decode_%s(genes[j], data + %d);\n", first, v.Genes(), kindOf(c), at)
		first += v.Genes()
	}
	e.Source += "}\n"
	e.Work += float64(15 * first)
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
