package spec

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/skerry-ea/skerry/internal/formula"
)

// Data is a table: a File, or from Go a Table. docs/data.md describes both.
type Data struct {
	File    string            `yaml:"file,short"`
	Columns map[string]string `yaml:"columns"` // from a name in formulas to a header
	Missing []string          `yaml:"missing"` // further markers of a missing value
	Decimal string            `yaml:"decimal" among:". ,"`
	Sheet   string            `yaml:"sheet"` // of a workbook
	Where   string            `yaml:"where"` // a formula of the columns that picks rows

	Header   *bool             `yaml:"header"` // false calls the columns c1, c2 and so on
	Plain    bool              `yaml:"plain"`  // there are no titles, units or footers
	Encoding string            `yaml:"encoding"`
	Elapsed  map[string]string `yaml:"elapsed"` // from a column of dates or times to a unit
	Origin   map[string]string `yaml:"origin"`  // from such a column to the moment that it counts from
	Dates    string            `yaml:"dates" among:"day-first month-first year-first"`
	Totals   string            `yaml:"totals" among:"skip keep"`
	Case     string            `yaml:"case" among:"sensitive insensitive"` // of labels

	// Labels puts those of a column in order. Reading the data completes it, so that new rows are read alike.
	Labels map[string][]string `yaml:"labels"`

	// Table is data in memory, for island.Optimize, which neither changes nor keeps it.
	// Of the other fields, only Columns, Where and Labels go with it. A run file cannot hold it.
	Table []Column
}

// Column is a column of a table in memory. It has either Numbers or Text.
type Column struct {
	Name    string
	Numbers []float64 // NaN is a missing value
	Text    []string  // labels, or the classes of a classification's target; "" is a missing value
}

// Len is the number of rows.
func (c Column) Len() int { return len(c.Numbers) + len(c.Text) }

// IsSet reports whether there is a File or a Table.
func (d Data) IsSet() bool { return d.File != "" || d.Table != nil }

var units = map[string]time.Duration{"days": 24 * time.Hour, "hours": time.Hour, "minutes": time.Minute, "seconds": time.Second}

// Unit is what a column of Elapsed counts, or 0.
func (d Data) Unit(column string) time.Duration { return units[strings.ToLower(d.Elapsed[column])] }

func (c *checker) data(d Data) {
	c.require(d.IsSet() || reflect.ValueOf(d).IsZero(), "data", "needs a file")
	if d.Table != nil {
		c.table(d)
	}
	for name := range d.Columns {
		c.require(formula.IsName(name), "data.columns."+name, "is no name that a formula can use; write name: header")
	}
	for name := range d.Elapsed {
		c.require(d.Unit(name) > 0, "data.elapsed."+name, "must be days, hours, minutes or seconds")
	}
	for name, labels := range d.Labels {
		c.require(len(slices.Compact(slices.Sorted(slices.Values(labels)))) == len(labels), "data.labels."+name, "has a label twice")
	}
	for name := range d.Origin {
		c.require(d.Elapsed[name] != "", "data.origin."+name, "is for a column of data.elapsed")
	}
}

func (c *checker) table(d Data) {
	c.require(d.File == "", "data", "takes a File or a Table, not both")
	for field, value := range reflect.ValueOf(d).Fields() {
		if key := keyOf(field); key != "" && key != "columns" && key != "where" && key != "labels" {
			c.require(value.IsZero(), "data."+key, "is for a file; a Table is taken as it stands")
		}
	}
	c.require(len(d.Table) > 0, "data", "has a Table with no columns")
	names := map[string]bool{}
	for i, column := range d.Table {
		first := d.Table[0]
		c.require(column.Name != "", "data", "has no name for Table[%d]", i)
		c.require(!names[column.Name], "data", "has two columns named %q", column.Name)
		c.require(len(column.Numbers) == 0 || len(column.Text) == 0, "data", "has both Numbers and Text in the column %q", column.Name)
		c.require(column.Len() > 0, "data", "has no rows in the column %q", column.Name)
		c.require(column.Len() == first.Len(), "data", "has columns of unequal lengths: %q has %d rows, and %q has %d", first.Name, first.Len(), column.Name, column.Len())
		names[column.Name] = true
	}
}
