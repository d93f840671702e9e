package front

import (
	"io"
	"slices"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/spec"
)

// File is the name of the table of a front in a run's folder.
const File = "front.csv"

// Files gives a front as CSV, with a row for each point: its objectives, its variables, its outputs and its report.
func Files(points []spec.FrontPoint) []answer.File {
	return []answer.File{{Name: File, Write: func(to io.Writer) error {
		var columns []dataset.Computed
		var rows [][]float64
		for _, p := range points {
			rows = append(rows, valuesOf(p).Numbers())
		}
		column := func(j int) (numbers []float64) {
			for _, row := range rows {
				numbers = append(numbers, row[j])
			}
			return numbers
		}
		for k, v := range valuesOf(points[0]) {
			for i := range v.Numbers {
				if v.IsText() {
					columns = append(columns, textColumn(points, k, i))
				} else {
					columns = append(columns, dataset.NumberColumn(v.ElementName(i), column(len(columns))).WithGaps())
				}
			}
		}
		first := dataset.Column{Name: points[0].Objectives[0].Name, Numbers: column(0)}
		return dataset.WriteCSV(to, dataset.Data{Columns: []dataset.Column{first}}, columns[1:]...)
	}}}
}

// textColumn has the ith text of each point's kth value.
func textColumn(points []spec.FrontPoint, k, i int) dataset.Computed {
	rows, texts := make([]float64, len(points)), make([]string, len(points))
	for row, p := range points {
		rows[row], texts[row] = float64(row), valuesOf(p)[k].Text(i)
	}
	return dataset.LabelColumn(valuesOf(points[0])[k].ElementName(i), rows, texts)
}

// valuesOf leaves out an output that has the name of an objective, which is mostly that very output. The result has both.
func valuesOf(p spec.FrontPoint) spec.Values {
	outputs := slices.DeleteFunc(slices.Clone(p.Outputs), func(v spec.Value) bool { return p.Objectives.Array(v.Name) != nil })
	values := slices.Concat(p.Objectives, p.Variables, outputs)
	if p.Report != nil {
		values = append(values, p.Report.Values...)
	}
	return values
}
