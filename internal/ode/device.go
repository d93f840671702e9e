package ode

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

var (
	//go:embed matrix.cl
	matrixSource string
	//go:embed stepper.cl
	stepperSource string
	//go:embed timetable.cl
	timetableSource string
)

// MaxEntries is the most numbers in the factors of a Jacobian, which each lane of a device keeps in
// private memory. It admits any system of 64 states, and far larger ones whose rates each use a few.
const MaxEntries = 4096

// mostDense is the most states whose matrix is kept whole, so that a GPU can have it in registers.
const mostDense = 5

// Layout is how a system's states and Jacobian lie on a device.
type Layout struct {
	// Places has the place of each state, in an order in which elimination fills in few entries.
	Places []int
	// Directions has the direction of each state, and then that of the time. No rate uses
	// two states of one direction, so one derivative along it gives all their slopes.
	Directions []int

	usesTime bool
	slopes   [][]bool // by places: whether a rate uses a state
	entries  [][]bool // the same with the diagonal, and what elimination fills in
}

// NewLayout takes whether each rate uses each state, and whether any uses the time.
func NewLayout(uses [][]bool, usesTime bool) *Layout {
	n := len(uses)
	if n <= mostDense {
		uses = matrixOf(n, func(_, _ int) bool { return true })
	}
	order, filled := eliminate(uses)
	l := &Layout{
		Places: make([]int, n), Directions: directionsOf(uses), usesTime: usesTime,
		slopes:  matrixOf(n, func(i, j int) bool { return uses[order[i]][order[j]] }),
		entries: matrixOf(n, func(i, j int) bool { return filled[order[i]][order[j]] }),
	}
	for place, state := range order {
		l.Places[state] = place
	}
	return l
}

func matrixOf(n int, has func(i, j int) bool) [][]bool {
	m := make([][]bool, n)
	for i := range m {
		for j := range n {
			m[i] = append(m[i], has(i, j))
		}
	}
	return m
}

// eliminate orders the states by Markowitz's rule (1957), and returns the entries of the factors too.
func eliminate(uses [][]bool) (order []int, filled [][]bool) {
	filled = matrixOf(len(uses), func(i, j int) bool { return i == j || uses[i][j] })
	var left []int
	for state := range uses {
		left = append(left, state)
	}
	work := func(pivot int) int {
		inRow, inColumn := -1, -1
		for _, k := range left {
			inRow, inColumn = inRow+count(filled[pivot][k]), inColumn+count(filled[k][pivot])
		}
		return inRow * inColumn
	}
	for len(left) > 0 {
		pivot := slices.MinFunc(left, func(a, b int) int { return work(a) - work(b) })
		order, left = append(order, pivot), slices.DeleteFunc(left, func(k int) bool { return k == pivot })
		for _, i := range left {
			for _, j := range left {
				filled[i][j] = filled[i][j] || filled[i][pivot] && filled[pivot][j]
			}
		}
	}
	return order, filled
}

// directionsOf gives each state the first direction that it can share (Curtis, Powell and Reid, 1974).
func directionsOf(uses [][]bool) (directions []int) {
	for state := range uses {
		taken := make([]bool, state+1)
		for _, rate := range uses {
			for other, direction := range directions {
				taken[direction] = taken[direction] || rate[state] && rate[other]
			}
		}
		directions = append(directions, slices.Index(taken, false))
	}
	return append(directions, slices.Max(directions)+1)
}

func count(flags ...bool) (n int) {
	for _, flag := range flags {
		if flag {
			n++
		}
	}
	return n
}

// Entries is the number of entries in the factors of the Jacobian.
func (l *Layout) Entries() int { return count(slices.Concat(l.entries...)...) }

// Source returns the OpenCL C of the integrator. It takes the event of each stop whose time depends on the variables, or -1.
func (l *Layout) Source(movingEvents []int) string {
	n := len(l.Places)
	source := fmt.Sprintf("#define STATES %d\n#define ENTRIES %d\n#define DIRECTIONS %d\n#define USES_TIME %d\n#define DENSE %d\n#define MOVING_STOPS %d\n",
		n, l.Entries(), l.Directions[n], count(l.usesTime), count(n <= mostDense), len(movingEvents))
	if n > mostDense {
		source += l.tables()
	}
	return source + table("moving_events", movingEvents) + matrixSource + stepperSource + timetableSource
}

// tables says where the entries lie, and which of them the slopes along each direction go to.
func (l *Layout) tables() string {
	n := len(l.Places)
	var rowStarts, diagonals, columns []int
	slopeRows, slopeEntries := make([][]int, l.Directions[n]), make([][]int, l.Directions[n])
	for i, row := range l.entries {
		rowStarts = append(rowStarts, len(columns))
		for j, isEntry := range row {
			if i == j {
				diagonals = append(diagonals, len(columns))
			}
			if l.slopes[i][j] {
				d := l.Directions[slices.Index(l.Places, j)]
				slopeRows[d], slopeEntries[d] = append(slopeRows[d], i), append(slopeEntries[d], len(columns))
			}
			if isEntry {
				columns = append(columns, j)
			}
		}
	}
	firstSlopes := []int{0}
	for d, rows := range slopeRows {
		firstSlopes = append(firstSlopes, firstSlopes[d]+len(rows))
	}
	return table("row_starts", append(rowStarts, len(columns))) + table("diagonals", diagonals) + table("columns", columns) +
		table("first_slopes", firstSlopes) + table("slope_rows", slices.Concat(slopeRows...)) + table("slope_entries", slices.Concat(slopeEntries...))
}

// table ends with a spare 0, since C has no empty array.
func table(name string, numbers []int) string {
	var items strings.Builder
	for _, number := range numbers {
		fmt.Fprint(&items, number, ", ")
	}
	return fmt.Sprintf("constant short %s[] = {%s0};\n", name, &items)
}
