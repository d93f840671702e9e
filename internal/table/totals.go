package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// suspect is a row that may sum up others. The other rows are called plain.
type suspect struct {
	cell     // the label
	kind     summary
	exact    bool // see summaryOf
	complete bool // it has every used value
	values   []float64
}

// block is neighbouring suspects, such as Mean, SD and N.
type block struct {
	rows     []suspect
	position int     // the number of plain rows above
	above    tallies // of those rows
	evidence evidence
}

func (b block) has(kind summary) bool {
	return slices.ContainsFunc(b.rows, func(x suspect) bool { return x.kind == kind })
}

// totals finds the rows that sum up others. A label only makes a suspect, since
// Total is also a firm and Max a name: the numbers decide. It watches one pass
// over the rows, and then knows what the next must leave out.
type totals struct {
	table   *Table
	columns []int
	policy  string

	plain       int      // rows so far
	tallies     tallies  // of the plain rows
	extents     []extent // likewise
	blocks      []block
	open        []suspect // those since the last plain row
	harmless    []string  // by column, the last text that made no suspect
	first, last suspect   // complete plain rows, with their first cells as labels
	run         tallies   // of the plain rows since the last suspect or empty first cell

	settled bool
	leftOut []int // lines, in order
	doubted []int // lines that are read as data, despite a suspicion
}

func newTotals(t *Table, columns []int, policy string) *totals {
	n := len(columns)
	return &totals{
		table: t, columns: columns, policy: policy, settled: policy == "keep",
		tallies: make(tallies, n), run: make(tallies, n), harmless: make([]string, len(t.Header)),
		extents: slices.Repeat([]extent{{low: math.Inf(1), high: math.Inf(-1)}}, n),
	}
}

// isLabelled reports whether a row that cannot be read as numbers starts as a summary does.
func (s *totals) isLabelled(r row) bool {
	words := r.cells[r.first():]
	if end := slices.IndexFunc(words, isValue); end >= 0 {
		words = words[:end]
	}
	kind, exact := summaryOf(strings.Join(words, " "))
	if r.fault == nil && slices.Contains(s.columns, r.first()) {
		return kind != noSummary && r.values() > 0
	}
	return kind > statistic && exact
}

func (s *totals) leavesOut(line int) bool {
	_, found := slices.BinarySearch(s.leftOut, line)
	return found
}

// label finds the cell that makes a row a suspect.
func (s *totals) label(r row) (found suspect) {
	for c, text := range r.cells {
		if text == s.harmless[c] || notations[point].isPlain(text) {
			continue
		}
		kind, exact := summaryOf(text)
		switch {
		case kind == noSummary:
			s.harmless[c] = text
		case kind > found.kind:
			found = suspect{cell: cell{text, r.line, c}, kind: kind, exact: exact}
		}
	}
	return found
}

// watch takes each row of the first pass.
func (s *totals) watch(r row, values []float64, complete bool) {
	if s.settled {
		return
	}
	x, unlabelled := s.label(r), r.cells[0] == ""
	if x.kind == noSummary && unlabelled && s.run.areSummedBy(values) {
		x = suspect{cell: cell{line: r.line}, kind: total}
	}
	if x.kind != noSummary {
		x.text, x.complete, x.values = strings.Clone(x.text), complete, slices.Clone(values)
		s.open = append(s.open, x)
		clear(s.run)
		return
	}
	if len(s.open) > 0 {
		s.closeBlock(s.plain == 0)
	}
	s.addPlain(values)
	if unlabelled {
		clear(s.run)
	} else {
		s.run.add(values)
	}
	if complete {
		s.last.line, s.last.text, s.last.values = r.line, r.cells[0], append(s.last.values[:0], values...)
	}
	if complete && s.first.line == 0 {
		s.first = suspect{cell: s.last.cell, values: slices.Clone(values)}
	}
}

func (s *totals) addPlain(values []float64) {
	s.plain++
	s.tallies.add(values)
	for i, x := range values {
		s.extents[i].add(x)
	}
}

// closeBlock ends the open block. Between plain rows, labels such as SD or N
// with no mean or total beside them are plain too.
func (s *totals) closeBlock(atEdge bool) {
	b := block{rows: s.open, position: s.plain}
	s.open = nil
	if atEdge || b.has(average) || b.has(total) {
		b.above = slices.Clone(s.tallies)
		s.blocks = append(s.blocks, b)
		return
	}
	for _, x := range b.rows {
		s.addPlain(x.values)
	}
}

// settle decides on each suspect, and reports whether any is to be left out.
func (s *totals) settle() (found bool, err error) {
	needed := !s.settled && s.plain > 0
	s.settled = true
	if !needed {
		return false, nil
	}
	if len(s.open) > 0 {
		s.closeBlock(true)
	}
	s.weighBlocks()
	useOf := s.labelUses()
	for _, b := range s.blocks {
		for _, x := range b.rows {
			if !s.apply(s.judge(x, b, useOf(x)), x.line) {
				return false, errorAt(x.line, "this row is labelled %q, so it may sum up others, though its numbers do not show that; %s", x.text, s.advice())
			}
		}
	}
	for _, x := range []suspect{s.first, s.last} {
		if !s.apply(s.judgeByNumbers(x), x.line) {
			return false, errorAt(x.line, "the numbers of this row are the sums of the other rows; %s", s.advice())
		}
	}
	slices.Sort(s.leftOut)
	slices.Sort(s.doubted)
	return len(s.leftOut) > 0, nil
}

func (s *totals) advice() string {
	return s.table.format.advise(`set data.totals to "skip" to leave out such rows, or to "keep" if they are data`, "delete it, or if it is data, its label")
}

// apply records the verdict on a line. It returns false if the user must decide.
func (s *totals) apply(v verdict, line int) bool {
	switch {
	case v == summarises, s.policy == "skip" && (v == undecided || v == probablyData):
		s.leftOut = append(s.leftOut, line)
	case v == undecided:
		return false
	case v != isData:
		s.doubted = append(s.doubted, line)
	}
	return true
}

func (s *totals) notes() []string {
	if len(s.doubted) == 0 {
		return nil
	}
	var lines Lines
	for _, line := range slices.Compact(slices.Clone(s.doubted)) {
		lines.Add(line)
	}
	return []string{fmt.Sprintf("%d row(s) of the data look like a total or a mean, but were used, as their numbers do not bear that out: %s",
		lines.Len(), s.table.Name(lines))}
}
