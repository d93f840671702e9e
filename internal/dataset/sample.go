package dataset

import "github.com/skerry-ea/skerry/internal/core"

// SampleRows is the most rows in a sample.
const SampleRows = 600

// Sample picks at most SampleRows rows.
func (d Data) Sample() []int { return d.SampleOf(SampleRows) }

// SampleOf picks at most so many rows from all over the data, in order. They
// are unevenly spaced, since every nth row would have aliases of its own.
func (d Data) SampleOf(most int) (rows []int) {
	count := min(most, d.Rows())
	for i := range count {
		from, to := i*d.Rows()/count, (i+1)*d.Rows()/count
		rows = append(rows, from+core.Below(core.Stream{}.Draw(i, 0, 0)[0], to-from))
	}
	return rows
}

// Pick returns some of the rows.
func (d Data) Pick(rows []int) (picked Data) {
	for _, c := range d.Columns {
		numbers := make([]float64, len(rows))
		for i, row := range rows {
			numbers[i] = c.Numbers[row]
		}
		picked.Columns = append(picked.Columns, Column{c.Name, numbers, c.Labels})
	}
	return picked
}
