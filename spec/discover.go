package spec

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/suggest"
)

// Discover asks for a formula, a classifier or a circuit that gives a table's
// target from its other columns. docs/discover.md describes it.
type Discover struct {
	Target    []string `yaml:"target"` // only a circuit has several
	Kind      string   `yaml:"kind" among:"regression classification circuit"`
	Inputs    []string `yaml:"inputs"`
	Functions []string `yaml:"functions"`
	Loss      string   `yaml:"loss" among:"squared absolute"`
	Holdout   *float64 `yaml:"holdout"` // the share of the rows that the search does not see
	Nodes     int      `yaml:"nodes"`   // the most that a graph may have
}

// The kinds of discovery.
const (
	Regression     = "regression"
	Classification = "classification"
	Circuit        = "circuit"
)

// Discovers reports whether the run is a discovery.
func (r *Run) Discovers() bool { return !reflect.ValueOf(r.Discover).IsZero() }

const maxNodes, maxTargets = 10_000, 64

// discover checks a discovery. Its kind, if not given, is settled when the data is read.
func (c *checker) discover(run *Run) {
	d := &run.Discover
	c.require(len(d.Target) > 0, "discover", "needs a target: the column to explain")
	c.require(run.Data.IsSet(), "discover", `needs a table, such as "data: table.csv"`)
	c.require(len(d.Target) <= maxTargets, "discover.target", "may have at most %d columns", maxTargets)
	if len(d.Target) > 1 {
		d.Kind = cmp.Or(d.Kind, "circuit")
		c.require(d.Kind == "circuit", "discover.target", "is one column, except for a circuit")
	}
	for _, given := range []struct {
		key   string
		value any
	}{{"minimize", run.Minimize}, {"maximize", run.Maximize}, {"objectives", run.Objectives}, {"fit", run.IsFit()}, {"report", run.Report}, {"variables", run.Variables}, {"let", run.Let}, {"subject_to", run.SubjectTo}} {
		c.require(reflect.ValueOf(given.value).IsZero(), given.key,
			"cannot stand beside discover, which finds a formula of the columns by itself; to go on with that formula, paste it into the fit of another run")
	}
	c.require(cmp.Or(run.Algorithm.Name, "auto") == "auto", "algorithm", "cannot be chosen for discover")
	c.require(run.Population.Layout == "", "population.layout", "cannot be chosen for discover")
	c.require(run.Stop.Spread == nil, "stop.spread", "has no meaning for discover")
	c.within("discover.holdout", d.Holdout, 0, 0.9)
	c.count("discover.nodes", d.Nodes, 0, maxNodes)
	c.count("population.size", run.Population.Size, 0, 64)

	// YAML keeps a bare * and - for itself.
	words := map[string]string{"add": "+", "sub": "-", "mul": "*", "div": "/", "^": "pow", "**": "pow", "less": "<", ">": "<"}
	d.Functions = slices.Clone(d.Functions)
	for i, name := range d.Functions {
		d.Functions[i] = cmp.Or(words[strings.ToLower(name)], strings.ToLower(name))
		if known := core.FunctionNames(); !slices.Contains(known, d.Functions[i]) && c.err == nil {
			c.err = run.ErrorAt(fmt.Sprint("discover.functions.", i), 0, fmt.Sprintf("unknown function %q%s", name, suggest.HintOrList(name, known)))
		}
	}
}
