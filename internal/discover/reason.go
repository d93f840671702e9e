package discover

import (
	"fmt"

	"github.com/skerry-ea/skerry/spec"
)

// margin is the share by which a model's loss may exceed the least, and the model still be chosen for being smaller.
func (d *Discovery) margin() float64 {
	if d.Kind == spec.Classification {
		return 0.01
	}
	return 0.05
}

// reason says why a regression or a classifier was chosen. byTarget is whether stop.target ruled others out.
func (d *Discovery) reason(chosen *candidate, byTarget bool) string {
	measure := "training error"
	if chosen.Holdout != nil && d.Kind == spec.Classification {
		measure = "held-out log loss, which rewards being sure of the right class,"
	} else if chosen.Holdout != nil {
		measure = "held-out error"
	}
	why := fmt.Sprintf("whose %s is within %g%% of the least", measure, 100*d.margin())
	switch {
	case d.Kind == spec.Classification && chosen.loss == 0:
		why = "that is right in every row"
	case d.Kind == spec.Regression && chosen.loss <= d.exact()*d.spread:
		why = "whose " + measure + " is no more than rounding"
	}
	if byTarget {
		return "Of the models that meet stop.target, the chosen one is the smallest " + why + "."
	}
	return "The chosen model is the smallest " + why + "."
}
