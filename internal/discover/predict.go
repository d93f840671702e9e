package discover

import (
	"io"
	"slices"

	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// Predict writes a model for each row of the run's data file. A classifier gives its class, and a
// circuit a column for each output.
func Predict(to io.Writer, run *spec.Run, model *spec.Model) error {
	var names []formula.Use
	for _, input := range run.Discover.Inputs {
		if slices.ContainsFunc(slices.Concat(model.Let, model.Outputs), func(d spec.Definition) bool {
			f, err := formula.Parse("model", d.Formula)
			return err == nil && symbols.Used(f.Uses())[input]
		}) {
			names = append(names, formula.UseAt("discover.inputs", input))
		}
	}
	if names == nil { // The model is a constant, and any column will count the rows.
		names = append(names, formula.UseAt("discover.inputs", run.Discover.Inputs[0]))
	}
	data, _, err := dataset.ReadNewRows(run, names, nil)
	if err == nil && run.Discover.Kind == spec.Circuit {
		err = onlyBits(data)
	}
	if err != nil {
		return err
	}
	outputs, err := evaluate(model, data)
	if err != nil {
		return err
	}
	columns := predictions(run.Discover.Kind, model, outputs)
	for i := range columns {
		columns[i] = columns[i].Needing(data.Columns)
	}
	return dataset.WriteCSV(to, data, columns...)
}

func predictions(kind string, model *spec.Model, outputs [][]float64) (columns []dataset.Computed) {
	switch kind {
	case spec.Circuit:
		for i, output := range outputs {
			columns = append(columns, dataset.NumberColumn(model.Outputs[i].Name, output))
		}
		return columns
	case spec.Classification:
		winners := make([]float64, len(outputs[0]))
		for row := range winners {
			winners[row] = float64(winner(outputs, row))
		}
		var classes []string
		for _, class := range model.Outputs {
			classes = append(classes, class.Name)
		}
		return []dataset.Computed{dataset.LabelColumn("predicted", winners, classes)}
	default:
		return []dataset.Computed{dataset.NumberColumn("predicted", outputs[0])}
	}
}
