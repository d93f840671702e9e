package objective

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// The numbers of padding on each side. An array variable's is copied for every evaluation.
const columnPadding, arrayPadding = 256, 4

// padding is numbers on one side of a column or an array variable, which OpenCL C
// has no reason to read. They are zero during the search.
type padding struct {
	at, length int     // in the evaluator's data
	largest    float64 // the largest magnitude in the column or variable
	fault      string  // what to say of a function that reads it
}

// Patch is numbers that temporarily replace zeros in an evaluator's data, from the index At
// on.
type Patch struct {
	At      int
	Numbers []float64
}

// WithPatches calls run while the patches are in a device's copy of an evaluator's data.
func WithPatches(data clgpu.Reals, patches []Patch, run func() error) error {
	for _, patch := range patches {
		data.Write(patch.At, patch.Numbers)
	}
	err := run()
	for _, patch := range patches {
		data.Write(patch.At, make([]float64, len(patch.Numbers)))
	}
	return err
}

// Scorer scores a point on the device, with patches in the evaluator's data.
type Scorer func(genes []float64, patches ...Patch) (core.Fitness, error)

// addPadding returns where it will start.
func (e *Evaluator) addPadding(length int, beside []float64, fault string) (at int) {
	at = e.addData(make([]float64, length))
	largest := 0.0
	for _, x := range beside {
		largest = max(largest, math.Abs(x))
	}
	e.paddings = append(e.paddings, padding{at, length, largest, fault})
	return at
}

// patch fills a padding with numbers of one sign, larger than any in its column or variable.
// All differ, also from those of other paddings, so that no two cancel.
func (p padding) patch(sign float64) Patch {
	numbers := make([]float64, p.length)
	for i := range numbers {
		_, fraction := math.Modf(float64(p.at+i) * math.Phi)
		numbers[i] = sign * (p.largest + 1) * (2 + fraction)
	}
	return Patch{p.at, numbers}
}

// Padded reports whether CheckReads has anything to check.
func (e *Evaluator) Padded() bool { return len(e.paddings) > 0 }

// CheckReads refuses OpenCL C whose cost at a point changes with the padding round
// its columns and array variables. If the point's cost is the device's, that saves an evaluation.
func (e *Evaluator) CheckReads(t *task.Task, point core.Individual, score Scorer) error {
	return e.checkReads(t, []float64{point.Cost}, func(patches ...Patch) ([]float64, error) {
		fitness, err := score(point.Genes, patches...)
		return []float64{fitness.Cost}, err
	})
}

// observer gives the results of the user's code at one point, with patches in the evaluator's data.
type observer func(patches ...Patch) ([]float64, error)

// areSame takes NaN for equal to itself.
func areSame(a, b []float64) bool { return slices.Compare(a, b) == 0 }

// checkReads takes the results that are expected with no patches. It observes them again before it finds fault.
func (e *Evaluator) checkReads(t *task.Task, plain []float64, observe observer) error {
	if !e.Padded() {
		return nil
	}
	for _, sign := range []float64{1, -1} { // A comparison or fmax may hide either.
		var patches []Patch
		for _, padding := range e.paddings {
			patches = append(patches, padding.patch(sign))
		}
		patched, err := observe(patches...)
		if err != nil {
			return err
		}
		if areSame(patched, plain) {
			continue
		}
		if plain, err = observe(); err != nil {
			return err
		}
		if !areSame(patched, plain) {
			return &spec.Error{File: filepath.Base(t.Run.Simulator().OpenCL), Message: e.function + " " + e.findFault(plain, patches, observe)}
		}
	}
	return nil
}

// findFault applies more and more of the patches, to see which changes the results.
func (e *Evaluator) findFault(plain []float64, patches []Patch, observe observer) string {
	for n := range len(patches) {
		patched, err := observe(patches[:n]...)
		if err != nil || areSame(patched, plain) {
			continue
		}
		if n == 0 {
			return "gives different values for one point; it may use a variable that was never set, or an index far out of range"
		}
		return e.paddings[n-1].fault
	}
	return e.paddings[len(patches)-1].fault
}

// addColumn adds a column between paddings.
func (e *Evaluator) addColumn(column dataset.Column) {
	advice := fmt.Sprintf("the column %q, whose indices run from 0 to rows - 1, which is %d", column.Name, len(column.Numbers)-1)
	e.addPadding(columnPadding, column.Numbers, "reads before the start of "+advice)
	e.addData(column.Numbers)
	e.addPadding(columnPadding, column.Numbers, "reads past the end of "+advice)
}

// addArrayPaddings returns where the numbers to copy before and after an array variable will start.
func (e *Evaluator) addArrayPaddings(v spec.Variable) (before, after int) {
	values := slices.Concat(v.Choices, []float64{v.Min, v.Max})
	advice := fmt.Sprintf("the variable %q, whose indices run from 0 to %d", v.Name, v.Count-1)
	before = e.addPadding(arrayPadding, values, "reads before the start of "+advice)
	after = e.addPadding(arrayPadding, values, "reads past the end of "+advice)
	return before, after
}
