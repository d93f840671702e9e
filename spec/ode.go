package spec

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/suggest"
)

// ODE is a system of ordinary differential equations, whose states the run's
// other formulas may use. docs/ode.md describes it.
type ODE struct {
	Time   string     `yaml:"time"` // the name of the time; under a fit, its column
	From   string     `yaml:"from"` // a formula; by default a fit's earliest time, or else 0
	To     string     `yaml:"to"`   // a formula; only without a fit
	By     string     `yaml:"by"`   // a column, each of whose labels has its own trajectory
	States []ODEState `yaml:"states"`
	Events []ODEEvent `yaml:"events"`
}

// ODEState is a quantity that changes in time. Start and Rate are formulas.
type ODEState struct {
	Name  string
	Start string `yaml:"start"`
	Rate  string `yaml:"rate"`
}

// ODEEvent gives some states new values, all computed from those before it.
type ODEEvent struct {
	At  []string          `yaml:"at"`  // formulas, each of a time or an array of times
	Set map[string]string `yaml:"set"` // a formula for each state that changes
}

// IsSet reports whether there are differential equations.
func (o ODE) IsSet() bool { return !reflect.ValueOf(o).IsZero() }

const maxStates, maxEvents = 200, 100

func (o *origin) decodeStates(n *node, into *[]ODEState, path string) error {
	return eachEntry(n, path, func(name, value *node) error {
		if value.kind != mappingNode {
			return name.errorf("%s.%s must be {start: …, rate: …}", path, name.text)
		}
		*into = append(*into, ODEState{Name: name.text})
		return o.decode(value, reflect.ValueOf(&(*into)[len(*into)-1]).Elem(), join(path, name.text))
	})
}

func (c *checker) ode(run *Run) {
	o := run.ODE
	if !o.IsSet() {
		return
	}
	c.require(!run.Discovers(), "ode", "cannot stand beside discover, which finds a formula of the columns and has no use for states")
	objective := run.Objective()
	c.require(!objective.OnHost() && objective.OpenCL == "", "ode", "needs a fit or a formula to use its states; a program, a Go function or OpenCL C cannot see them, and must integrate the equations itself")
	if objective.isSet() || run.HasFront() {
		c.require(o.To != "", "ode", `needs the time at which %s takes the states, such as "to: 10"`, run.ObjectiveKey())
		c.require(o.By == "", "ode.by", "belongs to a fit: without one, a state's name stands for one number")
	} else {
		c.require(o.Time != "", "ode", `needs the column of times, such as "time: t"`)
		c.require(o.To == "", "ode.to", "has no meaning under fit, where each row has its own time")
	}
	c.require(o.Time == "" || formula.IsName(o.Time), "ode.time", "must be a name; data.columns gives one to a header such as %q", o.Time)
	c.require(o.By == "" || o.By != o.Time, "ode.by", "cannot be the column of times")
	c.events(o.Events, c.states(o))
}

// states checks them, and returns their names.
func (c *checker) states(o ODE) (names []string) {
	c.require(len(o.States) > 0, "ode", `needs states, such as "states: {y: {start: 1, rate: -k*y}}"`)
	c.require(len(o.States) <= maxStates, "ode.states", "has %d states, and the most is %d", len(o.States), maxStates)
	for _, s := range o.States {
		key := "ode.states." + s.Name
		c.require(formula.IsName(s.Name), key, "must have a plain name, such as y1")
		c.require(!slices.Contains(names, s.Name), key, "is given twice")
		c.require(s.Name != o.Time, key, "has the name of the time")
		c.require(s.Name != o.By, key, "has the name of the column in ode.by")
		c.require(s.Rate != "", key, `has no rate; one that only events change has "rate: 0"`)
		c.require(s.Start != "", key, "has no start, its value at the first time")
		names = append(names, s.Name)
	}
	return names
}

func (c *checker) events(events []ODEEvent, states []string) {
	c.require(len(events) <= maxEvents, "ode.events", `has more than %d entries; write one for many times, as in "at: [12, 24, 36]"`, maxEvents)
	for i, e := range events {
		key := fmt.Sprint("ode.events.", i)
		c.require(len(e.At) > 0, key, `needs a time, such as "at: 12"`)
		c.require(len(e.Set) > 0, key, `needs states to change, such as "set: {gut: gut + dose}"`)
		for _, name := range slices.Sorted(maps.Keys(e.Set)) {
			c.require(slices.Contains(states, name), key+".set."+name, "is no state%s", suggest.HintOrList(name, states))
		}
	}
}
