package dataset

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// The table of a run file with each is read once, and keeps its rows with missing values. Each run then
// picks from its own rows, in whichever process it is made, as a single run picks from a file.

// lineColumn is the last column of such a table. It has each row's line, so that an island's notes can name it.
const lineColumn = ""

// eachColumns are those whose labels divide the rows among the runs.
func eachColumns(run *spec.Run) (uses []formula.Use) {
	for _, f := range run.Each {
		if f.IsColumn() {
			uses = append(uses, formula.UseAt(f.Key(), f.Name).Naming(f.Name, formula.AsText))
		}
	}
	return uses
}

// readForEach leaves out the rows that belong to no run: those that lack a label, and those that data.where leaves out of all.
func readForEach(run *spec.Run, uses []formula.Use) (Data, error) {
	w, err := whereOf(run)
	if err != nil {
		return Data{}, err
	}
	data, err := readEveryRow(run, slices.Concat(uses, w.names, eachColumns(run)))
	if err != nil || len(data.Columns) == 0 {
		return data, err
	}
	fates, labels := make([]fate, data.Rows()), data.Only(eachColumns(run))
	if w.formula != nil && !w.differsByRun() {
		if err := w.judge(data, fates); err != nil {
			return Data{}, err
		}
		if err := data.markIncomplete(w, fates, data.Only(uses)); err != nil {
			return Data{}, err
		}
	}
	for row := range fates {
		if fates[row] == kept && lacks(labels, row) {
			fates[row] = incomplete
		}
	}
	lines := Column{Name: lineColumn}
	for _, line := range data.lines.All {
		lines.Numbers = append(lines.Numbers, float64(line))
	}
	data.Columns = append(data.Columns, lines)
	return data.keep(run, fates)
}

// markIncomplete keeps the rows that data.where cannot judge, but with no numbers. Their
// runs then report them as missing, and a label that has no others is not lost in silence.
func (d Data) markIncomplete(w *where, fates []fate, needed []Column) error {
	for row, f := range fates {
		if f == undecided && !lacks(needed, row) {
			return w.undecidedIn(d, row)
		}
		if f != undecided && f != incomplete {
			continue
		}
		fates[row] = kept
		for _, c := range d.Columns {
			if c.Labels == nil {
				c.Numbers[row] = math.NaN()
			}
		}
	}
	return nil
}

// differsByRun reports whether the formula uses one of the numbers of each.
func (w *where) differsByRun() bool {
	return slices.ContainsFunc(w.run.Each, func(f spec.Factor) bool {
		return slices.ContainsFunc(w.let, func(d symbols.Definition) bool { return d.Name == f.Name })
	})
}

// WithoutLines is the data of a run file with each, but for where in the file its rows are.
func (d Data) WithoutLines() Data {
	d.Columns = d.Columns[:max(0, len(d.Columns)-1)]
	return d
}

// Parts is a table divided by the columns of each. With no such column it has one part.
type Parts struct {
	whole        Data
	file         string
	whereDiffers bool
	labels       []Column // of each
	rows         [][]int  // of each part
}

// Divide takes what Read or ReadForDiscovery gave for a run file with each. The parts are
// in the order of data.labels, and otherwise in that of their labels' first rows.
func Divide(run *spec.Run, whole Data) (*Parts, error) {
	w, err := whereOf(run)
	if err != nil {
		return nil, err
	}
	p := &Parts{whole: whole, file: run.Data.File, whereDiffers: w.formula != nil && w.differsByRun()}
	if len(whole.Columns) == 0 {
		p.rows = [][]int{nil}
		return p, nil
	}
	for _, use := range eachColumns(run) {
		c, found := whole.LabelsOf(use.Name)
		if !found {
			return nil, use.Errorf("the data has no column of labels %q", use.Name)
		}
		p.labels = append(p.labels, c)
	}
	places := map[string]int{}
	var key []byte
	for row := range whole.Rows() {
		key = key[:0]
		for _, c := range p.labels {
			key = binary.AppendUvarint(key, uint64(c.Numbers[row]))
		}
		at, found := places[string(key)]
		if !found {
			at, places[string(key)], p.rows = len(p.rows), len(p.rows), append(p.rows, nil)
		}
		p.rows[at] = append(p.rows[at], row)
	}
	slices.SortFunc(p.rows, func(a, b []int) int {
		for _, c := range p.labels {
			if order := int(c.Numbers[a[0]] - c.Numbers[b[0]]); order != 0 {
				return order
			}
		}
		return 0
	})
	return p, nil
}

// Len is the number of parts.
func (p *Parts) Len() int { return len(p.rows) }

// Label is a part's label in one of the columns of each.
func (p *Parts) Label(part int, column string) string {
	c, _ := p.whole.LabelsOf(column)
	return c.Labels[int(c.Numbers[p.rows[part][0]])]
}

// Read is Read for one of the runs, which has the rows of a part. It reads no file.
func (p *Parts) Read(part int, run *spec.Run, f symbols.Formulas) (Data, error) {
	if len(p.whole.Columns) == 0 {
		return Data{Source: p.whole.Source}, nil
	}
	data := p.whole.Pick(p.rows[part])
	for _, line := range data.Columns[len(data.Columns)-1].Numbers {
		data.lines.Add(int(line))
	}
	data = data.WithoutLines()
	data.file, data.Reading, data.Labels, data.Source = p.file, p.whole.Reading, p.whole.Labels, p.whole.Source

	w, uses, n := &where{run: run}, discoveryUses(run), needs{always: discoveryUses(run)}
	if !run.Discovers() {
		uses = usesOf(run, f, data.Source)
		n = needsOf(run, f, uses)
	}
	var err error
	if p.whereDiffers {
		w, err = parseWhere(run)
	}
	if err == nil {
		data, err = data.pick(w, uses, n)
	}
	if err != nil {
		return Data{}, symbols.Locate(run, err)
	}
	// Other columns keep all their labels, so that a formula may compare with one that these rows lack.
	grouping := symbols.Used(groupings(run))
	for i := range data.Columns {
		if c := &data.Columns[i]; c.Labels != nil && grouping[c.Name] {
			c.renumber(len(run.Data.Labels[c.Name]))
		}
	}
	data.settle(run, f)
	return data, nil
}
