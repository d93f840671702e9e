package task

import (
	"github.com/skerry-ea/skerry/internal/fit"
	"github.com/skerry-ea/skerry/internal/front"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/internal/symbols"
)

// Doubt names an array or rows of the data that may be why no point is finite, or is empty.
func (t *Task) Doubt() string {
	if t.Problem != nil && t.Problem.ShortArray != "" {
		return t.Problem.ShortArray
	}
	return t.doubt
}

// checkRows looks for rows that are not finite. It returns an error if some are sure not to be.
func (t *Task) checkRows() (doubt string, err error) {
	if t.isBlackBox() {
		return "", nil
	}
	switch k := t.kind.(type) {
	case *fit.Fit:
		return k.CheckRows()
	case *minimum.Minimum:
		return t.doubtfulRows(k)
	case *front.Front:
		return t.doubtfulRows(&minimum.Minimum{Search: k.Search, Data: t.Data})
	default:
		return "", nil
	}
}

func (t *Task) doubtfulRows(m *minimum.Minimum) (string, error) {
	formulas, err := symbols.Parse(t.Run)
	if err != nil {
		return "", err
	}
	return m.DoubtfulRows(formulas), nil
}
