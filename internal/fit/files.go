package fit

import (
	"io"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/spec"
)

// ResidualsFile is the name of the file that Files gives.
const ResidualsFile = "residuals.csv"

// Files gives the rows as CSV: the columns that the fit uses, and for each response its value, its model and their difference.
func (f *Fit) Files(variables spec.Values) []answer.File {
	return []answer.File{{Name: ResidualsFile, Write: func(to io.Writer) error {
		return dataset.WriteCSV(to, f.Data, f.residualColumns(variables.Numbers())...)
	}}}
}

func (f *Fit) residualColumns(values []float64) (columns []dataset.Computed) {
	var block []observation // All the columns are asked for one block, before any for the next.
	for i, r := range f.responses {
		suffix := ""
		if len(f.responses) > 1 {
			suffix = "_" + r.Name
		}
		add := func(heading string, cell func(observation) float64) {
			columns = append(columns, dataset.BlockColumn(heading+suffix, func(from, to int) []float64 {
				if block == nil || block[0].row != from {
					block = f.observe(values, f.models, from, to)
				}
				cells := make([]float64, to-from)
				for row := range cells {
					cells[row] = cell(block[row*len(f.responses)+i])
				}
				return cells
			}))
		}
		add("observed", func(o observation) float64 { return o.observed })
		add("fitted", func(o observation) float64 { return o.model })
		add("residual", func(o observation) float64 { return o.observed - o.model })
		if r.hasKnownVariance() {
			add("standardised", r.standardise)
		}
	}
	return columns
}
