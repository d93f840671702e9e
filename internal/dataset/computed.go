package dataset

// BlockColumn has the numbers that rows gives for each block.
func BlockColumn(heading string, rows func(from, to int) []float64) Computed {
	return Computed{heading: heading, rows: rows}
}
