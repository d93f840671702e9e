package statuspage

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/skerry-ea/skerry/internal/digits"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// A clause has up to so many lines and so many letters, since it is in every view.
const clauseLines, clauseLetters = 200, 12_000

// Statement is the problem in words and formulas, for a reader who has not seen the run file.
// A report is passed on, so this names files without their folders, and leaves out a program's arguments.
type Statement []clause

// clause is a heading, and what stands under it.
type clause struct {
	Title string   `json:"title"`
	Lines []string `json:"lines"`
	Code  bool     `json:"code,omitempty"` // the lines are formulas or source
	Cut   bool     `json:"cut,omitempty"`  // there are more
}

// StatementOf states a task's problem.
func StatementOf(t *task.Task) (s Statement) {
	run := t.Run
	s.addObjective(run)
	s.code("Subject to", run.SubjectTo...)
	if run.Tolerance != nil {
		s.prose("Tolerance", digits.Exact(*run.Tolerance)+", for an equality")
	}
	s.code("Where", definitionLines(run.Let)...)
	s.addEquations(run.ODE)
	s.prose("Variables", mapped(run.Variables, variableLine)...)
	s.prose("A run for each", mapped(run.Each, factorLine)...)
	s.addData(t)
	s.code("Reported", definitionLines(run.Report)...)
	if t.UserCode {
		s.code(filepath.Base(run.Simulator().OpenCL), strings.Split(strings.TrimSpace(t.Data.Source), "\n")...)
	}
	return s
}

func (s *Statement) prose(title string, lines ...string) { s.add(clause{Title: title}, lines) }
func (s *Statement) code(title string, lines ...string) {
	s.add(clause{Title: title, Code: true}, lines)
}

func (s *Statement) add(c clause, lines []string) {
	room := clauseLetters
	for _, line := range lines {
		if c.Cut = len(c.Lines) == clauseLines || room <= 0; c.Cut {
			break
		}
		c.Lines = append(c.Lines, shortened(line, room))
		room -= len([]rune(line))
	}
	c.Cut = c.Cut || room < 0
	if c.Lines != nil {
		*s = append(*s, c)
	}
}

func (s *Statement) addObjective(run *spec.Run) {
	direction := map[bool]string{false: "Minimise", true: "Maximise"}
	switch objective := run.Objective(); {
	case run.IsFit():
		for _, r := range run.Responses() {
			s.code("Fit", r.Model)
			s.prose("", lossLine(r.Fit))
		}
	case run.Discovers():
		s.addDiscovery(run.Discover)
	case run.HasFront():
		for _, goal := range run.Objectives {
			s.code(direction[goal.Maximizes()], goal.Name+" = "+cmp.Or(goal.Minimize, goal.Maximize))
		}
	case objective.Formula != "":
		s.code(direction[run.Maximizes()], objective.Formula)
	default:
		s.prose(direction[run.Maximizes()], "the answer of "+simulatorName(objective))
	}
	if run.Simulates() {
		s.prose("Outputs", strings.Join(run.Simulate.Outputs, ", ")+", from "+simulatorName(run.Simulator()))
	}
	if run.Noisy {
		s.prose("Noise", "the same point gives different answers")
	}
	if run.StartFrom != "" {
		s.prose("Earlier trials", filepath.Base(run.StartFrom))
	}
}

func lossLine(f spec.Fit) string {
	line := map[string]string{
		"squared": "by least squares", "absolute": "by least absolute residuals", "poisson": "by the least Poisson deviance",
		"huber": "by the least Huber loss, which is linear beyond " + digits.Exact(f.Loss.Delta),
	}[f.Loss.Name]
	if f.Sigma != "" {
		line += "; each row's standard deviation is " + f.Sigma
	}
	if f.Weight != "" {
		line += "; each row's weight is " + f.Weight
	}
	return line
}

func (s *Statement) addDiscovery(d spec.Discover) {
	what := map[string]string{spec.Regression: "a formula", spec.Classification: "a classifier", spec.Circuit: "a circuit"}[d.Kind]
	line := what + " for " + strings.Join(d.Target, ", ")
	if len(d.Inputs) > 0 {
		line += ", from " + strings.Join(d.Inputs, ", ")
	}
	if d.Kind == spec.Regression {
		line += ", " + lossLine(spec.Fit{Loss: spec.Loss{Name: d.Loss}})
	}
	s.prose("Discover", line)
	s.code("Built from", strings.Join(d.Functions, " "))
	if d.Holdout != nil && *d.Holdout > 0 {
		s.prose("Held out", digits.Share(100**d.Holdout, 100, 3)+"% of the rows, which the search does not see")
	}
}

// simulatorName leaves out all of a program's arguments, since any of them might be a password.
func simulatorName(o spec.Objective) string {
	switch {
	case o.OpenCL != "":
		return "the OpenCL C in " + filepath.Base(o.OpenCL)
	case len(o.Command) == 0:
		return "a Go function"
	}
	return "the program " + filepath.Base(o.Command[0])
}

func definitionLines(definitions []spec.Definition) []string {
	return mapped(definitions, func(d spec.Definition) string {
		if m := d.Matrix; m != nil {
			return fmt.Sprintf("%s = the %s numbers of %s", d.Name, strings.Join(mapped(m.Shape(), comma), " × "), filepath.Base(m.File))
		}
		return d.Name + " = " + d.Formula
	})
}

func (s *Statement) addEquations(o spec.ODE) {
	if len(o.States) == 0 {
		return
	}
	time := cmp.Or(o.Time, "t")
	lines := mapped(o.States, func(state spec.ODEState) string {
		return fmt.Sprintf("d %s/d %s = %s, starting at %s", state.Name, time, state.Rate, state.Start)
	})
	for _, event := range o.Events {
		for _, state := range slices.Sorted(maps.Keys(event.Set)) {
			lines = append(lines, fmt.Sprintf("at %s = %s: %s becomes %s", time, strings.Join(event.At, ", "), state, event.Set[state]))
		}
	}
	s.code("Equations", lines...)
	span := "from " + time + " = " + cmp.Or(o.From, "0")
	if o.To != "" {
		span += " to " + o.To
	} else if o.From == "" {
		span = "from the first " + time + " in the data"
	}
	if o.By != "" {
		span += ", for each " + o.By
	}
	s.prose("", span)
}

func variableLine(v spec.Variable) string {
	line := v.Name
	if v.Count > 0 && !v.IsPermutation() {
		line += ", " + comma(v.Count) + " values"
	}
	if v.Per != "" {
		line += ", for each " + v.Per
	}
	switch between := digits.Exact(v.Min) + " to " + digits.Exact(v.Max); {
	case v.IsPermutation():
		return fmt.Sprintf("%s: an ordering of 0 to %d", line, v.Count-1)
	case v.IsText():
		return line + ": one of " + strings.Join(v.Texts, ", ")
	case v.Choices != nil:
		return line + ": one of " + strings.Join(mapped(v.Choices, digits.Exact), ", ")
	case v.Min == v.Max:
		return line + ": fixed at " + digits.Exact(v.Min)
	case v.Type == "binary":
		return line + ": 0 or 1"
	case v.Type == "integer":
		line += ": whole, from " + between
	default:
		line += ": from " + between
	}
	if v.Step > 0 && (v.Step != 1 || v.Type != "integer") {
		line += ", in steps of " + digits.Exact(v.Step)
	}
	if v.Scale == "log" {
		line += ", on a logarithmic scale"
	}
	return line
}

func factorLine(f spec.Factor) string {
	if f.IsColumn() {
		return f.Name + " in the data"
	}
	return f.Name + " of " + strings.Join(mapped(f.Numbers, digits.Exact), ", ")
}

func (s *Statement) addData(t *task.Task) {
	d, given := t.Data, t.Run.Data
	if !given.IsSet() {
		return
	}
	source := "a table"
	if given.File != "" {
		source = filepath.Base(given.File)
	}
	if d.Reading.Sheet != "" {
		source += ", sheet " + d.Reading.Sheet
	}
	lines := []string{fmt.Sprintf("%s: %s row(s)", source, comma(d.Rows()))}
	if given.Where != "" {
		lines = append(lines, fmt.Sprintf("those where %s, which leaves out %s", given.Where, comma(d.Filtered)))
	}
	if d.Dropped > 0 {
		lines = append(lines, comma(d.Dropped)+" more with a missing value are left out")
	}
	for _, name := range slices.Sorted(maps.Keys(given.Columns)) {
		lines = append(lines, fmt.Sprintf("%s is the column “%s”", name, given.Columns[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(given.Elapsed)) {
		lines = append(lines, fmt.Sprintf("%s counts %s since %s", name, given.Elapsed[name], cmp.Or(given.Origin[name], "its earliest")))
	}
	s.prose("Data", lines...)
}

func comma(n int) string { return humanize.Comma(int64(n)) }

func mapped[T any](all []T, text func(T) string) (texts []string) {
	for _, one := range all {
		texts = append(texts, text(one))
	}
	return texts
}

// shortened has up to so many letters of a text, and marks a cut.
func shortened(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most]) + "…"
	}
	return text
}
