package symbols

import (
	"fmt"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/spec"
)

// ODE is a run's differential equations. They are the last of its Let, since they may use
// every other entry; but their names come before all entries, which may use those.
type ODE struct {
	formula.Equations // without the rows
	Time, By          string
	States            []string

	names   []string      // that it defines
	columns []formula.Use // that every row needs
}

// ODEOf returns the differential equations among some definitions, or nil.
func ODEOf(let []Definition) *ODE {
	if len(let) == 0 {
		return nil
	}
	return let[len(let)-1].ODE
}

// Columns are those that every row needs.
func (o *ODE) Columns() []formula.Use { return slices.Clone(o.columns) }

// defined lists the names that the equations define. There may be no equations.
func (o *ODE) defined() []string {
	if o == nil {
		return nil
	}
	return o.names
}

// Rough returns the formulas with a looser and quicker integration, for a search.
func (f Formulas) Rough() Formulas {
	rough := *ODEOf(f.Let)
	rough.Rough = true
	f.Let = slices.Clone(f.Let)
	f.Let[len(f.Let)-1].ODE = &rough
	return f
}

// odeParser keeps every formula that it reads, and the first fault.
type odeParser struct {
	all []*formula.Formula
	err error
}

// parse gives nil for no text.
func (p *odeParser) parse(key, text string) (f *formula.Formula) {
	if text != "" && p.err == nil {
		f, p.err = formula.Parse(key, text)
		p.all = append(p.all, f)
	}
	return f
}

// withODE appends the run's equations to its definitions, if it has any.
func withODE(run *spec.Run, let []Definition) ([]Definition, error) {
	written := run.ODE
	if !written.IsSet() {
		return let, nil
	}
	o, p := &ODE{Time: written.Time, By: written.By}, odeParser{}
	o.From, o.To = p.parse("ode.from", written.From), p.parse("ode.to", written.To)
	for _, s := range written.States {
		key := "ode.states." + s.Name
		o.States, o.Starts, o.Rates = append(o.States, s.Name), append(o.Starts, p.parse(key+".start", s.Start)), append(o.Rates, p.parse(key+".rate", s.Rate))
	}
	for i, e := range written.Events {
		var event formula.Event
		for j, at := range e.At {
			event.At = append(event.At, p.parse(fmt.Sprintf("ode.events.%d.at.%d", i, j), at))
		}
		for _, name := range o.States {
			event.Set = append(event.Set, p.parse(fmt.Sprintf("ode.events.%d.set.%s", i, name), e.Set[name]))
		}
		o.Events = append(o.Events, event)
	}
	if p.err != nil {
		return nil, p.err
	}
	o.names = slices.Clone(o.States)
	if run.IsFit() {
		o.columns = append(o.columns, formula.UseAt("ode.time", o.Time))
	} else if o.Time != "" {
		o.names = append(o.names, o.Time)
	}
	if o.By != "" {
		o.columns = append(o.columns, formula.UseAt("ode.by", o.By).Naming(o.By, formula.AsText))
	}
	return append(let, Definition{Formula: formula.List(p.all), ODE: o}), o.checkNames(run.Variables, let)
}

// checkNames refuses a name that would have two meanings.
func (o *ODE) checkNames(variables []spec.Variable, let []Definition) error {
	others := map[string]string{}
	for _, v := range variables {
		others[v.Name] = "a variable"
	}
	for _, d := range let {
		others[d.Name] = "an entry of let"
	}
	for _, name := range o.States {
		if others[name] != "" {
			return Errorf("ode.states."+name, "%q names both a state and %s; rename one, as in %[1]s0 for a start", name, others[name])
		}
	}
	if others[o.Time] != "" {
		return Errorf("ode.time", "%q names both the time and %s", o.Time, others[o.Time])
	}
	if others[o.By] != "" {
		return Errorf("ode.by", "%q is %s, and ode.by needs a column of the data", o.By, others[o.By])
	}
	return nil
}

// withoutEquations leaves of differential equations only their names and the columns that every row needs.
func withoutEquations(let []Definition) []Definition {
	if ODEOf(let) != nil {
		let = slices.Clone(let)
		let[len(let)-1].Formula = formula.List(nil)
	}
	return let
}
