package discover

import (
	"fmt"
	"math"

	"github.com/skerry-ea/skerry/internal/digits"
	"github.com/skerry-ea/skerry/spec"
)

// margin is the share by which a classifier's loss may exceed the least, and it still be chosen for being smaller.
func (d *Discovery) margin() float64 {
	if d.Kind == spec.Classification {
		return 0.01
	}
	return 0
}

// priceOfAnOperation is the share that one adds to a regression's loss. It is Schwarz's price
// of a parameter, which is more than noise can pay, but for a long table no less than is worth reading.
func (d *Discovery) priceOfAnOperation() float64 {
	return max(0.005, math.Expm1(math.Log(float64(d.rows))/float64(d.rows)))
}

// reason says why a regression or a classifier was chosen. byTarget is whether stop.target ruled others out.
func (d *Discovery) reason(chosen *candidate, byTarget bool) string {
	var why string
	switch {
	case d.Kind == spec.Regression && meanError(chosen) <= d.exact()*d.spread:
		why = "is the smallest whose error is no more than rounding"
	case d.Kind == spec.Regression:
		why = fmt.Sprintf("has the least error over all rows, if each operation adds %s%% to it", digits.Share(100*d.priceOfAnOperation(), 100, 2))
	case chosen.loss == 0:
		why = "is the smallest that is right in every row"
	case chosen.Holdout != nil:
		why = fmt.Sprintf("is the smallest whose held-out log loss, which rewards being sure of the right class, is within %g%% of the least", 100*d.margin())
	default:
		why = fmt.Sprintf("is the smallest whose training error is within %g%% of the least", 100*d.margin())
	}
	if byTarget {
		return "Of the models that meet stop.target, the chosen one " + why + "."
	}
	return "The chosen model " + why + "."
}
