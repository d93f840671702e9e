package terminal

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/digits"
	"github.com/skerry-ea/skerry/spec"
)

// writeEnds writes the objectives of a front's ends and of its compromise, a row for each.
func writeEnds(to io.Writer, r *spec.Result) {
	fmt.Fprintf(to, "The front has %d point(s), which are in front.csv and result.json.\n\n", len(r.Front))
	count := 7 // of digits
	if len(r.Objectives) > 5 {
		count = 4 // Ten objectives then fit a wide terminal.
	}
	row := func(label string, objectives spec.Values) {
		cells := []string{Printable(label)}
		for k, v := range objectives {
			cells = append(cells, frontText(v.Numbers[0], count, r.Front, k))
		}
		fmt.Fprintln(to, strings.Join(cells, "\t"))
	}
	for _, v := range r.Objectives {
		fmt.Fprint(to, "\t", Printable(v.Name))
	}
	fmt.Fprintln(to)
	for k, v := range r.Objectives {
		if slices.Contains(r.Maximized, v.Name) {
			row("most "+v.Name, slices.MaxFunc(r.Front, byObjective(k)).Objectives)
		} else {
			row("least "+v.Name, slices.MinFunc(r.Front, byObjective(k)).Objectives)
		}
	}
	row("compromise", r.Objectives)
	fmt.Fprintln(to, "\nAt the compromise:")
}

func byObjective(k int) func(a, b spec.FrontPoint) int {
	return func(a, b spec.FrontPoint) int {
		return cmp.Compare(a.Objectives[k].Numbers[0], b.Objectives[k].Numbers[0])
	}
}

// frontText writes the kth objective of a point, with more digits if its range is narrow and far from zero.
func frontText(x float64, count int, front []spec.FrontPoint, k int) string {
	width := slices.MaxFunc(front, byObjective(k)).Objectives[k].Numbers[0] - slices.MinFunc(front, byObjective(k)).Objectives[k].Numbers[0]
	return digits.InRange(x, width, count)
}

// writeObjectives writes a line for each of several objectives, with a tab after its name.
func writeObjectives(to io.Writer, objectives spec.Values) {
	for _, v := range objectives {
		fmt.Fprintf(to, "%s\t%s\n", Printable(v.Name), digits.Objective(v.Numbers[0]))
	}
}
