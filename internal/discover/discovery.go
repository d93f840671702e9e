// Package discover is the kind of run that looks for a formula, a classifier or a
// circuit: its rows, its archive, and the choice of a model from that.
package discover

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/discover/genome"
	"github.com/skerry-ea/skerry/spec"
)

// Discovery is a search for a graph.
//
// A circuit's outputs are its targets. Otherwise they are features, and the
// model is their best linear combination: for a classifier, one for each class.
type Discovery struct {
	spec.Discover
	Layout   genome.Layout
	Training Rows     // in a random order
	Classes  []string // of a classifier

	holdout Rows
	rows    int          // training and held out
	target  *float64     // stop.target
	isTimed bool         // the run has a stop.time
	nearest func() []int // for each of the first training rows, the nearest other
	spread  float64      // the mean loss of always giving a regression's mean
}

// New splits the rows into training and held-out ones. It fills in the defaults that follow from the kind, in the run too.
func New(run *spec.Run, data dataset.Data) (*Discovery, error) {
	settings, names := &run.Discover, core.FunctionNames()
	if len(data.Columns) != len(settings.Inputs)+len(settings.Target) || len(settings.Inputs) == 0 || settings.Kind == "" {
		return nil, run.ErrorAt("discover", 0, "the data does not have the columns of the inputs and the targets")
	}
	refuse := func(key, format string, args ...any) error {
		return run.ErrorAt("discover."+key, 0, fmt.Sprintf(format, args...))
	}
	l, allowed := genome.Layout{Inputs: len(settings.Inputs), Constants: 4, Outputs: 3, Nodes: 128}, names[:genome.And]
	functions, holdout := names[:genome.Pow], 0.2
	switch settings.Kind {
	case spec.Regression:
		settings.Loss = cmp.Or(settings.Loss, "squared")
	case spec.Classification:
		l.Constants, l.Outputs, l.Nodes = 8, 20, 256
	case spec.Circuit:
		l.Constants, l.Outputs, l.Nodes, holdout = 0, len(settings.Target), 512, 0
		allowed, functions = names[genome.And:], names[genome.And:]
	}
	if len(settings.Functions) == 0 {
		settings.Functions = functions
	}
	settings.Holdout, settings.Nodes = cmp.Or(settings.Holdout, &holdout), cmp.Or(settings.Nodes, l.Nodes)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(settings.Functions))) {
		if !slices.Contains(allowed, name) {
			return nil, refuse("functions", "a %s cannot use %q; it has %q", settings.Kind, name, allowed)
		}
		l.Functions = append(l.Functions, genome.Function(slices.Index(names, name)))
	}
	l.Nodes = settings.Nodes
	switch {
	case settings.Kind != spec.Regression && settings.Loss != "":
		return nil, refuse("loss", "only a regression has a loss")
	case settings.Kind == spec.Circuit && *settings.Holdout != 0:
		return nil, refuse("holdout", "a circuit must be right in every row, so it holds none out")
	}
	d := &Discovery{Discover: *settings, Layout: l, rows: data.Rows(), target: run.Stop.Target, isTimed: run.Stop.Time > 0}
	d.nearest = sync.OnceValue(func() []int { return nearestRows(d.Training.First(patternRows)) })
	if err := d.splitRows(data); err != nil {
		return nil, refuse("target", "%v", err)
	}
	return d, nil
}

// splitRows checks the data and splits its rows, or says what is wrong with it.
func (d *Discovery) splitRows(data dataset.Data) error {
	if err := onlyBits(data); d.Kind == spec.Circuit && err != nil {
		return err
	}
	var all Rows
	for i, c := range data.Columns {
		if i < d.Layout.Inputs {
			all.Inputs = append(all.Inputs, c.Numbers)
		} else {
			all.Targets = append(all.Targets, c.Numbers)
		}
	}
	strata := make([]float64, all.Count())
	if d.Kind == spec.Classification {
		strata, all.Targets = all.Targets[0], nil
		for code, label := range data.Labels {
			if member := indicator(strata, float64(code)); slices.Contains(member, 1) {
				d.Classes, all.Targets = append(d.Classes, label), append(all.Targets, member)
			}
		}
		if len(d.Classes) < 2 {
			return errors.New("a classification needs at least two classes")
		}
		if len(d.Classes) > max(4, all.Count()/2) {
			return fmt.Errorf("most rows are a class of their own, such as %q; a target of numbers must hold nothing else, such as a unit", d.Classes[0])
		}
	}
	d.Training, d.holdout = split(all, strata, *d.Holdout)
	if d.Kind == spec.Regression {
		target := d.Training.Targets[0]
		d.spread = d.meanLoss(slices.Repeat([]float64{stat.Mean(target, nil)}, len(target)), target)
		if floats.Max(target) == floats.Min(target) {
			return errors.New("the target is the same in every row that the search would see")
		}
		if d.spread < 1e-290 || d.spread > 1e290 {
			return errors.New("the target is too large, or too small, for its errors to be squared; change its unit")
		}
	}
	return nil
}

// onlyBits refuses data with a number other than 0 and 1. A value may be missing.
func onlyBits(data dataset.Data) error {
	for _, c := range data.Columns {
		if at := slices.IndexFunc(c.Numbers, func(x float64) bool { return x != 0 && x != 1 && !math.IsNaN(x) }); at >= 0 {
			return fmt.Errorf("a circuit's columns hold only 0 and 1, and %s is %v in %s", c.Name, c.Numbers[at], data.Place(at))
		}
	}
	return nil
}

func indicator(column []float64, value float64) []float64 {
	is := make([]float64, len(column))
	for row, x := range column {
		if x == value {
			is[row] = 1
		}
	}
	return is
}
