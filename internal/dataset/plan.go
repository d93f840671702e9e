package dataset

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/table"
	"github.com/skerry-ea/skerry/spec"
)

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
