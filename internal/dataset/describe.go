package dataset

import (
	"fmt"
	"math"
	"strings"
)

// Cell is a row's number, or its label in quotes, for a message.
func (c Column) Cell(row int) string {
	if x := c.Numbers[row]; c.Labels != nil && !math.IsNaN(x) {
		return fmt.Sprintf("%.60q", c.Labels[int(x)])
	}
	return fmt.Sprint(c.Numbers[row])
}

// DescribeRows gives the places and the numbers of the first few rows.
func (d Data) DescribeRows(rows []int) string {
	const mostRows, mostColumns = 3, 8
	var places []string
	for _, row := range rows[:min(mostRows, len(rows))] {
		var cells []string
		for _, c := range d.Columns[:min(mostColumns, len(d.Columns))] {
			cells = append(cells, fmt.Sprintf("%s = %s", c.Name, c.Cell(row)))
		}
		places = append(places, fmt.Sprintf("%s (%s)", d.Place(row), strings.Join(cells, ", ")))
	}
	if len(rows) > mostRows {
		return strings.Join(places, ", ") + " and more rows"
	}
	return strings.Join(places, ", ")
}
