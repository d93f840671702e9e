package discover

import (
	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/spec"
)

// Picture returns some rows of a regression, actual against predicted, or nil for any other kind.
func (d *Discovery) Picture(a *answer.Answer, detail answer.Detail) *answer.Picture {
	if a.Model == nil || d.Kind != spec.Regression {
		return nil
	}
	plot, thinning := &answer.Plot{Name: d.Target[0], Apart: answer.HeldOut}, answer.NewThinning(detail.Rows)
	sampledFrom, undefined := 0, 0
	for part, rows := range []Rows{d.Training, d.holdout} {
		if a.Discovery == nil && rows.Count() > answer.LiveRows {
			rows, sampledFrom = rows.First(answer.LiveRows), d.rows // They are in a random order.
		}
		if rows.Count() == 0 {
			continue
		}
		outputs, err := evaluate(a.Model, d.dataOf(rows))
		if err != nil {
			return nil
		}
		for row, output := range outputs[0] {
			y, fitted := answer.Number(rows.Targets[0][row]), answer.Number(output)
			if fitted.IsFinite() {
				thinning.Add(answer.Point{X: fitted, Y: y, Fitted: fitted, Residual: y - fitted, IsApart: part == 1})
			} else {
				undefined++
			}
		}
	}
	if thinning.Count() == 0 {
		return nil
	}
	thinning.Fill(plot, sampledFrom)
	if undefined > 0 {
		plot.Notes.Add("The formula is not finite in %d row(s), which are not drawn.", undefined)
	}
	return &answer.Picture{Responses: []*answer.Plot{plot}}
}
