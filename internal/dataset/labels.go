package dataset

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/table"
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

// groupings are the columns whose labels divide the rows into groups.
func groupings(run *spec.Run) (uses []formula.Use) {
	for _, v := range run.Variables {
		if v.Per != "" {
			uses = append(uses, formula.UseAt("variables."+v.Name+".per", v.Per).Naming(v.Per, formula.AsText))
		}
	}
	if by := run.ODE.By; by != "" {
		uses = append(uses, formula.UseAt("ode.by", by).Naming(by, formula.AsText))
	}
	return append(uses, eachColumns(run)...)
}

// variablesWithLabels gives the run's variables the labels of data that are still being read.
func variablesWithLabels(run *spec.Run, data Data) []spec.Variable {
	variables, labels := slices.Clone(run.Variables), data.LabelsByColumn()
	for i, v := range variables {
		variables[i].Labels = labels[v.Per]
	}
	return variables
}

// columnPlan lists the columns to read. One that serves as numbers and as labels is there twice, in that order.
type columnPlan struct {
	names  []string
	places []int                 // in the table
	labels map[int]*table.Labels // by their places in the plan
}

func (p *columnPlan) add(h Header, labels *table.Labels) {
	if labels != nil {
		p.labels[len(p.names)] = labels
	}
	p.names, p.places = append(p.names, h.Name), append(p.places, h.Column-1)
}

// roles sums up how a column is used.
type roles struct {
	as    [formula.AsText + 1]bool
	texts []string // that it is compared with
	count int
}

func rolesOf(uses []formula.Use) map[string]roles {
	all := map[string]roles{}
	for _, use := range uses {
		r := all[use.Name]
		r.as[use.As], r.count = true, r.count+1
		if use.IsCompared {
			r.texts = append(r.texts, use.Text)
		}
		all[use.Name] = r
	}
	return all
}

// planColumns decides how each column is read. Where the formulas leave that open, the cells decide.
func planColumns(run *spec.Run, cells cells, options table.Options, headers []Header, uses []formula.Use, why purpose) (columnPlan, error) {
	plan := columnPlan{labels: map[int]*table.Labels{}}
	contents, err := contentsOf(run, cells, options)
	if err != nil {
		return plan, err
	}
	byName := rolesOf(uses)
	for _, h := range headers {
		r, known := byName[h.Name], run.Data.Labels[h.Name]
		holdsText := contents != nil && contents[h.Column-1] == table.Textual
		asLabels := r.as[formula.AsText] || r.as[formula.AsEither] && (holdsText || known != nil)
		switch {
		case run.Discover.Kind == spec.Classification && h.Name == run.Discover.Target[0]:
			plan.add(h, &table.Labels{Case: run.Data.Case, Classes: true})
		case !asLabels, !holdsText && (r.as[formula.AsNumber] || r.as[formula.AsEither]):
			plan.add(h, nil)
		}
		if asLabels {
			onlyParts := h.Name == run.ODE.By && r.count == 1 // A new label is then just another trajectory.
			plan.add(h, &table.Labels{Case: run.Data.Case, Known: known, Closed: why == predicting && known != nil && !onlyParts, Meant: r.texts})
		}
	}
	return plan, nil
}

// contentsOf says what each column of the table holds. It is nil for a run that has no use for text.
func contentsOf(run *spec.Run, cells cells, options table.Options) ([]table.Content, error) {
	all, err := allFormulas(run)
	hasText := len(groupings(run)) > 0 || slices.ContainsFunc(run.Variables, spec.Variable.IsText)
	if err != nil || !hasText && !slices.ContainsFunc(all, (*formula.Formula).MayUseText) {
		return nil, err
	}
	return cells.Contents(options)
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
