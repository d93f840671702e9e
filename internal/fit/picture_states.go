package fit

import (
	"cmp"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// fittedStates draws a fit's states, against the time as the first response that uses them has it.
// Of many trajectories, it takes those that are named in that response's plot.
func (d *drawing) fittedStates(surveys []*survey) []*answer.Plot {
	o, by := symbols.ODEOf(d.formulas.Let), d.trajectories()
	first := surveys[max(0, slices.IndexFunc(surveys, func(s *survey) bool { return s.integrates }))]
	times, leastPositive := d.data.Only(o.Columns()[:1])[0].Numbers, math.Inf(1)
	for _, time := range times {
		if time > 0 {
			leastPositive = min(leastPositive, time)
		}
	}
	model := answer.Plot{Input: o.Time, By: o.By, LogX: answer.SpansDecades(slices.Clone(times))}
	var spans []span
	for _, c := range d.courses {
		s := span{Course: c, group: c.Label, leastPositive: leastPositive}
		if len(by.Labels) > mostNamed {
			if !slices.ContainsFunc(first.named, func(g *group) bool { return int(by.Numbers[g.row]) == c.Label }) {
				continue
			}
			s.group, model.Labels = len(spans), append(model.Labels, by.Labels[c.Label])
		} else {
			model.Labels = by.Labels
		}
		s.row = d.firstRowOf(c)
		spans = append(spans, s)
	}
	if len(spans) < len(d.courses) {
		model.Notes.Add("These are %d of the %d trajectories.", len(spans), len(d.courses))
	}
	return d.statePlots(model, nil, spans)
}

// statePlots draws some entries of let and then the states, each in a copy of a plot.
func (d *drawing) statePlots(model answer.Plot, entries []string, spans []span) (plots []*answer.Plot) {
	states := symbols.ODEOf(d.formulas.Let).States
	if len(states) > d.Plots {
		model.Notes.Add("These are the first %d of the %d states. coordinator predict gives all.", d.Plots, len(states))
	}
	var curves []curve
	for _, name := range slices.Concat(entries[:min(d.Plots, len(entries))], states[:min(d.Plots, len(states))]) {
		plot := model
		plot.Name, model.Notes = name, nil
		plots, curves = append(plots, &plot), append(curves, curveNamed(name))
	}
	d.plots = len(plots)
	d.trace(plots, curves, spans, nil)
	return plots
}

// StatesPicture draws the states of a resolved run that is no fit, from its start to its end, and
// before them the entries of let that drive them: those that follow from the time alone. Its own data are arrays.
func StatesPicture(run *spec.Run, own dataset.Data, variables spec.Values, detail answer.Detail) (*answer.Picture, error) {
	f, err := symbols.Parse(run)
	if err != nil {
		return nil, err
	}
	scope, err := own.ArrayScope(run.Variables, f.Let)
	if err != nil {
		return nil, err
	}
	d := drawing{Detail: detail, variables: run.Variables, formulas: f, arrays: own, values: variables.Numbers()}
	o := symbols.ODEOf(f.Let)
	var drivers []string
	for _, entry := range f.Let[:len(f.Let)-1] {
		name := curveNamed(entry.Name).Model
		uses := symbols.Used(symbols.FreeUses(run.Variables, symbols.NeededBy(name, f.Let[:len(f.Let)-1]), name))
		if !uses[o.Time] || slices.ContainsFunc(o.States, func(state string) bool { return uses[state] }) {
			continue
		}
		if _, err := scope.Bind(name); err == nil { // It is one number.
			drivers = append(drivers, entry.Name)
		}
	}
	o.Time = cmp.Or(o.Time, "(time)") // No name of the user's is like it.
	along := span{Course: scope.Courses(d.values)[0], leastPositive: math.Inf(1)}
	if !(along.From < along.To && along.To < math.Inf(1)) {
		return nil, nil
	}
	return &answer.Picture{States: d.statePlots(answer.Plot{Input: o.Time}, drivers, []span{along})}, nil
}

// curveNamed is that of a state, or of an entry of let.
func curveNamed(name string) curve {
	model, _ := formula.Parse("ode.states."+name, name) // It is a name.
	return curve{heading: name, suffix: "_" + name, Response: symbols.Response{Model: model}}
}
