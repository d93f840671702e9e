// Package formula is Skerry's formula language: Python's expressions, with
// IEEE arithmetic.
//
// A formula goes through these stages:
//
//  1. It is parsed into a syntax tree (lex.go, parse.go).
//  2. A Scope binds its names, inlines its functions and folds its constants (bind.go, call.go,
//     array.go, text.go). That leaves a graph of arithmetic, loops and arrays (graph.go).
//  3. Values of that graph (value.go) are put in order as a Program (program.go), which
//     stores the arrays that are read often and recomputes the others (storage.go).
//  4. A dry run finds bad indices and counts the work (dryrun.go).
//  5. The program is evaluated in Go (machine.go, batch.go, series.go), differentiated (derivative.go)
//     or emitted as OpenCL C (emit*.go). All three take each operation from one table (ops.go).
//
// Differential equations are bound to nodes (equations.go), which become a program of their own (system.go), with a
// timetable of where its steps must land (timetable.go, breaks*.go). The host integrates that (runner.go, sensitivity.go),
// and other programs read their states from the solution (trajectory.go).
package formula

import (
	"fmt"
	"slices"
)

// Limits, each far above what a person types.
const (
	maxDepth      = 200        // brackets and signs inside one another
	maxNodes      = 500_000    // operations, once functions are written out
	maxExpansions = 3_000_000  // pieces of syntax visited on the way there
	maxSteps      = 60_000_000 // operations that a dry run goes through one by one
	maxWork       = 5e8        // additions, or their like, in one evaluation
	maxWorkEach   = 2000       // or so many for each number of the data, if that is more
	maxLength     = 1 << 24    // numbers in a comprehension
	maxWhole      = 1 << 30    // the ends of a range, and integer arithmetic on the device
)

// Error is a fault at a place in a formula.
type Error struct {
	Key     string // as given to Parse
	Offset  int    // in bytes
	Message string
}

func (e *Error) Error() string { return e.Key + ": " + e.Message }

// place is where a piece of syntax stands.
type place struct {
	key    string
	offset int
}

// Errorf returns an error at this place.
func (p place) Errorf(format string, args ...any) *Error {
	return &Error{Key: p.key, Offset: p.offset, Message: fmt.Sprintf(format, args...)}
}

// fail unwinds to the nearest deferred catch, as go/parser does on an error.
func (p place) fail(format string, args ...any) { panic(p.Errorf(format, args...)) }

func catch(err *error) {
	switch fault := recover().(type) {
	case nil:
	case *Error:
		*err = fault
	default:
		panic(fault)
	}
}

// Formula is a parsed formula, or the body of a function.
type Formula struct {
	root       *expr
	parameters []string // nil unless it is a function
	role       Role     // of its value
}

// Parse reads a formula. Errors in it, now and later, carry key.
func Parse(key, text string) (f *Formula, err error) {
	defer catch(&err)
	p := newParser(key, text)
	root := p.expression()
	p.end()
	return &Formula{root: root}, nil
}

// List joins formulas into one, which has all their Uses.
func List(items []*Formula) *Formula {
	list := &expr{form: listForm}
	for _, f := range items {
		list.args = append(list.args, f.root)
	}
	return &Formula{root: list}
}

// ParseFit reads "response ~ model".
func ParseFit(key, text string) (response, model *Formula, err error) {
	defer catch(&err)
	p := newParser(key, text)
	response = &Formula{root: p.expression()}
	if !p.skip("~") {
		p.token.fail(`expected "~" here: a fit reads "response ~ model"`)
	}
	model = &Formula{root: p.expression()}
	p.end()
	return response, model, nil
}

// ParseDefinition reads a named formula. Its head is a name, or a function's
// name and parameters such as "r2(i, j)".
func ParseDefinition(key, head, body string) (name string, f *Formula, err error) {
	name, parameters, ok := parseHead(head)
	if !ok {
		return "", nil, &Error{Key: key, Message: fmt.Sprintf("%q is neither a name nor a function such as f(a, b)", head)}
	}
	if f, err = Parse(key, body); err != nil {
		return "", nil, err
	}
	f.parameters, f.role = parameters, AsEither
	f.root.markData(false)
	return name, f, nil
}

// markData makes the numbers of a definition data. A whole number that is passed to one of the
// user's functions is left out: it is mostly an index, and equal calls should be written out once.
func (e *expr) markData(isArgument bool) {
	e.isDatum = e.form == numberForm && (!isArgument || !spanOf(e.number).fitsInt())
	for _, arg := range e.args {
		arg.markData(isArgument || e.form == callForm && !IsBuiltin(e.text))
	}
	for _, c := range e.clauses {
		c.over.markData(isArgument)
		if c.filter != nil {
			c.filter.markData(isArgument)
		}
	}
}

func parseHead(head string) (name string, parameters []string, ok bool) {
	f, err := Parse("", head)
	if err != nil || f.root.form != nameForm && f.root.form != callForm {
		return "", nil, false
	}
	if f.root.form == callForm {
		parameters = []string{}
	}
	for _, arg := range f.root.args {
		if arg.form != nameForm || slices.Contains(parameters, arg.text) {
			return "", nil, false
		}
		parameters = append(parameters, arg.text)
	}
	return f.root.text, parameters, true
}
