package problem

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/spec"
)

// IsFit reports whether the problem is a fit.
func (p *Problem) IsFit() bool { return p.fit != nil }

// WriteResiduals writes a fit's rows as CSV: the columns that it uses, the
// response, the model and their difference.
func (p *Problem) WriteResiduals(to io.Writer, values []float64) error {
	return p.writeRows(to, values, []string{"observed", "fitted", "residual"}, p.fit.response, p.fit.model, p.fit.residual)
}

// Predict writes the model of a fit or a discovery for each row of the run's data file, as CSV
// beside the columns that it uses. The file needs only those. A row that lacks
// a value keeps its place, with an empty prediction.
func Predict(to io.Writer, run *spec.Run, result spec.Result) error {
	if run.Discovers() && result.Model != nil {
		return predictModel(to, run, result.Model)
	}
	variables := result.Variables
	f, err := parseFormulas(run)
	if err != nil {
		return locate(run, err)
	}
	let := neededBy(f.model, f.let)
	names := freeNames(run, let, f.model)
	p := &Problem{Run: run}
	if p.Data, err = readNewRows(run, names); err != nil {
		return err
	} else if len(p.Data.Columns) == 0 {
		return run.ErrorAt("fit", 0, "the model uses no column, so it is the same for every row")
	}
	scope, err := newScope(run, let, p.Data)
	if err != nil {
		return locate(run, err)
	}
	model, err := scope.Bind(f.model)
	if err != nil {
		return locate(run, err)
	}
	var values []float64
	for _, v := range run.Variables {
		if len(variables.Array(v.Name)) != v.Genes() {
			return run.ErrorAt("variables."+v.Name, 0, "the result has no value for "+v.Name)
		}
		values = append(values, variables.Array(v.Name)...)
	}
	return p.writeRows(to, values, []string{"predicted"}, scope.Series(model.ForEachRow()))
}

// readNewRows reads every row of a table that has only the named columns.
func readNewRows(run *spec.Run, names []formula.Use) (Data, error) {
	run.Data.Columns, run.Data.Where = maps.Clone(run.Data.Columns), ""
	maps.DeleteFunc(run.Data.Columns, func(name, _ string) bool { return !isUsed(name, names) })
	return readData(run, names, true)
}

// unlike adds underscores to a name until it is none of the others.
func unlike(name string, others []string) string {
	for slices.Contains(others, name) {
		name += "_"
	}
	return name
}

// neededBy picks the definitions that a formula uses, directly or through others.
func neededBy(f *formula.Formula, let []definition) (needed []definition) {
	uses := f.Uses()
	for _, d := range slices.Backward(let) {
		if slices.ContainsFunc(uses, func(use formula.Use) bool { return use.Name == d.name }) {
			needed, uses = append(needed, d), append(uses, d.Uses()...)
		}
	}
	slices.Reverse(needed)
	return needed
}

// writeRows writes the data and some series. Every heading is a name of the
// formula language, which no spreadsheet takes for a formula of its own.
func (p *Problem) writeRows(to io.Writer, values []float64, names []string, series ...formula.Series) error {
	var header []string
	for _, c := range p.Data.Columns {
		header = append(header, c.Name)
	}
	for _, name := range names {
		header = append(header, unlike(name, header))
	}
	out := bufio.NewWriter(to)
	fmt.Fprintln(out, strings.Join(header, ","))
	for from, to := range p.blocks {
		var columns [][]float64
		for _, c := range p.Data.Columns {
			columns = append(columns, c.Numbers[from:to])
		}
		for _, s := range series {
			columns = append(columns, s.Rows(values, from, to))
		}
		for row := range to - from {
			line, complete := out.AvailableBuffer(), true
			for k, column := range columns {
				isData := k < len(p.Data.Columns)
				if missing := isData && math.IsNaN(column[row]); missing {
					complete = false
				} else if isData || complete {
					line = strconv.AppendFloat(line, column[row], 'g', -1, 64)
				}
				line = append(line, ',')
			}
			line[len(line)-1] = '\n'
			if _, err := out.Write(line); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}
