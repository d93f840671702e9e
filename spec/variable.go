package spec

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/formula"
)

// Variable is a number or a text to be found, or an array of them.
type Variable struct {
	Name string

	// A binary variable, a permutation, or one with choices, needs no bounds.
	Min float64 `yaml:"min,bound"`
	Max float64 `yaml:"max,bound"`

	Count   int       `yaml:"count"` // 0 for a single number
	Type    string    `yaml:"type" among:"real integer binary permutation text"`
	Scale   string    `yaml:"scale" among:"linear log"`
	Step    float64   `yaml:"step"` // the values are Min, Min + Step and so on
	Choices []float64 `yaml:"choices"`
	Start   []float64 `yaml:"start"` // one number, or one for each element

	// Texts are choices that are text, in no order; a run file has them under choices. Wherever a
	// number stands for the variable, as in Start, it is an index among these.
	Texts []string

	// Per names a column of the data. The variable then has a value, or with Count an array, for each label there.
	Per string `yaml:"per"`

	// StartPer takes the place of Start, to give each label its own.
	StartPer map[string][]float64 `yaml:"start,mapping"`

	// Labels are those of Per. Resolve takes them from the run's Data.Labels.
	Labels []string
}

// Genes is the number of numbers that the variable stands for.
func (v Variable) Genes() int { return max(1, v.Count) * max(1, len(v.Labels)) }

// ElementName names one of those numbers, as in rate, x[3], V[treated] or x[treated][3].
func (v Variable) ElementName(i int) string {
	name, each := v.Name, max(1, v.Count)
	if v.Labels != nil {
		name += "[" + v.Labels[i/each] + "]"
	}
	if v.Count > 0 {
		name += "[" + strconv.Itoa(i%each) + "]"
	}
	return name
}

// Value gives the variable's name and shape to its numbers.
func (v *Variable) Value(numbers []float64) Value {
	return Value{Name: v.Name, Numbers: numbers, IsArray: v.Count > 0, names: newNames(v.Labels, v.Texts)}
}

// NumbersIn returns the variable's numbers in a point, which may have been read from JSON.
func (v Variable) NumbersIn(point Values) ([]float64, error) {
	value := point.named(v.Name)
	if len(value.Numbers) != v.Genes() || !slices.Equal(value.Labels(), v.Labels) || value.IsText() != v.IsText() {
		return nil, fmt.Errorf("no value for %s", v.Name)
	}
	numbers := slices.Clone(value.Numbers)
	for i, text := range value.Texts() {
		index, err := v.IndexOf(text)
		if err != nil {
			return nil, fmt.Errorf("no value for %s: %w", v.Name, err)
		}
		numbers[i] = index
	}
	return numbers, nil
}

// StartOf is the start of one of those numbers, if it has one.
func (v Variable) StartOf(i int) (start float64, given bool) {
	starts := v.Start
	if v.StartPer != nil {
		starts = v.StartPer[v.Labels[i/max(1, v.Count)]]
	}
	if len(starts) == 0 {
		return 0, false
	}
	return starts[i%len(starts)], true
}

// awaitsLabels reports whether the number of the variable's values is unknown until the data are read.
func (v Variable) awaitsLabels() bool { return v.Per != "" && v.Labels == nil }

func (v Variable) needsBounds() bool {
	return v.Type != "binary" && !v.IsPermutation() && !v.IsText() && v.Choices == nil
}

// maxLevels keeps every value of a stepped variable apart in float64.
const maxLevels = 1e15

func (c *checker) variables(run *Run) (genes int) {
	c.require(len(run.Variables) > 0, "", `the run needs variables, such as "variables: {x: [0, 1]}"`)
	run.Variables = slices.Clone(run.Variables)
	seen := map[string]bool{}
	for i := range run.Variables {
		v := &run.Variables[i]
		key := "variables." + v.Name
		c.require(formula.IsName(v.Name), key, "is no name that a formula can use: letters, digits and _, but not and, or, not, if, else, for, in")
		c.require(!seen[v.Name], key, "is declared twice")
		c.words(reflect.ValueOf(*v), key)
		c.count(key+".count", max(1, v.Count), 1, maxGenes)
		c.per(v, key, run)
		if v.IsText() {
			c.texts(v, key)
		}
		if v.IsPermutation() {
			c.permutation(v, key)
		}
		if !v.needsBounds() {
			c.listed(v, key)
		}
		c.bounds(v, key, run.Precision)
		c.start(v, key+".start")
		seen[v.Name] = true
		genes += v.Genes()
	}
	c.require(genes <= maxGenes, "variables", "hold %d numbers; the limit is %d", genes, maxGenes)
	c.require(genes <= maxPrivateGenes || !run.HasPermutations(), "variables", "hold %d numbers; with a permutation the limit is %d", genes, maxPrivateGenes)
	return genes
}

// per gives a variable the labels of its column, as far as they are known.
func (c *checker) per(v *Variable, key string, run *Run) {
	v.Labels = nil
	if v.Per == "" {
		return
	}
	c.require(run.Data.IsSet(), key+".per", `needs a table with the column %q, such as "data: table.csv"`, v.Per)
	c.require(run.Simulator().OpenCL == "", key+".per", "has no meaning for OpenCL C, which sees no text; give the variable a count, and the table a column of indices")
	if labels := run.Data.Labels[v.Per]; len(labels) > 0 {
		v.Labels = labels
	}
	c.require(v.Genes() <= maxGenes, key+".per", "has %d different labels, and all variables together may hold %d numbers", len(v.Labels), maxGenes)
}

func (c *checker) start(v *Variable, key string) {
	each := max(1, v.Count)
	c.require(v.StartPer == nil || v.Per != "", key, "takes a value for each label only beside per")
	c.require(v.StartPer == nil || v.Start == nil, key, "takes Start or StartPer, not both")
	c.require(len(v.Start) <= 1 || v.Count > 0 || v.Per == "", key, `takes one number, or one for each label as in "{treated: 200, untreated: 160}"`)
	c.require(len(v.Start) <= 1 || len(v.Start) == each, key, "has %d numbers, and needs 1 or %d", len(v.Start), each)
	for label, start := range v.StartPer {
		c.require(len(start) == 1 || len(start) == each, key+"."+label, "has %d numbers, and needs 1 or %d", len(start), each)
	}
}

// listed gives bounds to a variable whose values are listed, are 0 and 1, or are the items of a permutation.
func (c *checker) listed(v *Variable, key string) {
	lo, hi, kind := 0.0, 1.0, "type: "+v.Type
	if v.IsPermutation() {
		hi = float64(max(0, v.Count-1))
	}
	if v.IsText() {
		hi, kind = float64(max(0, len(v.Texts)-1)), "choices"
	}
	if v.Choices != nil {
		c.require(v.Type != "binary" && !v.IsPermutation(), key+".choices", "cannot stand beside %s", kind)
		c.require(len(v.Choices) > 0, key+".choices", "needs at least one number or text")
		c.require(v.Type != "integer" || !slices.ContainsFunc(v.Choices, isFraction), key+".choices", "must be whole numbers under type: integer")
		v.Choices = slices.Compact(slices.Sorted(slices.Values(v.Choices)))
		if len(v.Choices) > 0 {
			lo, hi, kind = v.Choices[0], v.Choices[len(v.Choices)-1], "choices"
		}
	}
	c.require(v.Min == lo || v.Min == 0 && !c.run.gives(key+".min"), key+".min", "cannot stand beside %s", kind)
	c.require(v.Max == hi || v.Max == 0 && !c.run.gives(key+".max"), key+".max", "cannot stand beside %s", kind)
	c.require(v.Step == 0, key+".step", "cannot stand beside %s", kind)
	c.require(v.Scale != "log", key+".scale", "cannot stand beside %s", kind)
	v.Min, v.Max = lo, hi
}

func (c *checker) bounds(v *Variable, key string, precision Precision) {
	largest := core.MaxGene64
	if precision == Float32 {
		largest = core.MaxGene32
	}
	c.require(math.Abs(v.Min) <= largest && math.Abs(v.Max) <= largest, key,
		"needs finite bounds, within ±%v in %s; it has [%v, %v]", largest, precision, v.Min, v.Max)
	c.require(v.Min <= v.Max, key, "has its min (%v) above its max (%v)", v.Min, v.Max)
	c.require(v.Scale != "log" || v.Min >= 1/largest, key+".min", "must be above 0, and at least %v, under scale: log", 1/largest)
	c.require(v.Step > 0 || v.Step == 0 && !c.run.gives(key+".step"), key+".step", "must be above 0")
	c.require(v.Step <= v.Max-v.Min+1e-9*v.Step || v.Min == v.Max, key+".step", "is more than the whole range")
	step := v.Step
	if v.Type == "integer" {
		step = cmp.Or(step, 1)
		c.require(!slices.ContainsFunc([]float64{v.Min, v.Max, step}, isFraction), key, "is an integer, so its min, max and step must be whole numbers")
	}
	c.require(step == 0 || max(-v.Min, v.Max)/step <= maxLevels, key, "reaches more than %g steps from 0; make it real, or narrow it", maxLevels)
}

func isFraction(x float64) bool { return x != math.Trunc(x) }
