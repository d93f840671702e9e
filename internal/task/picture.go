package task

import (
	"math"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/fit"
)

// Picture returns what can be drawn of an answer, or nil.
func (t *Task) Picture(a *answer.Answer, detail answer.Detail) *answer.Picture {
	if a == nil {
		return nil
	}
	if k, ok := t.kind.(interface {
		Picture(*answer.Answer, answer.Detail) *answer.Picture
	}); ok {
		return k.Picture(a, detail)
	}
	switch {
	case t.Sweep != nil || detail.IsSketch:
		return nil
	case t.UserCode:
		return t.columns()
	case t.Run.ODE.IsSet() && a.Variables != nil:
		picture, _ := fit.StatesPicture(t.Run, t.Data, a.Variables, detail) // The task has bound the same formulas.
		return picture
	}
	return nil
}

// columnsOf draws each column of numbers against the row. It is nil if there is none.
func columnsOf(data dataset.Data) *answer.Picture {
	var plots []*answer.Plot
	for _, c := range data.Columns {
		if c.Labels != nil {
			continue
		}
		if len(plots) == answer.Full.Plots {
			plots[0].Notes.Add("Only the first %d columns are drawn.", len(plots))
			break
		}
		plots = append(plots, columnPlot(c))
	}
	if plots == nil {
		return nil
	}
	if kept := len(plots[0].Points); kept < data.Rows() {
		plots[0].Notes.Add("Each shows %d of %d rows: those farthest from the column's mean, and a random sample.", kept, data.Rows())
	}
	return &answer.Picture{Columns: plots}
}

func columnPlot(c dataset.Column) *answer.Plot {
	mean := 0.0
	for _, y := range c.Numbers {
		mean += y / float64(len(c.Numbers))
	}
	thinning := answer.NewThinning(answer.Full.Rows)
	for row, y := range c.Numbers {
		thinning.Add(answer.Point{X: answer.Number(row + 1), Y: answer.Number(y), Fitted: answer.Number(math.NaN()), Residual: answer.Number(y - mean)})
	}
	return &answer.Plot{Name: c.Name, Input: "row", Points: thinning.Points()}
}
