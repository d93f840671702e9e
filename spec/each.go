package spec

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/skerry-ea/skerry/internal/suggest"
)

// MaxRuns is the most runs that Each may give.
const MaxRuns = 100_000

// Factor is one way in which the runs of Each differ. There is a run for each combination of
// the factors' numbers with the labels that occur together in the data. docs/each.md has more.
type Factor struct {
	Name    string    // of a column of the data, of an entry of let, or "seed"
	Numbers []float64 // nil for a column
}

const (
	seedFactor = "seed"
	// allLabels stands, in a mapping of factors, for the labels of a column.
	allLabels = "labels"
)

// IsColumn reports whether the factor is the labels of a column.
func (f Factor) IsColumn() bool { return f.Numbers == nil }

// Key is the factor's place in the run file.
func (f Factor) Key() string { return "each." + f.Name }

// Number is the factor's value in a run that has this number.
func (f Factor) Number(x float64) Value { return Value{Name: f.Name, Numbers: []float64{x}} }

// Label is the factor's value in the run of a label.
func (f Factor) Label(text string) Value {
	return Value{Name: f.Name, Numbers: []float64{0}, names: newNames(nil, []string{text})}
}

// HasEach reports whether the run file stands for many runs.
func (r *Run) HasEach() bool { return len(r.Each) > 0 }

// One returns the run that has these values of the factors. Picking the rows of its labels is left to the caller.
func (r *Run) One(each Values) *Run {
	run := *r
	run.Each, run.Let, run.Data.Labels = nil, slices.Clone(r.Let), maps.Clone(r.Data.Labels)
	for _, v := range each {
		switch {
		case v.IsText():
			delete(run.Data.Labels, v.Name) // That is the order of the runs, which each would otherwise check again.
		case v.Name == seedFactor:
			run.Seed = new(uint64(v.Numbers[0]))
		default:
			run.Let[run.placeInLet(v.Name)].Formula = strconv.FormatFloat(v.Numbers[0], 'g', -1, 64)
		}
	}
	return &run
}

func (r *Run) placeInLet(name string) int {
	return slices.IndexFunc(r.Let, func(d Definition) bool { return d.Name == name })
}

// decodeFactors reads a column, a list of columns, or a mapping.
func (o *origin) decodeFactors(n *node, into *[]Factor, path string) error {
	if n.kind != mappingNode {
		return o.decodeList(n, path, func(item *node) error {
			o.values[join(path, item.text)], *into = item, append(*into, Factor{Name: item.text})
			return nil
		})
	}
	return eachEntry(n, path, func(name, value *node) error {
		*into = append(*into, Factor{Name: name.text})
		f := &(*into)[len(*into)-1]
		if value.kind == scalarNode && value.text == allLabels {
			o.values[f.Key()] = value
			return nil
		}
		f.Numbers = []float64{}
		return o.decode(value, reflect.ValueOf(&f.Numbers).Elem(), f.Key())
	})
}

func factorEntries(factors []Factor) (entries []entry) {
	for _, f := range factors {
		if f.IsColumn() {
			entries = append(entries, entry{key: f.Name, scalar: allLabels})
		} else {
			entries = append(entries, entryOf(f.Name, reflect.ValueOf(f.Numbers)))
		}
	}
	return entries
}

// each checks the factors, and that every run will end, since the others wait for it.
func (c *checker) each(run *Run) {
	if !run.HasEach() {
		return
	}
	combinations, named := 1.0, map[string]bool{}
	for _, f := range run.Each {
		c.require(f.Name != "", "each", "has an empty name")
		c.require(!named[f.Name], "each", "names %q twice", f.Name)
		named[f.Name] = true
		isVariable := slices.ContainsFunc(run.Variables, func(v Variable) bool { return v.Name == f.Name }) && f.Name != seedFactor
		c.require(!isVariable, f.Key(), `names a variable, which each run searches; to fix it at some numbers, move it to let and write "each: {%s: [1, 2, 3]}"`, f.Name)
		if f.IsColumn() {
			c.columnFactor(run, f)
		} else {
			c.numberFactor(run, f)
			combinations *= float64(len(f.Numbers))
		}
	}
	c.require(combinations <= MaxRuns, "each", "gives %.10g runs, and the limit is %d", combinations, MaxRuns)
	c.require(run.StartFrom == "", "start_from", "has the trials of one problem, so it cannot stand beside each")

	stop := &run.Stop
	if stop.Target != nil {
		stop.Converged = cmp.Or(stop.Converged, new(true))
	}
	hasLimit := stop.Time > 0 || stop.Evaluations > 0 || stop.Generations > 0 || stop.Stall != (Stall{})
	mayGoOn := stop.Converged != nil && !*stop.Converged || run.Noisy && stop.Target != nil
	c.require(hasLimit || !mayGoOn, "stop", "may never end a run of each, and the others would wait for it; add a time, evaluations or generations")
}

func (c *checker) columnFactor(run *Run, f Factor) {
	isNumber := run.placeInLet(f.Name) >= 0 || f.Name == seedFactor && !run.Data.IsSet()
	c.require(!isNumber, f.Key(), `needs its numbers, as in "each: {%s: [1, 2, 3]}"`, f.Name)
	c.require(run.Data.IsSet(), f.Key(), "would be a column, but the run file names no data")
	isTarget := slices.Contains(run.Discover.Target, f.Name) || slices.Contains(run.Discover.Inputs, f.Name)
	c.require(!isTarget, f.Key(), "is the same in all the rows of a run, so it can be no target or input of discover")
}

func (c *checker) numberFactor(run *Run, f Factor) {
	key, at := f.Key(), run.placeInLet(f.Name)
	switch {
	case f.Name == seedFactor:
		isNoSeed := func(x float64) bool { return x < 0 || x >= 1<<53 || isFraction(x) }
		c.require(at < 0, key, "could be the seed or the entry of let; rename that entry")
		c.require(!slices.ContainsFunc(f.Numbers, isNoSeed), key, "takes whole numbers from 0 to %d", uint64(1<<53-1))
	case at < 0:
		known := []string{seedFactor}
		for _, d := range run.Let {
			known = append(known, d.Name)
		}
		advice := fmt.Sprintf(`; add "%s: 0" to let, or for the labels of a column write "each: %[1]s"`, f.Name)
		c.require(false, key, "is no entry of let%s", cmp.Or(suggest.Hint(f.Name, known), advice))
	default:
		c.require(run.Let[at].Matrix == nil, key, "is a matrix in let, and each gives it one number")
	}
	isNotFinite := func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }
	c.require(len(f.Numbers) > 0, key, "needs a list of numbers")
	c.require(!slices.ContainsFunc(f.Numbers, isNotFinite), key, "takes only finite numbers")
	c.require(len(slices.Compact(slices.Sorted(slices.Values(f.Numbers)))) == len(f.Numbers), key, "has a number twice")
}
