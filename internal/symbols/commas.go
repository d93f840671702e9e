package symbols

import (
	"regexp"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/spec"
)

var tightComma = regexp.MustCompile(`,(\d)`)

// SpaceCommas puts a space after the commas of a stored run's formulas. A run
// that has been started read [1,2, 3] as three numbers, so it is not ambiguous
// there. The problem's digest ignores spaces.
func SpaceCommas(run *spec.Run) {
	texts := []*string{&run.Minimize.Formula, &run.Maximize.Formula, &run.Fit, &run.Weight, &run.Data.Where}
	for i := range run.Let {
		texts = append(texts, &run.Let[i].Formula)
	}
	for i := range run.SubjectTo {
		texts = append(texts, &run.SubjectTo[i])
	}
	for _, text := range texts {
		*text = formula.OutsideText(*text, func(part string) string { return tightComma.ReplaceAllString(part, ", $1") })
	}
}
