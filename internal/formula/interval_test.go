package formula

import (
	"maps"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// A proof that a row is never finite is only as sound as this.
func TestAnIntervalHoldsEveryResult(t *testing.T) {
	ops := []*op{folds["min"].step, folds["max"].step, atLeast, atMost, faddeeva}
	for _, table := range []map[string]*op{operators, functions} {
		for _, name := range slices.Sorted(maps.Keys(table)) {
			ops = append(ops, table[name])
		}
	}
	number := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-3, 3), rapid.SampledFrom([]float64{0, 1, -1, math.Inf(1), math.Inf(-1), math.NaN()}))
	operand := func(t *rapid.T) (float64, interval) {
		x := number.Draw(t, "x")
		v := exactly(x)
		for _, other := range rapid.SliceOfN(number, 0, 2).Draw(t, "others") {
			v = v.union(exactly(other))
		}
		return x, v
	}
	rapid.Check(t, func(t *rapid.T) {
		x, a := operand(t)
		y, b := operand(t)
		for _, o := range ops {
			if result, z := o.over(a, b), o.eval(x, y); result.union(exactly(z)) != result {
				t.Fatalf("%s of %v and %v is %v, outside %+v", o.c, x, y, z, result)
			}
		}
	})
}
