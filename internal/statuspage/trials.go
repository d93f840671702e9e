package statuspage

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/trials"
)

// A listing has at most so many variables and so many outputs, and so many characters of a failure.
const mostColumns, longestFailure = 24, 400

// tally is the part of a run's trials that is in every view.
type tally struct {
	Total    int64   `json:"total"`
	Failed   int64   `json:"failed"`
	UnderWay int64   `json:"under_way"`
	Best     []int64 `json:"best"` // the numbers of the listed trials that are at the answer, or on the front
}

func tallyOf(s Snapshot) *tally {
	if s.Trials == nil {
		return nil
	}
	answers := [][]float64{s.Result.Variables.Numbers()}
	for _, p := range s.Result.Front {
		answers = append(answers, p.Variables.Numbers())
	}
	isSame := func(a, b float64) bool { return scalar.EqualWithinRel(a, b, 1e-13) } // A logarithmic gene rounds.
	all := &tally{Total: s.Trials.Total, Failed: s.Trials.Failed, UnderWay: s.Trials.UnderWay, Best: []int64{}}
	for _, t := range s.Trials.Trials {
		isAnswer := func(values []float64) bool { return slices.EqualFunc(values, t.Values, isSame) }
		if t.State == trials.Answered && slices.ContainsFunc(answers, isAnswer) {
			all.Best = append(all.Best, t.Number)
		}
	}
	return all
}

// listing is a run's trials as a table. It may be large, so a page gets it only when it has changed.
type listing struct {
	Objectives []string         `json:"objectives"`
	Outputs    []string         `json:"outputs"`
	Variables  []listedVariable `json:"variables"`
	Rows       []listedTrial    `json:"rows"`

	IsSample     bool   `json:"is_sample"` // the run has more trials
	AllOutputs   int    `json:"all_outputs"`
	AllVariables int    `json:"all_variables"` // that are not fixed
	Maximized    []bool `json:"maximized"`     // for each objective
}

type listedVariable struct {
	Name   string   `json:"name"`
	Min    float64  `json:"min"`
	Max    float64  `json:"max"`
	Log    bool     `json:"log,omitempty"`
	Whole  bool     `json:"whole,omitempty"`
	IsItem bool     `json:"is_item,omitempty"` // of a permutation
	Texts  []string `json:"texts,omitempty"`   // which its values count through

	gene int
}

type listedTrial struct {
	Number     int64          `json:"number"`
	State      trials.State   `json:"state"`
	Purpose    trials.Purpose `json:"purpose"`
	Island     int            `json:"island"`
	Seconds    float64        `json:"seconds"`
	Feasible   bool           `json:"feasible,omitempty"`
	Failure    string         `json:"failure,omitempty"`
	Values     []float64      `json:"values"`
	Objectives []*float64     `json:"objectives"`
	Outputs    []*float64     `json:"outputs"`
}

func listingOf(s Snapshot) *listing {
	if s.Trials == nil {
		return nil
	}
	p := s.Problem
	l := &listing{Outputs: append([]string{}, p.Outputs[:min(len(p.Outputs), mostColumns)]...), AllOutputs: len(p.Outputs), Variables: []listedVariable{}, Rows: []listedTrial{}}
	for _, o := range p.Objectives {
		l.Objectives, l.Maximized = append(l.Objectives, o.Name), append(l.Maximized, o.Sign < 0)
	}
	if p.Objectives == nil {
		l.Objectives, l.Maximized = []string{"objective"}, []bool{p.Sign < 0}
	}
	l.IsSample = slices.ContainsFunc(s.Trials.Trials, func(t trials.Trial) bool { return t.Number > trials.MostListed })
	l.addVariables(p)
	for _, t := range s.Trials.Trials {
		l.addTrial(t, p)
	}
	return l
}

func (l *listing) addVariables(p *problem.Problem) {
	for j, c := range p.Codings {
		if c.Min == c.Max {
			continue
		}
		l.AllVariables++
		if len(l.Variables) < mostColumns {
			v, element := p.VariableOf(j)
			l.Variables = append(l.Variables, listedVariable{
				Name: v.ElementName(element), Min: c.Min, Max: c.Max, Log: c.Log, Whole: v.Type == "integer" || v.Type == "binary", IsItem: c.IsItem, Texts: v.Texts, gene: j,
			})
		}
	}
}

func (l *listing) addTrial(t trials.Trial, p *problem.Problem) {
	row := listedTrial{
		Number: t.Number, State: t.State, Purpose: t.Purpose, Island: t.Island, Seconds: t.Seconds, Failure: fmt.Sprintf("%.*s", longestFailure, t.Failure),
		Values: []float64{}, Objectives: make([]*float64, len(l.Objectives)), Outputs: make([]*float64, len(l.Outputs)),
	}
	for _, v := range l.Variables {
		row.Values = append(row.Values, t.Values[v.gene])
	}
	if t.State == trials.Answered {
		row.Feasible = t.Feasible()
		copyFinite(row.Objectives, t.Objectives(p))
		copyFinite(row.Outputs, t.Reply.Outputs)
	}
	l.Rows = append(l.Rows, row)
}

func copyFinite(to []*float64, from []float64) {
	for i := range min(len(to), len(from)) {
		to[i] = core.IfFinite(from[i])
	}
}
