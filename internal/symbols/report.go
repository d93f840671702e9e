package symbols

import (
	"maps"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/spec"
)

// parseReport reads the entries of report, whose names may be any text.
func parseReport(report []spec.Definition) (parsed []Definition, err error) {
	for _, d := range report {
		f, err := formula.Parse("report."+d.Name, d.Formula)
		if err != nil {
			return nil, err
		}
		parsed = append(parsed, Definition{Name: d.Name, Formula: f})
	}
	return parsed, nil
}

// linkReport lets each entry of report use those above it, where the run has no other meaning for the name.
// One that is used joins let, under a name that no formula can spell, so it hides no column from the model.
func (f *Formulas) linkReport(variables []spec.Variable) {
	taken := namesOf(variables)
	for _, d := range f.Let {
		taken[d.Name] = true
	}
	for _, name := range ODEOf(f.Let).defined() {
		taken[name] = true
	}
	hidden, used := map[string]string{}, map[string]bool{}
	for _, d := range f.Report {
		d.Rename(hidden)
		maps.Copy(used, Used(d.Uses()))
		if !taken[d.Name] {
			hidden[d.Name] = "report." + d.Name
		}
	}
	var linked []Definition
	for _, d := range f.Report {
		if used[hidden[d.Name]] {
			linked = append(linked, Definition{Name: hidden[d.Name], Formula: d.Formula})
		}
	}
	end := len(f.Let)
	if ODEOf(f.Let) != nil {
		end-- // The equations stay last.
	}
	f.Let = slices.Insert(f.Let, end, linked...)
}
