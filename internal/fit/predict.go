package fit

import (
	"io"

	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// Predict writes the model, at the values of its variables, for each row of the run's data file.
func Predict(to io.Writer, run *spec.Run, variables spec.Values) error {
	f, err := symbols.Parse(run)
	if err != nil {
		return symbols.Locate(run, err)
	}
	let := symbols.NeededBy(f.Responses[0].Model, f.Let)
	names := symbols.FreeNames(run.Variables, let, f.Responses[0].Model)
	data, err := dataset.ReadNewRows(run, names)
	if err != nil {
		return err
	} else if len(data.Columns) == 0 {
		return run.ErrorAt("fit", 0, "the model uses no column, so it is the same for every row")
	}
	scope, err := data.RowScope(run.Variables, let)
	if err != nil {
		return symbols.Locate(run, err)
	}
	model, err := scope.Bind(f.Responses[0].Model)
	if err != nil {
		return symbols.Locate(run, err)
	}
	var values []float64
	for _, v := range run.Variables {
		if len(variables.Array(v.Name)) != v.Genes() {
			return run.ErrorAt("variables."+v.Name, 0, "the result has no value for "+v.Name)
		}
		values = append(values, variables.Array(v.Name)...)
	}
	return dataset.WriteCSV(to, data, dataset.SeriesColumn("predicted", scope.Series(model.ForEachRow()), values).Needing(data.Columns))
}
