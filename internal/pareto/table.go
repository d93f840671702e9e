package pareto

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// capacity is the size, in whole vectors of any device.
func (s shape) capacity() int { return core.RoundUp(s.size, 16) }

// rows, pitch and tableReals measure a deme's table, which kernels/deme.cl describes.
func (s shape) pitch() int      { return 2*s.capacity() + 8 }
func (s shape) rows() int       { return s.genes + s.objectives + 1 }
func (s shape) tableReals() int { return s.rows() * s.pitch() }

// table is the host's copy of a deme.
type table struct {
	shape
	numbers []float64
}

// emptyTable has only the worst possible individuals.
func (s shape) emptyTable() table {
	t := table{s, slices.Repeat([]float64{math.Inf(1)}, s.tableReals())}
	clear(t.numbers[:s.genes*s.pitch()])
	return t
}

// child is the column of a member's child.
func (t table) child(member int) int { return t.capacity() + member }

// column returns a copy of a column: genes, costs and violation.
func (t table) column(column int) []float64 {
	numbers, pitch := make([]float64, t.rows()), t.pitch()
	for row := range numbers {
		numbers[row] = t.numbers[row*pitch+column]
	}
	return numbers
}

// setColumn sets the first rows of a column.
func (t table) setColumn(column int, numbers []float64) {
	for row, x := range numbers {
		t.numbers[row*t.pitch()+column] = x
	}
}

// members returns copies of the deme's members.
func (t table) members() []core.Individual {
	members := make([]core.Individual, t.size)
	for i := range members {
		members[i] = t.individualOf(t.column(i))
	}
	return members
}

func (s shape) individualOf(column []float64) core.Individual {
	costs := column[s.genes:][:s.objectives:s.objectives]
	return core.Individual{Genes: column[:s.genes:s.genes], Costs: costs, Fitness: core.Fitness{Cost: costs[0], Violation: column[s.rows()-1]}}
}

// undominated returns the finite individuals that no other dominates, in their order. Less violation dominates more.
func undominated(all []core.Individual) (front []core.Individual) {
	for _, i := range all {
		dominatesIt := func(other core.Individual) bool {
			return other.Violation < i.Violation || other.Violation == i.Violation && dominates(other.Costs, i.Costs)
		}
		if i.Finite() && !slices.ContainsFunc(all, dominatesIt) {
			front = append(front, i)
		}
	}
	return front
}

func dominates(a, b []float64) bool { return core.NoWorse(a, b) && !slices.Equal(a, b) }
