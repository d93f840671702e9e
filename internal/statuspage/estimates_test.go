package statuspage

import (
	"math"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/spec"
)

func TestALongArrayCrowdsOutNothing(t *testing.T) {
	long := spec.Value{Name: "x", Numbers: make([]float64, 3*liveElements), IsArray: true}
	values := spec.Values{long, {Name: "last", Numbers: []float64{7}}}
	for _, e := range []estimator{{}, {errors: spec.Values{long}}} {
		rows := e.rows(values, liveElements)
		if cut, last := rows[len(rows)-2], rows[len(rows)-1]; !strings.HasSuffix(cut.Text, "and 4001 more") || last.Name != "last" || last.Text != "7" {
			t.Errorf("the table ends with %.60q and %+v", cut.Text, last)
		}
		for _, row := range e.rows(values, math.MaxInt) {
			if strings.Contains(row.Text, "more") {
				t.Errorf("the last view leaves out some of %s", row.Name)
			}
		}
	}
}

func TestAValueEndsWhereItsErrorDoes(t *testing.T) {
	rate := func(x float64) spec.Values { return spec.Values{{Name: "rate", Numbers: []float64{x}}} }
	e := estimator{errors: rate(0.000301), intervals: spec.Intervals{{Name: "rate", Low: new(0.0294123)}}}
	if row := e.rows(rate(0.03000412345), 1)[0]; row.Text != "0.03000" || row.Error != "0.00030" || row.Interval != "0.02941 or more" {
		t.Errorf("got %+v", row)
	}
}
