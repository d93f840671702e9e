package task

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover"
	"github.com/skerry-ea/skerry/internal/fit"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/internal/multistart"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/symbols"
)

// frugalBudget is the most evaluations for which a Go function counts as expensive.
const frugalBudget = 20_000

func (t *Task) initDiscovery() error {
	d, err := discover.New(t.Run, t.Data)
	if err != nil {
		return err
	}
	t.Properties = Properties{Genome: Graph, Work: 50 * float64(t.Data.Rows()), Predictable: true, NeedsConclusion: true}
	t.kind, t.evidence, t.Discovery, t.Bounds = d, d.Evidence, d, d.Layout.Bounds()
	return nil
}

func (t *Task) initFit(formulas symbols.Formulas) error {
	run := t.Run
	definition := fit.Definition{Variables: run.Variables, Formulas: formulas, SubjectTo: run.SubjectTo, Tolerance: run.Tolerance, Target: run.Stop.Target}
	f, err := fit.New(definition, t.Data)
	if err != nil {
		return err
	}
	if f.Accuracy() > 0 {
		definition.Formulas = formulas.Rough()
		rough, err := fit.New(definition, t.Data)
		if err != nil {
			return err
		}
		f.Rough = rough.Search
	}
	t.initProblem(f, f.Problem, propertiesOf(f.Search))
	t.initMultistart(f.Search)
	if t.share < 1 && t.ConvergesOnHost && !f.IsGrouped() {
		f.Shortcut = &local.Shortcut{Share: t.share, IsPlain: f.LeavesOnlyNoise}
	}
	if t.Multistart != nil || t.Genome != Reals || run.Algorithm.Name != "auto" || f.Sample == nil {
		return nil
	}
	// A sample that is no fit by itself, as when all its weights are 0, only leaves the search to the device.
	if sample, err := f.Sample(); err == nil && multistart.Affordable(sample) {
		t.Multistart, t.OnSample = sample, true
	}
	return nil
}

func (t *Task) initMinimum(formulas symbols.Formulas) error {
	search, report, err := t.compileSearch(formulas)
	if err != nil {
		return err
	}
	t.initProblem(&minimum.Minimum{Search: search, Data: t.Data, Target: t.Run.Stop.Target, Report: report}, search.Problem, propertiesOf(search))
	t.initMultistart(search)
	return nil
}

// compileSearch binds objectives that are formulas, with the report on their answer.
func (t *Task) compileSearch(formulas symbols.Formulas) (*local.Search, minimum.Report, error) {
	p, scope, err := t.compile(formulas)
	if err != nil {
		return nil, nil, err
	}
	search := &local.Search{Problem: p}
	report, err := minimum.BindReport(scope, t.Data, t.Run.Variables, formulas)
	if err == nil && p.Accuracy() > 0 {
		search.Rough = new(local.Search)
		search.Rough.Problem, _, err = t.compile(formulas.Rough())
	}
	return search, report, err
}

func (t *Task) initBlackBox(formulas symbols.Formulas) error {
	p, report, properties, err := t.compileBlackBox(formulas)
	if err != nil {
		return err
	}
	t.initProblem(&minimum.BlackBox{Problem: p, OnHost: properties.OnHost, Guess: properties.Work, Report: report}, p, properties)
	return nil
}

// compileBlackBox binds the formulas round OpenCL C, a program or a Go function, and sets the task's Program.
func (t *Task) compileBlackBox(formulas symbols.Formulas) (p *problem.Problem, report minimum.Report, properties Properties, err error) {
	p, scope, err := t.compile(formulas)
	if err != nil {
		return nil, nil, properties, err
	}
	switch o, budget := t.Run.Simulator(), t.Run.Stop.Evaluations; {
	case o.OpenCL != "":
		properties = Properties{Work: 5e3 + 500*float64(t.Data.Rows()), UserCode: true}
	case o.Command != nil:
		properties = Properties{Work: 1e5, OnHost: true, Slow: true, Frugal: true, LastChecks: o.Timeout}
		t.Program = programOf(t.Run, formulas.Let, scope)
	default:
		properties = Properties{Work: 1e5, OnHost: true, Frugal: 0 < budget && budget <= frugalBudget}
	}
	properties.Work += p.Work()
	report, err = minimum.BindReport(scope, t.Data, t.Run.Variables, formulas)
	return p, report, properties, err
}

// compile binds the objective of minimize or maximize, or several, for which a column is an array.
func (t *Task) compile(formulas symbols.Formulas) (*problem.Problem, *formula.Scope, error) {
	run := t.Run
	scope, err := t.Data.ArrayScope(symbols.Inputs(run), formulas.Let)
	if err != nil {
		return nil, nil, err
	}
	d := problem.Definition{
		Variables: run.Variables, Scope: scope, Maximize: run.Maximizes(),
		Constraints: formulas.Constraints, SubjectTo: run.SubjectTo, Tolerance: run.Tolerance,
		Outputs: run.Simulate.Outputs, UsesOutputs: formulas.ConstraintsUsing(run.Simulate.Outputs),
	}
	if run.HasFront() {
		err = bindGoals(&d, run.Objectives, formulas.Objectives)
	} else {
		d.Objective, err = scope.Bind(formulas.Objective)
	}
	if err != nil {
		return nil, nil, err
	}
	p, err := problem.New(d)
	return p, scope, err
}

// initProblem completes a task that looks for the one best point of a problem.
func (t *Task) initProblem(k kind, p *problem.Problem, properties Properties) {
	properties.Restarts = t.Run.Algorithm.Name == "auto" || t.Run.HasPermutations() || *t.Run.Algorithm.Restarts
	t.Properties, t.kind, t.Problem, t.Bounds = properties, k, p, p.Bounds
	t.evidence = t.stopRule().Evidence
	if p.Bounds.Permutations != nil {
		t.initOrdering()
		t.evidence = t.orderingEvidence
	}
}

func (t *Task) stopRule() minimum.StopRule {
	genes := t.Bounds.Genes()
	return minimum.StopRule{Patience: core.Patience(genes), Work: t.Work + 100*float64(genes), Slow: t.Slow, Restarts: t.Restarts}
}

// initMultistart lets the host search a formula first, and end the run if its searches are conclusive.
func (t *Task) initMultistart(s *local.Search) {
	if t.Genome != Reals || t.Run.Algorithm.Name != "auto" || !multistart.Affordable(s) {
		return
	}
	stop, onDevice := t.Run.Stop, t.stopRule()
	onDevice.CountsHost = s.Rough != nil
	asksForGenerations := stop.Generations > 0 || stop.Stall.Generations > 0 || stop.Spread != nil
	t.Multistart, t.ConvergesOnHost = s, *stop.Converged && !asksForGenerations
	if t.ConvergesOnHost {
		t.evidence = func(reports []core.Report) core.Evidence {
			hasEvolved := slices.ContainsFunc(reports, func(r core.Report) bool { return r.Generation > 0 })
			if onHost := multistart.Evidence(s, reports); onHost.Suffices() || !hasEvolved {
				return onHost
			}
			return onDevice.Evidence(reports)
		}
	}
}
