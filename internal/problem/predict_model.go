package problem

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/spec"
)

// predictModel is Predict for a discovery. A classifier gives its class, and a
// circuit a column for each output.
func predictModel(to io.Writer, run *spec.Run, model *spec.Model) error {
	var names []formula.Use
	for _, input := range run.Discover.Inputs {
		if slices.ContainsFunc(slices.Concat(model.Let, model.Outputs), func(d spec.Definition) bool {
			f, err := formula.Parse("model", d.Formula)
			return err == nil && isUsed(input, f.Uses())
		}) {
			names = append(names, formula.UseAt("discover.inputs", input))
		}
	}
	if names == nil { // The model is a constant, and any column will count the rows.
		names = append(names, formula.UseAt("discover.inputs", run.Discover.Inputs[0]))
	}
	data, err := readNewRows(run, names)
	if err == nil && run.Discover.Kind == Circuit {
		err = onlyBits(data)
	}
	if err != nil {
		return err
	}
	outputs, err := evaluate(model, data)
	if err != nil {
		return err
	}
	var header []string
	for _, c := range data.Columns {
		header = append(header, c.Name)
	}
	if run.Discover.Kind != Circuit {
		header = append(header, unlike("predicted", header))
	}
	for i := 0; run.Discover.Kind == Circuit && i < len(outputs); i++ {
		header = append(header, asText(model.Outputs[i].Name))
	}
	out := csv.NewWriter(to)
	_ = out.Write(header) // Error tells.
	for row := range data.Rows() {
		var cells []string
		for _, c := range data.Columns {
			cells = append(cells, cell(c.Numbers[row]))
		}
		switch {
		case lacks(data.Columns, row):
			cells = append(cells, make([]string, len(header)-len(cells))...)
		case run.Discover.Kind == Classification:
			cells = append(cells, asText(model.Outputs[winner(outputs, row)].Name))
		default:
			for _, output := range outputs {
				cells = append(cells, cell(output[row]))
			}
		}
		_ = out.Write(cells)
	}
	out.Flush()
	return out.Error()
}

func cell(x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// asText keeps a spreadsheet from taking a label for a formula of its own.
func asText(label string) string {
	if _, notNumber := strconv.ParseFloat(label, 64); notNumber != nil && strings.IndexAny(label, "=+-@") == 0 {
		return "'" + label
	}
	return label
}
