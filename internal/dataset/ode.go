package dataset

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// keepStarts keeps the rows that say how trajectories start, even if they count for no response: the
// first of each that has an observed row, and the earliest of all those trajectories' rows.
func (d *Data) keepStarts(o *symbols.ODE, fates []fate) {
	times, earliest := d.numbersOf(o.Time), -1
	var starts []int
	for _, rows := range d.trajectories(o) {
		rows = slices.DeleteFunc(rows, func(row int) bool { return fates[row] != kept && fates[row] != unobserved })
		if !slices.ContainsFunc(rows, func(row int) bool { return fates[row] == kept }) {
			continue
		}
		starts = append(starts, rows[0])
		for _, row := range rows {
			if earliest < 0 || times[row] < times[earliest] {
				earliest = row
			}
		}
	}
	if earliest >= 0 && o.From == nil {
		starts = append(starts, earliest)
	}
	for _, row := range starts {
		fates[row] = kept
	}
}

// trajectories lists the rows of each.
func (d Data) trajectories(o *symbols.ODE) [][]int {
	groups, _ := d.LabelsOf(o.By)
	return formula.Equations{Times: d.numbersOf(o.Time), Groups: groups.Numbers, Labels: groups.Labels}.RowsOfEach()
}

// recordFrom puts a fit's earliest time into the run, so that the trajectories of new rows start there too.
func (d Data) recordFrom(run *spec.Run) {
	if times := d.numbersOf(run.ODE.Time); run.IsFit() && run.ODE.From == "" && times != nil {
		run.ODE.From = strconv.FormatFloat(slices.Min(times), 'g', -1, 64)
	}
}

// nameStates comes before the entries of let, which may use them.
func (d Data) nameStates(scope *formula.Scope, o *symbols.ODE) error {
	if scope.HasRows() && d.numbersOf(o.Time) == nil {
		return symbols.Errorf("ode.time", "the column %q must hold numbers; data.elapsed turns dates into those", o.Time)
	}
	scope.States(o.Time, o.States)
	return nil
}

func (d Data) numbersOf(name string) []float64 {
	at := slices.IndexFunc(d.Columns, func(c Column) bool { return c.Name == name && c.Labels == nil })
	if at < 0 {
		return nil
	}
	return d.Columns[at].Numbers
}

// integrate binds the last of let, which is differential equations.
func (d Data) integrate(scope *formula.Scope, variables []spec.Variable, let []symbols.Definition) error {
	o := symbols.ODEOf(let)
	e := o.Equations
	for _, v := range variables {
		e.Least, e.Most = append(e.Least, slices.Repeat([]float64{v.Min}, v.Genes())...), append(e.Most, slices.Repeat([]float64{v.Max}, v.Genes())...)
	}
	if scope.HasRows() {
		groups, _ := d.LabelsOf(o.By)
		e.Times, e.Groups, e.Labels, e.PlaceOf = d.numbersOf(o.Time), groups.Numbers, groups.Labels, d.Place
		if err := d.checkFirstRows(e.RowsOfEach(), variables, let); err != nil {
			return err
		}
	}
	return scope.Integrate(e)
}

// usesOfEquations are the columns that differential equations take from each trajectory's first row.
func usesOfEquations(variables []spec.Variable, let []symbols.Definition) []formula.Use {
	uses := symbols.FirstUses(symbols.ColumnUses(variables, let, let[len(let)-1].Formula))
	isTime := func(use formula.Use) bool {
		return use.Name == symbols.ODEOf(let).Time && !isGrouping(variables, use.Name)
	}
	return slices.DeleteFunc(uses, isTime)
}

// isGrouping reports whether some variable has a value for each label in a column.
func isGrouping(variables []spec.Variable, column string) bool {
	return slices.ContainsFunc(variables, func(v spec.Variable) bool { return v.Per == column })
}

// firstChange finds, among some rows, one whose value is not the first's and not missing. It is -1 if there is none.
func (c Column) firstChange(rows []int) int {
	return slices.IndexFunc(rows, func(row int) bool { return c.Numbers[row] != c.Numbers[rows[0]] && !math.IsNaN(c.Numbers[row]) })
}

// UnseenChanges has a note for each column that changes within a trajectory, although a fit's equations see only its first value.
func (d Data) UnseenChanges(variables []spec.Variable, let []symbols.Definition) (notes []string) {
	o := symbols.ODEOf(let)
	if o == nil || d.numbersOf(o.Time) == nil {
		return nil
	}
	trajectories := d.trajectories(o)
	for _, c := range d.Only(usesOfEquations(variables, let)) {
		for _, rows := range trajectories {
			if other := c.firstChange(rows); other >= 0 {
				notes = append(notes, fmt.Sprintf("the equations take %q from a trajectory's first row (%s), and do not see that it changes (%s); "+
					"separate experiments need ode.by, and an input that changes in time needs events or interp", c.Name, d.Place(rows[0]), d.Place(rows[other])))
				break
			}
		}
	}
	return slices.Compact(notes) // A column may serve both as labels and as numbers.
}

// checkFirstRows refuses a trajectory whose first row lacks a value that the equations take from it,
// or whose rows have several labels of a variable that they use.
func (d Data) checkFirstRows(trajectories [][]int, variables []spec.Variable, let []symbols.Definition) error {
	for _, use := range usesOfEquations(variables, let) {
		isPer := isGrouping(variables, use.Name)
		for _, c := range d.Only([]formula.Use{use}) {
			for _, rows := range trajectories {
				first := c.Numbers[rows[0]]
				if math.IsNaN(first) {
					return use.Errorf("the equations take %q from a trajectory's first row, and %s has no value for it", c.Name, d.Place(rows[0]))
				}
				other := c.firstChange(rows)
				if isPer && c.Labels != nil && other >= 0 {
					return use.Errorf("one trajectory has both %q (%s) and %q (%s) in the column %q, so it has no one value of a variable per label; give each its own with \"by: %[5]s\"",
						c.Labels[int(first)], d.Place(rows[0]), c.Labels[int(c.Numbers[rows[other]])], d.Place(rows[other]), c.Name)
				}
			}
		}
	}
	return nil
}
