package trials

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/table"
	"github.com/skerry-ea/skerry/spec"
)

// ReadEarlier reads the trials in a run's folder, in its trials.csv, or in any table that has the variables and the
// outputs or the objective. They are numbered from 1, and judged by this run's formulas. The notes say what was left out.
func ReadEarlier(path string, run *spec.Run, p *problem.Problem) (earlier []Trial, notes []string, err error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, File)
	}
	r := reader{problem: p, columns: columnsOf(run, p)}
	r.cells, err = readCells(path, r.columns, p)
	if err == nil {
		earlier, err = r.trials()
	}
	if fault, ok := errors.AsType[*table.Error](err); ok {
		return nil, nil, &spec.Error{File: path, Line: fault.Line, Message: fault.Message}
	}
	if err != nil {
		return nil, nil, run.ErrorAt("start_from", 0, "cannot read the earlier trials: "+err.Error())
	}
	for _, note := range r.notes {
		notes = append(notes, "start_from: "+note)
	}
	return earlier, notes, nil
}

// reader makes trials of the rows of a table.
type reader struct {
	*cells
	problem *problem.Problem
	columns columns
}

// omission is the rows that were left out for one kind of reason.
type omission struct {
	lines table.Lines
	first error
}

func (o *omission) add(line int, reason error) {
	o.lines.Add(line)
	o.first = cmp.Or(o.first, reason)
}

func (r *reader) trials() (earlier []Trial, err error) {
	var outside, unanswered omission
	for row, line := range r.lines.All {
		state, stateFault := r.state(row)
		values, pointFault := r.point(row)
		switch {
		case state == Lost:
		case stateFault != nil:
			unanswered.add(line, stateFault)
		case pointFault != nil:
			outside.add(line, pointFault)
		default:
			t := Trial{Number: int64(len(earlier) + 1), Values: values, Purpose: Search, Island: Earlier, State: state}
			if err := r.complete(&t, row); err != nil {
				return nil, &table.Error{Line: line, Message: err.Error()}
			}
			earlier = append(earlier, t)
		}
	}
	r.note(outside, "are not points of this run")
	r.note(unanswered, "have no answer")
	return earlier, nil
}

func (r *reader) note(o omission, why string) {
	if o.first != nil {
		r.notes = append(r.notes, fmt.Sprintf("%d row(s) that %s were left out: %s; in the first, %v", o.lines.Len(), why, r.Name(o.lines), o.first))
	}
}

// state says what became of a row's call, or why that is unknown.
func (r *reader) state(row int) (State, error) {
	if r.hasStates {
		state := State(strings.ToLower(r.text(r.columns.state, row)))
		if !slices.Contains([]State{Answered, Failed, Lost}, state) {
			return "", fmt.Errorf("the state is %.40q, and not %s or %s", state, Answered, Failed)
		}
		return state, nil
	}
	lacking := slices.IndexFunc(r.answers(row), math.IsNaN)
	switch {
	case lacking < 0:
		return Answered, nil
	case r.text(r.columns.failure, row) != "":
		return Failed, nil
	}
	return "", fmt.Errorf("%s has no value", r.columns.answers()[lacking])
}

func (r *reader) answers(row int) (numbers []float64) {
	for _, name := range r.columns.answers() {
		numbers = append(numbers, r.number(name, row))
	}
	return numbers
}

// point returns a row's values, or says why the run's variables cannot have them.
func (r *reader) point(row int) (values []float64, err error) {
	values = make([]float64, len(r.columns.variables))
	for j, name := range r.columns.variables {
		c := r.problem.Codings[j]
		if c.Unordered {
			values[j], err = r.choice(j, r.text(name, row))
		} else {
			values[j] = unrounded(r.number(name, row), c)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if math.IsNaN(values[j]) {
			return nil, fmt.Errorf("%s has no value", name)
		}
	}
	genes, err := r.problem.Encode(values)
	for j, gene := range genes {
		if c := r.problem.Codings[j]; c.Levels > 0 {
			values[j] = c.Decode(gene) // the step itself, where the cell is nearly that
		}
	}
	return values, err
}

// choice also takes a text in another case, if only one choice is like it: a spreadsheet writes true as TRUE.
func (r *reader) choice(gene int, text string) (float64, error) {
	v, _ := r.problem.VariableOf(gene)
	alike := slices.DeleteFunc(slices.Clone(v.Texts), func(choice string) bool { return !strings.EqualFold(choice, text) })
	if len(alike) == 1 {
		text = alike[0]
	}
	return v.IndexOf(text)
}

// unrounded returns the bound or the choice that x is, if a spreadsheet has rounded that to ten digits. Otherwise it returns x.
func unrounded(x float64, c problem.Coding) float64 {
	allowed := min(max(x, c.Min), c.Max)
	if c.Choices != nil {
		allowed = slices.MinFunc(c.Choices, func(a, b float64) int { return cmp.Compare(math.Abs(a-x), math.Abs(b-x)) })
	}
	if math.Abs(x-allowed) <= 1e-9*math.Abs(allowed) {
		return allowed
	}
	return x
}

// complete gives a trial its reply or its failure, and its outcome.
func (r *reader) complete(t *Trial, row int) (err error) {
	if seconds := r.number(r.columns.seconds, row); seconds > 0 {
		t.Seconds = seconds
	}
	if t.State == Failed {
		t.Failure, t.Outcome = oneLine(r.text(r.columns.failure, row)), Unanswered()
		return nil
	}
	if r.columns.outputs != nil {
		t.Reply.Outputs = r.answers(row)
	} else {
		t.Reply.Cost = r.answers(row)[0]
	}
	if t.Reply.Constraints, err = parseList(r.text(r.columns.constraints, row)); err != nil {
		return err
	}
	t.Outcome = r.problem.Assess(t.Values, t.Reply)
	return nil
}

// parseList is the reverse of listCell.
func parseList(cell string) (numbers []float64, err error) {
	list := strings.Trim(cell, "[] ")
	if list == "" {
		return nil, nil
	}
	for item := range strings.SplitSeq(list, ", ") {
		x, err := strconv.ParseFloat(strings.TrimSpace(item), 64)
		if err != nil {
			return nil, fmt.Errorf("the constraints %.40q must be written as [-0.2, 0.1] is: with decimal points, and a space after each comma", cell)
		}
		numbers = append(numbers, x)
	}
	return numbers, nil
}
