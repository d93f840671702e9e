package local

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
)

// GroupedLinear is Linear for a fit with groups. Its triangle is 0 but for a block of rows for each
// group, and a last one for the shared values (Golub and Plemmons, 1980). Its columns are not scaled.
type GroupedLinear struct {
	*Groups

	// A row of a group's block has a number for each of its own values, one for each shared
	// value, and a residual. The block of NoGroup is that of the shared values.
	Blocks []Block

	// For each value: the length of its column, and what Linear has.
	Norms, Lengths []float64
	Steep          []bool
	LeastSingular  float64

	// Crossed says that a row depends on another group's value after all. That slope is left out.
	Crossed bool

	slopes []float64 // of half the cost
}

// Block is the first rows of a triangle.
type Block [][]float64

func newBlock(rows, columns int) Block {
	return slices.Collect(slices.Chunk(make([]float64, rows*columns), columns))
}

// Clone copies the numbers too.
func (b Block) Clone() Block {
	if len(b) == 0 {
		return nil
	}
	return slices.Collect(slices.Chunk(slices.Concat(b...), len(b[0])))
}

// Absorb takes in a row by Givens's rotations. It returns what is left of that, beyond the block's own columns.
func (b Block) Absorb(row []float64) (rest []float64) {
	for k, pivot := range b {
		if row[k] == 0 {
			continue
		}
		length := math.Hypot(pivot[k], row[k])
		cos, sin := pivot[k]/length, row[k]/length
		for i := k; i < len(row); i++ {
			pivot[i], row[i] = cos*pivot[i]+sin*row[i], cos*row[i]-sin*pivot[i]
		}
	}
	return row[len(b):]
}

// solve returns the move that makes the block's residuals 0, given that of the values after its own.
func (b Block) solve(later []float64) []float64 {
	move := append(make([]float64, len(b), len(b)+len(later)), later...)
	for k, row := range slices.Backward(b) {
		move[k] = -(row[len(move)] + floats.Dot(row[k+1:len(move)], move[k+1:])) / row[k]
	}
	return move
}

// gain is how much a move lowers the sum of the squares of the block's residuals.
func (b Block) gain(move []float64) (gain float64) {
	for _, row := range b {
		change := floats.Dot(row[:len(move)], move)
		gain -= change * (2*row[len(move)] + change)
	}
	return gain
}

// GroupedInformation is Information for a fit with groups.
func (s *Search) GroupedInformation(values []float64, responses []int) *GroupedLinear {
	return s.lineariseGroups(values, s.Residuals.forInformation(responses))
}

// lineariseGroups leaves out the rows that are not finite.
func (s *Search) lineariseGroups(values []float64, weigh weighing) *GroupedLinear {
	r, g, n := s.Residuals, s.Residuals.Groups, len(values)
	shared := g.Genes[NoGroup]
	l := &GroupedLinear{Groups: g, Norms: make([]float64, n), Steep: make([]bool, n), slopes: make([]float64, n), LeastSingular: r.leastSingular()}
	for group, genes := range g.Genes {
		l.Blocks = append(l.Blocks, newBlock(len(genes), len(g.own(group))+len(shared)+1))
	}
	squares, room := make([]float64, len(g.Genes)), make([]float64, g.widest+len(shared)+1)
	for w := range r.weighedRows(values, weigh, 0, r.Data.Rows()) {
		if !core.IsFinite(w.target) {
			continue
		}
		group := int(g.ofRow[w.index/len(r.Losses)])
		row := room[:len(g.own(group))+len(shared)+1]
		l.fill(row, group, w, s)
		squares[group] += w.target * w.target
		if group != NoGroup {
			row = l.Blocks[group].Absorb(row)
		}
		l.Blocks[NoGroup].Absorb(row)
	}
	squares[NoGroup] = floats.Sum(squares)
	for j := range values {
		l.Norms[j] = math.Sqrt(l.Norms[j])
		least := 0.0
		if c := &s.Codings[j]; c.Continuous() {
			least = math.Sqrt(squares[g.OfGene[j]]) / c.Reach(values[j])
		}
		l.Lengths = append(l.Lengths, max(cmp.Or(max(l.Norms[j], least), 1), 1e-150))
	}
	return l
}

// fill writes a residual as a row of its group's block, and adds it to the sums over the columns.
func (l *GroupedLinear) fill(row []float64, group int, w weighedRow, s *Search) {
	clear(row)
	row[len(row)-1] = w.target
	for _, j := range w.Genes {
		slope, column := w.scale*w.Slopes[j], l.places[j]
		switch {
		case slope == 0 || !s.Codings[j].Continuous():
			continue
		case !core.IsFinite(slope * slope):
			l.Steep[j] = true
			continue
		case l.OfGene[j] == NoGroup:
			column += len(l.own(group))
		case l.OfGene[j] != group:
			l.Crossed = true
			continue
		}
		row[column] = slope
		l.Norms[j] += slope * slope
		l.slopes[j] += slope * w.target
	}
}
