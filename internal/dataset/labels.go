package dataset

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/spec"
)

// LabelsOf returns the column of labels that has this name.
func (d Data) LabelsOf(name string) (c Column, found bool) {
	at := slices.IndexFunc(d.Columns, func(c Column) bool { return c.Name == name && c.Labels != nil })
	if at < 0 {
		return Column{}, false
	}
	return d.Columns[at], true
}

// LabelsByColumn has the labels of each column that holds some, or is nil if none does.
func (d Data) LabelsByColumn() (labels map[string][]string) {
	for _, c := range d.Columns {
		if c.Labels != nil {
			labels = withEntry(labels, c.Name, c.Labels)
		}
	}
	return labels
}

// variablesWithLabels gives the run's variables the labels of data that are still being read.
func variablesWithLabels(run *spec.Run, data Data) []spec.Variable {
	variables, labels := slices.Clone(run.Variables), data.LabelsByColumn()
	for i, v := range variables {
		variables[i].Labels = labels[v.Per]
	}
	return variables
}

// checkFilledDown refuses a column of groups whose labels stand only in the first row of each, as in a printed table.
func (d Data) checkFilledDown(run *spec.Run) error {
	for _, use := range groupings(run) {
		c, found := d.LabelsOf(use.Name)
		if !found {
			continue
		}
		blanks, isRepeated := 0, false
		for row, code := range c.Numbers {
			if math.IsNaN(code) {
				blanks++
			}
			isRepeated = isRepeated || row > 0 && code == c.Numbers[row-1]
		}
		if !isRepeated && 2*blanks >= d.Rows() {
			return use.Errorf("the column %q has no label in %d of %d rows, such as %s; if each label also stands for the empty cells below it, write it in every row",
				c.Name, blanks, d.Rows(), d.Place(slices.IndexFunc(c.Numbers, math.IsNaN)))
		}
	}
	return nil
}

// dropUnusedLabels keeps the labels that the remaining rows have: first those
// that data.labels lists, and then the others in the order of their first rows.
func (d *Data) dropUnusedLabels(run *spec.Run) {
	for i := range d.Columns {
		if c := &d.Columns[i]; c.Labels != nil {
			c.renumber(len(run.Data.Labels[c.Name]))
		}
	}
}

// renumber keeps the order of the first labels, up to listed.
func (c *Column) renumber(listed int) {
	var order []int
	codes := map[int]float64{} // One run of each has a few rows, and the labels of all runs.
	for _, code := range c.Numbers {
		if math.IsNaN(code) {
			continue
		}
		if _, isUsed := codes[int(code)]; !isUsed {
			order, codes[int(code)] = append(order, int(code)), 0
		}
	}
	if len(order) == 0 {
		return
	}
	slices.SortStableFunc(order, func(a, b int) int { return min(a, listed) - min(b, listed) })
	labels := make([]string, len(order))
	for code, old := range order {
		labels[code], codes[old] = c.Labels[old], float64(code)
	}
	for row, old := range c.Numbers {
		if !math.IsNaN(old) {
			c.Numbers[row] = codes[int(old)]
		}
	}
	c.Labels = labels
}
