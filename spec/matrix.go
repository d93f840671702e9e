package spec

import (
	"math"
	"reflect"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
)

// MaxMatrixNumbers is the most numbers in all the matrices of a run. Up to it, float32 tells their positions apart.
const MaxMatrixNumbers = 1 << 24

// Matrix is the numbers of an entry of let: a File, or from Go the Numbers. docs/data.md describes both.
type Matrix struct {
	File     string `yaml:"file"`
	Header   *bool  `yaml:"header"` // whether the first row names the columns, where that is in doubt
	Decimal  string `yaml:"decimal" among:". ,"`
	Sheet    string `yaml:"sheet"` // of a workbook
	Encoding string `yaml:"encoding"`

	// Numbers lie row after row. If there are any, File is not read.
	// Skerry does not change them. A run file cannot hold them.
	Numbers []float64
	Columns int // in each row of Numbers; 0 makes them an array
}

// Shape is the number of rows and of columns, or the length of an array.
func (m *Matrix) Shape() []int {
	if m.Columns == 0 {
		return []int{len(m.Numbers)}
	}
	return []int{len(m.Numbers) / m.Columns, m.Columns}
}

// Matrices lists the entries of let that have a Matrix.
func (r *Run) Matrices() []Definition {
	return slices.DeleteFunc(slices.Clone(r.Let), func(d Definition) bool { return d.Matrix == nil })
}

// matrices checks them, and gives the run its own, into which their files can be read.
func (c *checker) matrices(run *Run) {
	run.Let = slices.Clone(run.Let)
	total := 0
	for i, d := range run.Let {
		if d.Matrix == nil {
			continue
		}
		m, key := *d.Matrix, "let."+d.Name
		run.Let[i].Matrix, total = &m, total+len(m.Numbers)
		c.words(reflect.ValueOf(m), key)
		c.require(formula.IsName(d.Name), key, "must be a plain name, since it stands for a matrix")
		c.require(d.Formula == "", key, "takes a Formula or a Matrix, not both")
		c.require(m.File != "" || len(m.Numbers) > 0, key, `needs a file, as in "%s: {file: numbers.csv}"`, d.Name)
		c.require(m.Columns == 0 || m.Columns > 0 && len(m.Numbers)%m.Columns == 0, key, "has %d Numbers, which are no whole rows of %d Columns", len(m.Numbers), m.Columns)
		notFinite := slices.IndexFunc(m.Numbers, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
		c.require(notFinite < 0, key, "has Numbers[%d], which is not finite", notFinite)
		c.require(total <= MaxMatrixNumbers, key, "takes the matrices past the limit of %d numbers", MaxMatrixNumbers)
	}
}
