package terminal

import (
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/skerry-ea/skerry/internal/digits"
	"github.com/skerry-ea/skerry/spec"
)

// writeDiscovery shows the front, and then the model, as lines that can be
// pasted into a run file.
func writeDiscovery(to io.Writer, r *spec.Result) {
	d := r.Discovery
	if d != nil && len(d.Front) > 1 {
		writeCandidates(to, d, r.Model)
	}
	writeModel(to, r.Model, d != nil && d.Kind == spec.Regression)
	if d == nil {
		return
	}
	fmt.Fprintln(to)
	if d.Kind == spec.Circuit {
		fmt.Fprintf(to, "%d gates, with %s wrong bit(s) in %d rows\n", d.Size, errorOf(&d.Training), d.Training.Rows)
	} else {
		writeScore(to, "training", &d.Training)
		writeScore(to, "held-out", d.Holdout)
	}
	writeConfusion(to, d.Confusion, r.Model.Outputs)
	fmt.Fprintln(to)
}

func writeCandidates(to io.Writer, d *spec.DiscoveryResult, chosen *spec.Model) {
	fmt.Fprintln(to, "\tsize\ttraining error\theld-out error\tformula")
	anyCut := false
	for _, c := range d.Front {
		mark, formula := "", glimpse(c.Model)
		if reflect.DeepEqual(c.Model, chosen) {
			mark = "chosen"
		}
		anyCut = anyCut || strings.HasSuffix(formula, "…")
		fmt.Fprintf(to, "%s\t%d\t%s\t%s\t%s\n", mark, c.Size, errorOf(&c.Training), errorOf(c.Holdout), formula)
	}
	if d.Reason != "" {
		fmt.Fprintln(to, Printable(d.Reason))
	}
	if anyCut {
		fmt.Fprintln(to, "result.json has each formula in full")
	}
	fmt.Fprintln(to)
}

func writeModel(to io.Writer, m *spec.Model, asFit bool) {
	if len(m.Let) > 0 {
		fmt.Fprintln(to, "let:")
	}
	for _, d := range m.Let {
		fmt.Fprintf(to, "  %s: %s\n", Printable(d.Name), Printable(d.Formula))
	}
	for _, d := range m.Outputs {
		if asFit {
			fmt.Fprintf(to, "fit: %s ~ %s\n", Printable(d.Name), Printable(d.Formula))
		} else {
			fmt.Fprintf(to, "%s = %s\n", Printable(d.Name), Printable(d.Formula))
		}
	}
}

// glimpse is the start of a model, on one line: its outputs, and then the terms that they name.
func glimpse(m *spec.Model) string {
	text := definitionsText(m.Outputs)
	if len(m.Outputs) == 1 {
		text = m.Outputs[0].Formula
	}
	if len(m.Let) > 0 {
		text += " where " + definitionsText(m.Let)
	}
	characters := []rune(Printable(text))
	if len(characters) > columnWidth {
		characters = append(characters[:columnWidth-1], '…')
	}
	return string(characters)
}

func definitionsText(definitions spec.Definitions) string {
	texts := make([]string, len(definitions))
	for i, d := range definitions {
		texts[i] = d.Name + " = " + d.Formula
	}
	return strings.Join(texts, "; ")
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
		fmt.Fprintf(to, ", R² %s", digits.Share(*s.RSquared, 1, 6))
	}
	if s.Accuracy != nil {
		fmt.Fprintf(to, ", accuracy %s%%", digits.Share(100**s.Accuracy, 100, 3))
	}
	fmt.Fprintln(to)
}

func writeConfusion(to io.Writer, confusion [][]int, classes spec.Definitions) {
	if confusion == nil {
		return
	}
	fmt.Fprint(to, "\nis \\ given")
	for _, class := range classes {
		fmt.Fprint(to, "\t", Printable(class.Name))
	}
	fmt.Fprint(to, "\taccuracy")
	for i, counts := range confusion {
		fmt.Fprint(to, "\n", Printable(classes[i].Name))
		rows, accuracy := 0, "no rows"
		for _, n := range counts {
			fmt.Fprint(to, "\t", n)
			rows += n
		}
		if rows > 0 {
			accuracy = digits.Share(100*float64(counts[i])/float64(rows), 100, 3) + "%"
		}
		fmt.Fprint(to, "\t", accuracy)
	}
	fmt.Fprintln(to)
}
