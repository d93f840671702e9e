package minimum

import (
	"fmt"
	"slices"
	"sort"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/symbols"
)

// NonFiniteAdvice ends a message about rows that are not finite.
const NonFiniteAdvice = "correct the data or the formula, or leave such rows out with data.where"

// DoubtfulRows names the rows of the data that keep the objective from being finite
// at every point tried, for the case that the search finds no finite point either.
// It is empty if there are none. Where an integration fails, it gives that cause instead.
func (m *Minimum) DoubtfulRows(formulas symbols.Formulas) string {
	const mostPoints = 16
	if len(m.Data.Columns) == 0 && m.Rough == nil {
		return ""
	}
	var points [][]float64
	for k := range int(min(mostPoints, 1+local.CheckWork/(100*m.Work()))) {
		points = append(points, m.RandomPoint(k))
		if core.IsFinite(m.Fitness(points[k]).Cost) {
			return ""
		}
	}
	if failure := m.Failure(points[len(points)-1]); failure != "" {
		return FailsEverywhere(failure)
	}
	rows := m.nonFiniteRows(formulas, points)
	if len(rows) == 0 {
		return ""
	}
	return fmt.Sprintf("at every point that was tried, the objective is not finite because of %s; %s", m.Data.DescribeRows(rows), NonFiniteAdvice)
}

// nonFiniteRows lists the first rows that make the objective not finite at all of some
// points. A formula over whole columns has no term for each row, so they are found by
// bisection. It lists none unless the objective is finite on some other rows.
func (m *Minimum) nonFiniteRows(formulas symbols.Formulas, points [][]float64) (bad []int) {
	const mostRows = 16
	kept := make([]int, m.Data.Rows())
	for row := range kept {
		kept[row] = row
	}
	trialWork := 1e4 + float64(len(points))*m.Work() + 10*float64(len(kept)*len(m.Data.Columns))
	work, proved := 0.0, false
	for len(bad) < mostRows && work < 10*local.CheckWork && trialWork < local.CheckWork {
		first := sort.Search(len(kept), func(last int) bool {
			work += trialWork
			return !m.finiteOn(formulas, kept[:last+1], points)
		})
		proved = proved || first > 0
		if first == len(kept) {
			break
		}
		bad = append(bad, kept[first])
		kept = slices.Delete(kept, first, first+1)
	}
	if !proved {
		return nil
	}
	slices.Sort(bad)
	return bad
}

// finiteOn reports whether the objective is finite at one of the points, given only
// some rows. Those are repeated to fill the columns, as the formula may rely on their length.
func (m *Minimum) finiteOn(formulas symbols.Formulas, rows []int, points [][]float64) bool {
	count := m.Data.Rows()
	scope, err := m.Data.Pick(slices.Repeat(rows, count/len(rows)+1)[:count]).ArrayScope(m.Variables, formulas.Let)
	if err != nil {
		return false
	}
	objectives := formulas.Objectives
	if objectives == nil {
		objectives = append(objectives, formulas.Objective)
	}
	for _, f := range objectives {
		objective, err := scope.Compile(f)
		if err != nil || !slices.ContainsFunc(points, func(values []float64) bool { return core.IsFinite(objective.Evaluate(values)[0]) }) {
			return false
		}
	}
	return true
}
