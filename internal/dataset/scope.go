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
	return d.scope((*formula.Scope).Column, (*formula.Scope).LabelColumn, variables, let)
}

// ArrayScope is RowScope with each column as an array.
func (d Data) ArrayScope(variables []spec.Variable, let []symbols.Definition) (*formula.Scope, error) {
	return d.scope((*formula.Scope).Array, (*formula.Scope).LabelArray, variables, let)
}

func (d Data) scope(
	nameColumn func(s *formula.Scope, name string, first, length int), nameLabels func(s *formula.Scope, first, length int, labels *formula.Labels),
	variables []spec.Variable, let []symbols.Definition,
) (*formula.Scope, error) {
	var arrays [][]float64
	for _, column := range d.Columns {
		arrays = append(arrays, column.Numbers)
	}
	for _, definition := range let {
		if definition.Matrix != nil {
			arrays = append(arrays, definition.Matrix.Numbers)
		}
	}
	scope := formula.NewScope(joined(arrays)...)
	labels := map[string]*formula.Labels{}
	for i, column := range d.Columns {
		if column.Labels == nil {
			nameColumn(scope, column.Name, i*d.Rows(), d.Rows())
			continue
		}
		labels[column.Name] = formula.NewLabels(column.Name, column.Labels, table.LabelKey)
		nameLabels(scope, i*d.Rows(), d.Rows(), labels[column.Name])
	}
	first := 0
	for _, v := range variables {
		switch {
		case v.Labels != nil:
			if labels[v.Per] == nil {
				labels[v.Per] = formula.NewLabels(v.Per, v.Labels, table.LabelKey)
			}
			scope.GenesPerLabel(v.Name, first, v.Count, labels[v.Per])
		case v.Count > 0:
			scope.Genes(v.Name, first, v.Count)
		default:
			scope.Gene(v.Name, first)
		}
		first += v.Genes()
	}
	first = len(d.Columns) * d.Rows()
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
