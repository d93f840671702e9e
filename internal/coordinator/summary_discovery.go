package coordinator

import (
	"fmt"
	"io"
	"reflect"

	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/spec"
)

// writeDiscovery shows the front, and then the model, as lines that can be
// pasted into a run file.
func writeDiscovery(to io.Writer, r *spec.Result) {
	d := r.Discovery
	if d != nil && len(d.Front) > 1 {
		fmt.Fprintln(to, "\tsize\ttraining error\theld-out error")
		for _, c := range d.Front {
			mark := ""
			if reflect.DeepEqual(c.Model, r.Model) {
				mark = "chosen"
			}
			fmt.Fprintf(to, "%s\t%d\t%s\t%s\t%s\n", mark, c.Size, errorOf(&c.Training), errorOf(c.Holdout), glimpse(c.Model))
		}
		fmt.Fprintln(to)
	}
	writeModel(to, r.Model, d != nil && d.Kind == problem.Regression)
	if d == nil {
		return
	}
	fmt.Fprintln(to)
	if d.Kind == problem.Circuit {
		fmt.Fprintf(to, "%d gates, with %s wrong bit(s) in %d rows\n", d.Size, errorOf(&d.Training), d.Training.Rows)
	} else {
		writeScore(to, "training", &d.Training)
		writeScore(to, "held-out", d.Holdout)
	}
	writeConfusion(to, d.Confusion, r.Model.Outputs)
	fmt.Fprintln(to)
}

func writeModel(to io.Writer, m *spec.Model, asFit bool) {
	if len(m.Let) > 0 {
		fmt.Fprintln(to, "let:")
	}
	for _, d := range m.Let {
		fmt.Fprintf(to, "  %s: %s\n", d.Name, d.Formula)
	}
	for _, d := range m.Outputs {
		if asFit {
			fmt.Fprintf(to, "fit: %s ~ %s\n", printable(d.Name), d.Formula)
		} else {
			fmt.Fprintf(to, "%s = %s\n", printable(d.Name), d.Formula)
		}
	}
}

// glimpse is a model that fits on a line, or else nothing.
func glimpse(m *spec.Model) string {
	if len(m.Let) > 0 || len(m.Outputs) > 1 || len(m.Outputs[0].Formula) > 70 {
		return ""
	}
	return m.Outputs[0].Formula
}

func errorOf(s *spec.Score) string {
	switch {
	case s == nil:
		return ""
	case s.Error == nil:
		return "not finite"
	default:
		return fmt.Sprintf("%.6g", *s.Error)
	}
}

func writeScore(to io.Writer, which string, s *spec.Score) {
	if s == nil {
		return
	}
	fmt.Fprintf(to, "%d %s rows: error %s", s.Rows, which, errorOf(s))
	if s.RSquared != nil {
		fmt.Fprintf(to, ", R² %.8g", *s.RSquared)
	}
	if s.Accuracy != nil {
		fmt.Fprintf(to, ", accuracy %.1f%%", 100**s.Accuracy)
	}
	fmt.Fprintln(to)
}

func writeConfusion(to io.Writer, confusion [][]int, classes spec.Definitions) {
	if confusion == nil {
		return
	}
	fmt.Fprint(to, "\nis \\ given")
	for _, class := range classes {
		fmt.Fprint(to, "\t", printable(class.Name))
	}
	for i, counts := range confusion {
		fmt.Fprint(to, "\n", printable(classes[i].Name))
		for _, n := range counts {
			fmt.Fprint(to, "\t", n)
		}
	}
	fmt.Fprintln(to)
}
