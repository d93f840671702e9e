// Package problem makes a run file ready: its formulas parsed, its data read,
// and a way to score a point in float64. It needs no device.
package problem

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/spec"
)

// Problem is a resolved run bound to its data. It does not change.
type Problem struct {
	Run     *spec.Run
	Data    Data
	Bounds  core.Bounds
	Program *formula.Program // the objective, with the user's sign
	Sign    float64          // turns an objective into a cost, and back

	// Digest identifies what is being solved, whatever the search: two runs with
	// one digest can share individuals.
	Digest string
}

// New resolves a run and reads its data file. An error is a *spec.Error.
func New(run *spec.Run) (*Problem, error) { return build(run, readData) }

// WithData is New for data that was read elsewhere.
func WithData(run *spec.Run, data Data) (*Problem, error) {
	return build(run, func(*spec.Run, []formula.Use) (Data, error) { return data, data.check() })
}

func build(run *spec.Run, read func(run *spec.Run, wanted []formula.Use) (Data, error)) (*Problem, error) {
	run, err := run.Resolve()
	if err != nil {
		return nil, err
	}
	formulas, err := parseFormulas(run)
	if err != nil {
		return nil, locate(run, err)
	}
	p := &Problem{Run: run, Sign: 1}
	if run.Maximize.Formula != "" {
		p.Sign = -1
	}
	for _, v := range run.Variables {
		p.Bounds.Lower = append(p.Bounds.Lower, slices.Repeat([]float64{v.Min}, v.Genes())...)
		p.Bounds.Upper = append(p.Bounds.Upper, slices.Repeat([]float64{v.Max}, v.Genes())...)
	}
	if p.Data, err = read(run, formulas.freeNames(run)); err != nil {
		return nil, err
	}
	if p.Program, err = formulas.compile(run, p.Data); err != nil {
		return nil, locate(run, err)
	}
	p.Digest = digest(run, p.Data)
	return p, nil
}

// Score evaluates a point on the host.
func (p *Problem) Score(genes []float64) core.Individual {
	return core.Individual{Genes: genes, Fitness: core.Fitness{Cost: p.Sign * p.Program.Evaluate(genes)}}
}

// Objective is a fitness as the user sees it.
func (p *Problem) Objective(f core.Fitness) float64 { return p.Sign * f.Cost }

// Values gives genes their names.
func (p *Problem) Values(genes []float64) (values spec.Values) {
	for _, v := range p.Run.Variables {
		values = append(values, spec.Value{Name: v.Name, Numbers: slices.Clone(genes[:v.Genes()]), IsArray: v.Count > 0})
		genes = genes[v.Genes():]
	}
	return values
}

// Notes is what a reader of any answer should know about the problem.
func (p *Problem) Notes() []string {
	if p.Data.Dropped == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%d row(s) of the data have a missing value and were left out; %d were used", p.Data.Dropped, p.Data.Rows())}
}

// digest must never change for a problem that a release could express: stored
// runs are known by it.
func digest(r *spec.Run, data Data) string {
	hash := sha256.New()
	for _, v := range r.Variables {
		fmt.Fprintf(hash, "variable %q %x %x %d\n", v.Name, v.Min, v.Max, v.Count)
	}
	for _, d := range r.Let {
		fmt.Fprintf(hash, "let %q %q\n", unspaced(d.Name), unspaced(d.Formula))
	}
	fmt.Fprintf(hash, "objective %q %q %q\n", unspaced(r.Minimize.Formula), unspaced(r.Maximize.Formula), unspaced(r.Fit))
	for _, column := range data.Columns {
		fmt.Fprintf(hash, "column %q %d\n", column.Name, len(column.Numbers))
		_ = binary.Write(hash, binary.LittleEndian, column.Numbers) // A hash takes anything.
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// unspaced lets a formula be laid out anew and stay the same problem.
func unspaced(formula string) string { return strings.Join(strings.Fields(formula), "") }
