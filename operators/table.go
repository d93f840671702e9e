package operators

import "github.com/skerry-ea/skerry/internal/core"

// The memory layout of a deme, which must match kernels/table.cl.

// wide is the room that an individual's genes take.
func (s shape) wide() int {
	if s.staged && s.Lanes == 1 {
		return core.RoundUp(s.genes, 4)
	}
	return s.genes
}

// capacity is the number of columns in a deme's table.
func (s shape) capacity() int {
	if s.staged {
		return core.RoundUp(s.size, max(4, s.groupColumns()))
	}
	columns := core.RoundUp(s.size, max(4, s.Lanes))
	if s.Lanes > 1 && columns%64 == 0 {
		columns += s.Lanes // Rows whose length is a power of two compete for the same lines of a CPU's cache.
	}
	return columns
}

// rows is the number of numbers that an individual has, and table that of reals in a table.
func (s shape) rows() int  { return s.genes + s.strategyParams + 2 }
func (s shape) table() int { return (s.wide() + s.strategyParams + 2) * s.capacity() }

func (s shape) tableBytes() int { return s.table() * s.Bits / 8 }

// cells returns the function that finds an individual's number in a table.
func (s shape) cells() func(row, who int) int {
	wide, capacity := s.wide(), s.capacity()
	return func(row, who int) int {
		if s.staged && row < s.genes {
			return (who/s.Lanes*wide+row)*s.Lanes + who%s.Lanes
		}
		return (row+wide-s.genes)*capacity + who
	}
}

// unpack returns the rows of a table's first columns.
func (s shape) unpack(table []float64, size int) [][]float64 {
	cell, rows := s.cells(), make([][]float64, s.rows())
	for row := range rows {
		rows[row] = make([]float64, size)
		for who := range size {
			rows[row][who] = table[cell(row, who)]
		}
	}
	return rows
}

// pack makes a table of rows. Columns past their end compute too, so they get
// a copy of a real one.
func (s shape) pack(rows [][]float64) []float64 {
	cell, table := s.cells(), make([]float64, s.table())
	for row, numbers := range rows {
		for who := range s.capacity() {
			table[cell(row, who)] = numbers[min(who, len(numbers)-1)]
		}
	}
	return table
}
