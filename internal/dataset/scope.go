package dataset

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/internal/table"
	"github.com/skerry-ea/skerry/spec"
)

// RowScope names the variables, the entries of let, and each column as one number of the current row.
func (d Data) RowScope(variables []spec.Variable, let []symbols.Definition) (*formula.Scope, error) {
	return d.MixedScope(Data{}, variables, let)
}

// ArrayScope is RowScope with each column as an array.
func (d Data) ArrayScope(variables []spec.Variable, let []symbols.Definition) (*formula.Scope, error) {
	return Data{}.MixedScope(d, variables, let)
}

// MixedScope is d's RowScope, with the columns of another table as arrays.
func (d Data) MixedScope(whole Data, variables []spec.Variable, let []symbols.Definition) (*formula.Scope, error) {
	var arrays [][]float64
	columns := slices.Concat(d.Columns, whole.Columns)
	for _, column := range columns {
		arrays = append(arrays, column.Numbers)
	}
	for _, definition := range let {
		if definition.Matrix != nil {
			arrays = append(arrays, definition.Matrix.Numbers)
		}
	}
	scope := formula.NewScope(joined(arrays)...)
	labels, first := map[string]*formula.Labels{}, 0
	for i, c := range columns {
		nameNumbers, nameLabels := scope.Column, scope.LabelColumn
		if i >= len(d.Columns) {
			nameNumbers, nameLabels = scope.Array, scope.LabelArray
		}
		if c.Labels == nil {
			nameNumbers(c.Name, first, len(c.Numbers))
		} else {
			labels[c.Name] = formula.NewLabels(c.Name, c.Labels, table.LabelKey)
			nameLabels(first, len(c.Numbers), labels[c.Name])
		}
		first += len(c.Numbers)
	}
	nameVariables(scope, variables, labels)
	if o := symbols.ODEOf(let); o != nil {
		if err := d.nameStates(scope, o); err != nil {
			return nil, err
		}
	}
	for _, definition := range let {
		if definition.ODE != nil {
			return scope, d.integrate(scope, variables, let)
		}
		if m := definition.Matrix; m != nil {
			scope.Block(definition.Name, first, m.Shape()...)
			first += len(m.Numbers)
		} else if err := scope.Define(definition.Name, definition.Formula); err != nil {
			return nil, err
		}
	}
	return scope, nil
}

// nameVariables takes the labels of the columns that the scope has.
func nameVariables(scope *formula.Scope, variables []spec.Variable, labels map[string]*formula.Labels) {
	first := 0
	for _, v := range variables {
		var choices *formula.Labels
		if v.IsText() {
			choices = formula.NewChoices(v.Name, v.Texts, table.LabelKey)
		}
		switch {
		case v.Labels != nil:
			if labels[v.Per] == nil {
				labels[v.Per] = formula.NewLabels(v.Per, v.Labels, table.LabelKey)
			}
			scope.GenesPerLabel(v.Name, first, v.Count, labels[v.Per], choices)
		case v.IsText():
			scope.TextGenes(v.Name, first, v.Count, choices)
		case v.IsPermutation():
			scope.Permutation(v.Name, first, v.Count)
		case v.Count > 0:
			scope.Genes(v.Name, first, v.Count)
		default:
			scope.Gene(v.Name, first)
		}
		first += v.Genes()
	}
}

// joined returns arrays end to end, without a copy if they lie so.
func joined(arrays [][]float64) (all []float64) {
	for i, array := range arrays {
		switch end := len(all) + len(array); {
		case i == 0:
			all = array
		case end <= cap(all) && &all[:end][len(all)] == &array[0]:
			all = all[:end]
		default:
			return slices.Concat(arrays...)
		}
	}
	return all
}
