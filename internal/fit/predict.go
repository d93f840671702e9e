package fit

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// Prediction says which new rows to apply an answer to, and how.
type Prediction struct {
	Table  string // the path of the rows
	Folder string // the run's, or empty if that has no copy of just its rows
	Digest string // of the run's problem
	Bands  bool

	Note func(string) // is told what was assumed or left out; it may be nil
}

func (p Prediction) note(format string, args ...any) {
	if p.Note != nil {
		p.Note(fmt.Sprintf(format, args...))
	}
}

// curve is something to predict: the model of a response, or a state.
type curve struct {
	heading string
	suffix  string // of the headings of its bands

	symbols.Response // of a state, only the Model

	series formula.Series
	needs  []dataset.Column
}

// curvesOf lists the responses, and then the states.
func curvesOf(f symbols.Formulas) (curves []curve) {
	for _, r := range f.Responses {
		suffix := ""
		if len(f.Responses) > 1 {
			suffix = "_" + r.Name
		}
		curves = append(curves, curve{heading: "predicted" + suffix, suffix: suffix, Response: r})
	}
	if o := symbols.ODEOf(f.Let); o != nil {
		for _, name := range o.States {
			curves = append(curves, curveNamed(name))
		}
	}
	return curves
}

// predictor is some curves at the values of an answer.
type predictor struct {
	Prediction
	run    *spec.Run
	all    symbols.Formulas
	curves []curve
	models []*formula.Formula   // of the curves
	let    []symbols.Definition // that those need
	values []float64
}

func (p Prediction) start(run *spec.Run, variables spec.Values) (*predictor, error) {
	f, err := symbols.Parse(run)
	if err != nil {
		return nil, err
	}
	pr := &predictor{Prediction: p, run: run, all: f, curves: curvesOf(f)}
	for _, c := range pr.curves {
		pr.models = append(pr.models, c.Model)
	}
	pr.let = symbols.NeededByAll(pr.models, f.Let)
	for _, v := range run.Variables {
		numbers, err := v.NumbersIn(variables)
		if err != nil {
			return nil, run.ErrorAt("variables."+v.Name, 0, "the result has "+err.Error())
		}
		pr.values = append(pr.values, numbers...)
	}
	return pr, nil
}

// WriteFit writes a resolved fit's models, and any states and bands, for each row.
func (p Prediction) WriteFit(to io.Writer, run *spec.Run, result spec.Result) error {
	pr, err := p.start(run, result.Variables)
	if err != nil {
		return err
	}
	var ofNoise []formula.Use
	if p.Bands {
		if result.Fit == nil || result.Fit.Covariance == nil {
			return &spec.Error{Message: "there are no bands, since the result has no covariance: the run has not finished, or its notes say why it has no standard errors, or an earlier Skerry made it and it must be run again"}
		}
		ofNoise = pr.noiseUses()
	}
	uses := symbols.FreeUses(run.Variables, pr.let, pr.models...)
	data, absent, err := pr.read(uses, ofNoise)
	if err != nil {
		return err
	}
	inputs := data
	inputs.Columns = data.Only(uses)
	if len(inputs.Columns) == 0 {
		return run.ErrorAt("fit", 0, "the model uses no column, so it is the same for every row")
	}
	columns, err := pr.bind(inputs, dataset.Data{})
	if err != nil {
		return err
	}
	for _, note := range inputs.UnseenChanges(run.Variables, pr.let) {
		p.note("%s", note)
	}
	if p.Bands {
		bands, err := pr.bands(result.Fit.Covariance, data, absent)
		if err != nil {
			return err
		}
		columns = append(columns, bands...)
	}
	return dataset.WriteCSV(to, inputs, columns...)
}

// WriteStates writes the states of a resolved run that is no fit, at the time in each row. Its own data are arrays.
func (p Prediction) WriteStates(to io.Writer, run *spec.Run, own dataset.Data, result spec.Result) error {
	timed := *run
	timed.Data, timed.ODE.Time = spec.Data{File: p.Table}, cmp.Or(run.ODE.Time, "time")
	pr, err := p.start(&timed, result.Variables)
	if err != nil {
		return err
	}
	times, _, err := dataset.ReadNewRows(&timed, []formula.Use{formula.UseAt("ode.time", timed.ODE.Time)}, nil)
	if err != nil {
		return err
	}
	columns, err := pr.bind(times, own)
	if err != nil {
		return err
	}
	return dataset.WriteCSV(to, times, columns...)
}

// read returns the new rows, and which of the further columns they lack. It makes up
// for a lack of the trajectories' labels, or of what they take from their first rows.
func (pr *predictor) read(uses, further []formula.Use) (data dataset.Data, absent []formula.Use, err error) {
	run, o := *pr.run, symbols.ODEOf(pr.let)
	run.Data.File = pr.Table
	if o == nil {
		return dataset.ReadNewRows(&run, uses, further)
	}
	inEachRow := symbols.Used(symbols.ColumnUses(run.Variables, pr.let, pr.models...))
	needed, optional := partition(uses, func(use formula.Use) bool { return inEachRow[use.Name] && use.Name != o.By })
	data, absent, err = dataset.ReadNewRows(&run, needed, slices.Concat(optional, further))
	if err == nil && symbols.Used(absent)[o.By] {
		data, err = data.ForEachLabel(o.By, run.Data.Labels[o.By])
	}
	inModel := symbols.Used(optional)
	ofFirstRows, absent := partition(absent, func(use formula.Use) bool { return inModel[use.Name] })
	ofFirstRows = slices.DeleteFunc(ofFirstRows, func(use formula.Use) bool { return use.Name == o.By })
	if err != nil || len(ofFirstRows) == 0 {
		return data, absent, err
	}
	data, err = pr.withFittedFirstRows(data, ofFirstRows, o)
	return data, absent, err
}

// withFittedFirstRows adds columns from the copy of the fit's rows in the run's folder.
func (pr *predictor) withFittedFirstRows(data dataset.Data, uses []formula.Use, o *symbols.ODE) (dataset.Data, error) {
	if pr.Folder == "" {
		return data, uses[0].Errorf("the new rows have no column %q", uses[0].Name)
	}
	run := spec.Run{Data: spec.Data{File: filepath.Join(pr.Folder, ResidualsFile), Decimal: ".", Labels: pr.run.Data.Labels}}
	fitted, _, err := dataset.ReadNewRows(&run, slices.Concat(o.Columns(), uses), nil)
	if err != nil {
		return data, uses[0].Errorf("the new rows have no column %q, and the fit's own cannot be read: %v", uses[0].Name, err)
	}
	for _, use := range symbols.FirstUses(uses) {
		pr.note("the new rows have no column %q, so each trajectory has the value that it had in the fit", use.Name)
	}
	return data.WithFirstRows(fitted, uses, o), nil
}

func partition(uses []formula.Use, holds func(formula.Use) bool) (yes, no []formula.Use) {
	for _, use := range uses {
		if holds(use) {
			yes = append(yes, use)
		} else {
			no = append(no, use)
		}
	}
	return yes, no
}

// bind gives each curve its series over some rows, and returns them as columns.
func (pr *predictor) bind(rows, arrays dataset.Data) (columns []dataset.Computed, err error) {
	scope, err := rows.MixedScope(arrays, pr.run.Variables, pr.let)
	if err != nil {
		return nil, err
	}
	for _, note := range rows.Notes() {
		pr.note("%s", note)
	}
	for i := range pr.curves {
		c := &pr.curves[i]
		model, err := scope.Bind(c.Model)
		if err != nil {
			return nil, err
		}
		c.series, c.needs = scope.Series(model.ForEachRow()), rows.Only(symbols.ColumnUses(pr.run.Variables, pr.let, c.Model))
		columns = append(columns, dataset.SeriesColumn(c.heading, c.series, pr.values).Needing(c.needs))
	}
	if failure := scope.Failure(pr.values); failure != "" {
		pr.note("%s; there are no states from then on", failure)
	}
	return columns, nil
}
