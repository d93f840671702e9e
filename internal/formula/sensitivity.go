package formula

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/ode"
)

// The states' derivatives by the genes are integrated along with them (forward sensitivities). Those of the rates
// come from one short reverse pass for each, which ends at the leaves: the states, and what is computed outside
// the steps. The derivatives of the latter are found once for each trajectory.

// slopePlan is what differentiating a system needs, and no gene changes.
type slopePlan struct {
	starts, rates []derivation
	events        [][]derivation

	leaves       []int // the registers that are computed outside the steps, and whose derivatives are needed
	innerGenes   []int // that may be read inside the steps
	outer        []instruction
	firstCells   map[int]int // of the arrays among the leaves
	ratesUseTime bool
}

// derivation is what one result is computed from.
type derivation struct {
	result int
	body   []instruction
	leaves []int // that depend on the genes, the states or the time
}

func (t *trajectory) planSlopes() slopePlan {
	p := slopePlan{outer: slices.Concat(t.once, t.perLabel), firstCells: map[int]int{}}
	derive := func(results []int) (all []derivation) {
		for _, result := range results {
			d := t.derivationOf(result)
			all, p.leaves = append(all, d), append(p.leaves, d.leaves...)
		}
		return all
	}
	p.rates = derive(t.rates.results)
	p.ratesUseTime = slices.Contains(p.leaves, t.time)
	p.starts = derive(t.starts)
	for _, event := range t.events {
		p.events = append(p.events, derive(event.results))
	}
	for _, m := range t.moving {
		derive([]int{m.at})
	}
	if t.end != noEnd {
		derive([]int{t.end})
	}
	p.leaves = slices.DeleteFunc(sortedSet(p.leaves), func(register int) bool { return t.nodes[register].kind == inputNode })
	for _, ins := range p.outer {
		if ins.size > 0 {
			p.firstCells[ins.out] = ins.first
		}
	}
	walk(t.stepBody, func(ins *instruction) {
		if ins.kind == geneNode {
			reach := reachOf(ins.args[0])
			for gene := max(0, reach.lo); gene <= min(reach.hi, float64(len(t.least)-1)); gene++ {
				p.innerGenes = append(p.innerGenes, int(gene))
			}
		}
	})
	p.innerGenes = sortedSet(p.innerGenes)
	return p
}

func sortedSet(numbers []int) []int {
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func (y *system) derivationOf(result int) derivation {
	d := derivation{result: result, body: y.assignment([]int{result}).body}
	d.leaves = append(registersRead(d.body), result)
	computed := map[int]bool{}
	walk(d.body, func(ins *instruction) { computed[ins.out] = true })
	d.leaves = slices.DeleteFunc(sortedSet(d.leaves), func(register int) bool { return computed[register] || !y.nodes[register].varying })
	return d
}

// reachOf bounds an offset into the genes.
func reachOf(offset *node) span {
	switch {
	case offset.whole:
		return offset.span
	case offset.kind == clampNode:
		return span{0, offset.args[1].span.hi - 1}
	case offset.op == addition || offset.op == multiplication:
		if s := offset.op.span(reachOf(offset.args[0]), reachOf(offset.args[1])); s.fitsInt() {
			return s
		}
	}
	return unbounded()
}

// linearisation is a runner's means to differentiate one trajectory.
type linearisation struct {
	reversal *reversal
	columns  []int // the genes that the trajectory uses, if sensitivities are wanted
	columnOf []int // by gene; an ode.Entry's column

	// These are the derivatives of each leaf, by register and by cell. They have an ode.Entry's column in place of the gene.
	partials, cellPartials [][]partial
}

func (r *runner) newLinearisation() linearisation {
	l := linearisation{
		reversal: r.machine.newReversal(), columnOf: make([]int, len(r.least)),
		partials: make([][]partial, len(r.nodes)), cellPartials: make([][]partial, r.cells),
	}
	for i, register := range r.system.states {
		l.partials[register] = []partial{{i, 1}}
	}
	return l
}

// chooseColumns differentiates the leaves of the trajectory whose label is set, if sensitivities are wanted.
func (r *runner) chooseColumns(isWanted bool) {
	r.columns = nil
	if !isWanted {
		return
	}
	plan, back := &r.trajectory.slopes, r.reversal
	clear(r.columnOf)
	column := func(gene int) int {
		if r.columnOf[gene] == 0 {
			r.columnOf[gene], r.columns = len(r.names)+len(r.columns), append(r.columns, gene)
		}
		return r.columnOf[gene]
	}
	differentiate := func(register int, partials []partial) []partial {
		back.adjoints[register] = 1
		back.reverse(plan.outer)
		for _, gene := range back.gradient.Genes {
			if slope := back.gradient.Slopes[gene]; r.least[gene] < r.most[gene] {
				partials = append(partials, partial{column(gene), slope})
			}
		}
		back.gradient.clear()
		return partials
	}
	for _, gene := range plan.innerGenes {
		column(gene)
	}
	for _, leaf := range plan.leaves {
		size, first := r.nodes[leaf].size, plan.firstCells[leaf]
		if size == 0 {
			r.partials[leaf] = differentiate(leaf, r.partials[leaf][:0])
		}
		for cell := first; cell < first+size; cell++ {
			back.cellAdjoints[cell] = 1
			r.cellPartials[cell] = differentiate(leaf, r.cellPartials[cell][:0])
		}
	}
}

// entriesOf appends the derivatives of some results, which have just been computed.
func (r *runner) entriesOf(results []derivation, byGenes bool, entries []ode.Entry) []ode.Entry {
	back := r.reversal
	for i := range results {
		d := &results[i]
		back.adjoints[d.result] = 1
		back.reverse(d.body)
		for _, leaf := range d.leaves {
			adjoint, n := back.adjoints[leaf], r.nodes[leaf]
			back.adjoints[leaf] = 0
			switch {
			case adjoint == 0:
			case n.size > 0:
				first := r.trajectory.slopes.firstCells[leaf]
				for cell := first; cell < first+n.size; cell++ {
					if byGenes && back.cellAdjoints[cell] != 0 {
						entries = appendEntries(entries, i, back.cellAdjoints[cell], r.cellPartials[cell])
					}
					back.cellAdjoints[cell] = 0
				}
			case byGenes || n.kind == inputNode:
				entries = appendEntries(entries, i, adjoint, r.partials[leaf])
			}
		}
		for _, gene := range back.gradient.Genes {
			if byGenes {
				entries = append(entries, ode.Entry{Row: i, Column: r.columnOf[gene], Slope: back.gradient.Slopes[gene]})
			}
		}
		back.gradient.clear()
	}
	return entries
}

func appendEntries(entries []ode.Entry, row int, adjoint float64, partials []partial) []ode.Entry {
	for _, p := range partials {
		entries = append(entries, ode.Entry{Row: row, Column: p.gene, Slope: chain(adjoint, p.slope)})
	}
	return entries
}

func (r *runner) startSensitivities() {
	if len(r.columns) > 0 {
		ode.Apply(r.Sensitivities(), r.entriesOf(r.trajectory.slopes.starts, true, nil), r.Sensitivities(), len(r.names))
	}
}

// slopes differentiates every row's states. Where the integration fails, they are NaN.
func (r *runner) slopes(genes []float64) []rowSlopes {
	if r.hasHiddenJumps {
		return r.differences(genes)
	}
	accuracy := exactSlopes
	if r.isRough {
		accuracy = roughSlopes
	}
	rows := slices.Repeat([]rowSlopes{{[]int{0}, slices.Repeat([]float64{math.NaN()}, len(r.outside))}}, r.rows)
	var room []float64
	r.followAll(genes, accuracy, true, func(row int) bool {
		size := len(r.outside) * len(r.columns)
		if len(room) < size {
			room = make([]float64, size*min(256, 1+r.rows/len(r.spans)))
		}
		rows[row], room = rowSlopes{r.columns, room[:size]}, room[size:]
		slopes := rows[row].slopes
		copy(slopes, r.Sensitivities())
		if r.end != noEnd {
			r.shiftInTime(slopes, r.partials[r.end], 1)
			for _, p := range r.partials[r.end] {
				slopes[len(r.Sensitivities())+p.gene-len(r.names)] = p.slope
			}
		}
		return true
	})
	return rows
}

// differences is slopes by central differences, or beside a bound by those on one side.
func (r *runner) differences(genes []float64) []rowSlopes {
	accuracy := r.accuracy()
	accuracy.Tolerance = pick(r.isRough, 1e-8, 1e-12) // A step over a jump errs by a hundred times its estimate.
	var free []int
	for gene := range genes {
		if r.least[gene] < r.most[gene] {
			free = append(free, gene)
		}
	}
	rows, width := make([]rowSlopes, r.rows), len(r.outside)
	for row := range rows {
		rows[row] = rowSlopes{free, make([]float64, width*len(free))}
	}
	moved := slices.Clone(genes)
	for j, gene := range free {
		x, size := genes[gene], math.Abs(genes[gene])
		if r.least[gene] <= 0 && 0 <= r.most[gene] {
			size = max(size, 1e-4*(r.most[gene]-r.least[gene]))
		}
		step := 100 * math.Sqrt(accuracy.Tolerance) * min(size, r.most[gene]-r.least[gene])
		low, high := max(x-step, min(x, r.least[gene])), min(x+step, max(x, r.most[gene]))
		moved[gene] = low
		below, _ := r.states(moved, accuracy)
		moved[gene] = high
		above, _ := r.states(moved, accuracy)
		moved[gene] = x
		for i := range above {
			rows[i/width].slopes[i%width*len(free)+j] = (above[i] - below[i]) / (high - low)
		}
	}
	return rows
}
