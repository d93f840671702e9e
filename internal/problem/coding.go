package problem

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/spec"
)

// Coding is how a gene, which is any real number in a box, stands for a value
// of a variable. Its twin on the device is in objective/coding.cl.
//
// A real value is its gene, or under Log, e to that power. Each of a discrete
// variable's Levels has one unit of the gene, so all are as likely; under Log
// they share the decades instead.
type Coding struct {
	Min, Max float64
	Log      bool
	Levels   float64 // 0 for a real variable
	Choices  []float64

	// Without choices, level k is (Base + k*Stride) / Divisor. Those are whole
	// numbers where they can be, so that three steps of 0.1 are 0.3.
	Base, Stride, Divisor float64
}

func codingOf(v spec.Variable) Coding {
	c := Coding{Min: v.Min, Max: v.Max, Log: v.Scale == "log", Choices: v.Choices, Levels: float64(len(v.Choices))}
	step := v.Step
	if v.Type == "integer" || v.Type == "binary" {
		step = cmp.Or(step, 1)
	}
	if step == 0 || v.Choices != nil {
		return c
	}
	c.Base, c.Stride, c.Divisor = v.Min, step, 1
	for divisor := 1.0; divisor <= 1e22 && max(-v.Min, v.Max, step)*divisor < 1<<53; divisor *= 10 {
		if base, stride := math.Round(v.Min*divisor), math.Round(step*divisor); base/divisor == v.Min && stride/divisor == step {
			c.Base, c.Stride, c.Divisor = base, stride, divisor
			break
		}
	}
	steps := math.Round((v.Max - v.Min) / step)
	if (c.Base+steps*c.Stride)/c.Divisor > v.Max+1e-9*step {
		steps--
	}
	c.Levels = steps + 1
	return c
}

// Plain reports whether a gene is its value.
func (c Coding) Plain() bool { return !c.Log && c.Levels == 0 }

// Continuous reports whether the value can move by a little.
func (c Coding) Continuous() bool { return c.Levels == 0 && c.Min < c.Max }

// Box returns the bounds of the gene.
func (c Coding) Box() (lower, upper float64) {
	switch {
	case c.Log && c.Levels > 0:
		return math.Log(c.Min), math.Log(c.level(c.Levels-1) + c.Stride/c.Divisor)
	case c.Log:
		return math.Log(c.Min), math.Log(c.Max)
	case c.Levels > 0:
		return 0, c.Levels
	default:
		return c.Min, c.Max
	}
}

func (c Coding) level(k float64) float64 {
	k = min(max(k, 0), c.Levels-1)
	if c.Choices != nil {
		return c.Choices[int(k)]
	}
	return min((c.Base+k*c.Stride)/c.Divisor, c.Max)
}

func (c Coding) decode(gene float64) float64 {
	lower, upper := c.Box()
	switch {
	case c.Plain():
		return gene
	case !c.Log:
		return c.level(math.Floor(gene))
	case c.Levels > 0:
		return c.level(math.Floor((math.Exp(gene)*c.Divisor - c.Base) / c.Stride))
	case gene <= lower:
		return c.Min
	case gene >= upper:
		return c.Max
	default:
		return min(max(math.Exp(gene), c.Min), c.Max)
	}
}

// encode returns a gene for a value, or an error if the variable cannot have it.
func (c Coding) encode(x float64) (float64, error) {
	k := float64(slices.Index(c.Choices, x))
	if c.Choices == nil {
		k = math.Round((x*c.Divisor - c.Base) / c.Stride)
	}
	switch inside := c.Min <= x && x <= c.Max; {
	case c.Choices != nil && k < 0:
		return 0, fmt.Errorf("%v is not among the choices", x)
	case !inside:
		return 0, fmt.Errorf("%v is outside the bounds [%v, %v]", x, c.Min, c.Max)
	case c.Levels > 0 && c.Choices == nil && math.Abs(c.level(k)-x) > 1e-9*c.Stride/c.Divisor:
		return 0, fmt.Errorf("%v is not allowed; the nearest value that is, is %v", x, c.level(k))
	case c.Levels > 0 && c.Log:
		return math.Log(c.level(k) + c.Stride/c.Divisor/2), nil
	case c.Levels > 0:
		return k + 0.5, nil
	case c.Log:
		return math.Log(x), nil
	default:
		return x, nil
	}
}

// Decode returns the values that genes stand for.
func (p *Problem) Decode(genes []float64) []float64 {
	values := make([]float64, len(genes))
	for j, gene := range genes {
		values[j] = p.Codings[j].decode(gene)
	}
	return values
}

// Encode returns genes for values, or says which of them is not allowed.
func (p *Problem) Encode(values []float64) (genes []float64, err error) {
	if len(values) != len(p.Codings) {
		return nil, fmt.Errorf("%d numbers, where the variables have %d", len(values), len(p.Codings))
	}
	genes = make([]float64, len(values))
	for j, x := range values {
		if genes[j], err = p.Codings[j].encode(x); err != nil {
			return nil, fmt.Errorf("%s: %w", p.nameOf(j), err)
		}
	}
	return genes, nil
}

// code gives each gene its coding and bounds, and finds the start if there is
// one. A variable that names none starts in the middle.
func (p *Problem) code() error {
	var start []float64
	for _, v := range p.Run.Variables {
		c := codingOf(v)
		lower, upper := c.Box()
		for i := range v.Genes() {
			p.Codings, start = append(p.Codings, c), append(start, lower/2+upper/2)
			p.Bounds.Lower, p.Bounds.Upper = append(p.Bounds.Lower, lower), append(p.Bounds.Upper, upper)
			if len(v.Start) > 0 {
				var err error
				if start[len(start)-1], err = c.encode(v.Start[i%len(v.Start)]); err != nil {
					return p.Run.ErrorAt("variables."+v.Name+".start", 0, fmt.Sprintf("the start of %s: %v", v.Name, err))
				}
			}
		}
	}
	if slices.ContainsFunc(p.Run.Variables, func(v spec.Variable) bool { return len(v.Start) > 0 }) {
		p.Start = start
	}
	return nil
}

// startValues are the values of Start, exactly as they were given.
func (p *Problem) startValues() []float64 {
	values, first := p.Decode(p.Start), 0
	for _, v := range p.Run.Variables {
		for i := 0; i < v.Genes() && len(v.Start) > 0 && p.Codings[first].Continuous(); i++ {
			values[first+i] = v.Start[i%len(v.Start)]
		}
		first += v.Genes()
	}
	return values
}

// Levels gives, for each gene, the number of values that it counts through in
// steps of 1, or 0.
func (p *Problem) Levels() []float64 {
	levels := make([]float64, len(p.Codings))
	for j, c := range p.Codings {
		if !c.Log {
			levels[j] = c.Levels
		}
	}
	return levels
}

// continuous lists the genes whose values can move by a little.
func (p *Problem) continuous() (genes []int) {
	for j, c := range p.Codings {
		if c.Continuous() {
			genes = append(genes, j)
		}
	}
	return genes
}
