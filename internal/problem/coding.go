package problem

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/suggest"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// Coding is how a gene, which is any real number in a box, stands for a value
// of a variable. The device does the same in objective/coding.cl.
//
// A real value is its gene, or under Log, e to that power. Each of a discrete
// variable's Levels has one unit of the gene, so all are as likely; under Log
// they share the decades instead.
type Coding struct {
	Min, Max float64
	Log      bool
	Levels   float64 // 0 for a real variable
	Choices  []float64
	IsItem   bool // the gene is an item of a permutation, and its own value

	// Unordered choices are 0, 1, 2 and so on, and stand for texts. No two are nearer than any others.
	Unordered bool

	// Without choices, level k is (Base + k*Stride) / Divisor. Those are whole
	// numbers where they can be, so that three steps of 0.1 are 0.3.
	Base, Stride, Divisor float64
}

// CodingOf returns the coding of each of a variable's genes.
func CodingOf(v spec.Variable) Coding {
	c := Coding{Min: v.Min, Max: v.Max, Log: v.Scale == "log", Choices: v.Choices, Levels: float64(len(v.Choices)), IsItem: v.IsPermutation()}
	if v.IsText() {
		c.Unordered, c.Levels, c.Choices = true, float64(len(v.Texts)), make([]float64, len(v.Texts))
		for k := range c.Choices {
			c.Choices[k] = float64(k)
		}
	}
	step := v.Step
	if v.Type == "integer" || v.Type == "binary" {
		step = cmp.Or(step, 1)
	}
	if step == 0 || c.Choices != nil {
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
func (c Coding) Continuous() bool { return c.Levels == 0 && !c.IsItem && c.Min < c.Max }

// Box returns the bounds of the gene.
func (c Coding) Box() (lower, upper float64) {
	switch {
	case c.Log && c.Levels > 0:
		return math.Log(c.Min), math.Log(c.Level(c.Levels-1) + c.Stride/c.Divisor)
	case c.Log:
		return math.Log(c.Min), math.Log(c.Max)
	case c.Levels > 0:
		return 0, c.Levels
	default:
		return c.Min, c.Max
	}
}

// Level is the kth value of a discrete variable.
func (c Coding) Level(k float64) float64 {
	k = min(max(k, 0), c.Levels-1)
	if c.Choices != nil {
		return c.Choices[int(k)]
	}
	return min((c.Base+k*c.Stride)/c.Divisor, c.Max)
}

// Decode returns the value that a gene stands for.
func (c Coding) Decode(gene float64) float64 {
	lower, upper := c.Box()
	switch {
	case c.Plain():
		return gene
	case !c.Log:
		return c.Level(math.Floor(gene))
	case c.Levels > 0:
		return c.Level(math.Floor((math.Exp(gene)*c.Divisor - c.Base) / c.Stride))
	case gene <= lower:
		return c.Min
	case gene >= upper:
		return c.Max
	default:
		return min(max(math.Exp(gene), c.Min), c.Max)
	}
}

// Encode returns a gene for a value, or an error if the variable cannot have it.
func (c Coding) Encode(x float64) (float64, error) {
	k := float64(slices.Index(c.Choices, x))
	if c.Choices == nil {
		k = math.Round((x*c.Divisor - c.Base) / c.Stride)
	}
	switch inside := c.Min <= x && x <= c.Max; {
	case c.Choices != nil && k < 0:
		return 0, fmt.Errorf("%v is not among the choices", x)
	case !inside:
		return 0, fmt.Errorf("%v is outside the bounds [%v, %v]", x, c.Min, c.Max)
	case c.Levels > 0 && c.Choices == nil && math.Abs(c.Level(k)-x) > 1e-9*c.Stride/c.Divisor:
		return 0, fmt.Errorf("%v is not allowed; the nearest value that is, is %v", x, c.Level(k))
	case c.Levels > 0 && c.Log:
		return math.Log(c.Level(k) + c.Stride/c.Divisor/2), nil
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
		values[j] = p.Codings[j].Decode(gene)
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
		if genes[j], err = p.Codings[j].Encode(x); err != nil {
			return nil, fmt.Errorf("%s: %w", p.NameOf(j), err)
		}
	}
	return genes, p.checkPermutations(genes)
}

func (p *Problem) checkPermutations(values []float64) error {
	first := 0
	for _, v := range p.Variables {
		if v.IsPermutation() {
			if fault := core.PermutationFault(values[first:][:v.Count]); fault != "" {
				return fmt.Errorf("%s %s", v.Name, fault)
			}
		}
		first += v.Genes()
	}
	return nil
}

// initCodings gives each gene its coding and bounds, and finds the start if there is
// one. A variable that names none starts in the middle, or if it is a permutation, in order.
func (p *Problem) initCodings() error {
	var start []float64
	for _, v := range p.Variables {
		if err := checkStartLabels(v); err != nil {
			return err
		}
		c := CodingOf(v)
		lower, upper := c.Box()
		if c.IsItem {
			p.Bounds.Permutations = append(p.Bounds.Permutations, core.Permutation{First: len(p.Codings), Count: v.Count})
		}
		for i := range v.Genes() {
			p.Codings, start = append(p.Codings, c), append(start, lower/2+upper/2)
			if c.IsItem {
				start[len(start)-1] = float64(i)
			}
			p.Bounds.Lower, p.Bounds.Upper = append(p.Bounds.Lower, lower), append(p.Bounds.Upper, upper)
			if value, given := v.StartOf(i); given {
				gene, err := c.Encode(value)
				if err != nil {
					return symbols.Errorf("variables."+v.Name+".start", "the start of %s: %v", v.Name, err)
				}
				start[len(start)-1] = gene
			}
		}
	}
	if slices.ContainsFunc(p.Variables, func(v spec.Variable) bool { return len(v.Start)+len(v.StartPer) > 0 }) {
		p.Start = start
	}
	return nil
}

func checkStartLabels(v spec.Variable) error {
	unknown := maps.Clone(v.StartPer)
	for _, label := range v.Labels {
		delete(unknown, label)
	}
	if len(unknown) == 0 {
		return nil
	}
	label := slices.Min(slices.Collect(maps.Keys(unknown)))
	return symbols.Errorf("variables."+v.Name+".start."+label, "no row that is used has the label %q in the column %q%s", label, v.Per, suggest.HintOrFew(label, v.Labels))
}

// StartValues are the values of Start, exactly as they were given.
func (p *Problem) StartValues() []float64 {
	values, first := p.Decode(p.Start), 0
	for _, v := range p.Variables {
		for i := range v.Genes() {
			if value, given := v.StartOf(i); given && p.Codings[first].Continuous() {
				values[first+i] = value
			}
		}
		first += v.Genes()
	}
	return values
}

// Continuous lists the genes whose values can move by a little.
func (p *Problem) Continuous() (genes []int) {
	for j, c := range p.Codings {
		if c.Continuous() {
			genes = append(genes, j)
		}
	}
	return genes
}

// Reach is how far a value would move if its gene crossed the box at the rate that it has at x.
func (c Coding) Reach(x float64) float64 {
	if c.Log {
		return x * (math.Log(c.Max) - math.Log(c.Min))
	}
	return c.Max - c.Min
}

// Ends are the bounds, and zero if it lies between them.
func (c Coding) Ends() []float64 {
	if c.Min < 0 && 0 < c.Max {
		return []float64{0, c.Min, c.Max}
	}
	return []float64{c.Min, c.Max}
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

// Points counts those that the variables allow. With a real one it is infinite.
func (p *Problem) Points() float64 {
	points := 1.0
	for _, c := range p.Codings {
		if c.Continuous() {
			return math.Inf(1)
		} else if !c.IsItem {
			points *= max(1, c.Levels)
		}
	}
	for _, permutation := range p.Bounds.Permutations {
		points *= math.Round(math.Gamma(float64(permutation.Count + 1)))
	}
	return points
}
