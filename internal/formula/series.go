package formula

// Series lists the numbers of a value. Goroutines may share it.
type Series struct{ program *Program }

// Series returns the series of v. Its indices are not checked, so v should be
// part of a Program as well.
func (s *Scope) Series(v Value) Series {
	if !v.rows && v.levels == nil {
		v.levels = []level{{s.counter(v.place, s.number(0), s.number(1), 1), s.number(1)}}
	}
	return Series{s.schedule(s.Sum(v).node)}
}

// All returns every number.
func (s Series) All(genes []float64) []float64 {
	m, sum := s.open(genes)
	defer s.program.release(m)
	return m.terms(sum, sum.nests)
}

// Rows returns the numbers of the rows from one up to another.
func (s Series) Rows(genes []float64, from, to int) []float64 {
	m, sum := s.open(genes)
	defer s.program.release(m)
	return m.terms(sum, m.narrow(sum.nests, from, to))
}

// narrow returns nests with other ends to the outermost loop.
func (m *machine) narrow(nests []nest, from, to int) []nest {
	spare := len(m.r) - spareRegisters
	m.r[spare], m.r[spare+1] = float64(from), float64(to)
	m.narrowed = append(m.narrowed[:0], nests...)
	m.narrowed[0].from, m.narrowed[0].to = spare, spare+1
	return m.narrowed
}

// open runs all that comes before the sum, which is the last instruction.
func (s Series) open(genes []float64) (*machine, *instruction) {
	m, last := s.program.start(genes), len(s.program.body)-1
	m.run(s.program.body[:last])
	return m, &s.program.body[last]
}

func (m *machine) terms(sum *instruction, nests []nest) []float64 {
	terms := make([]float64, 0, m.trips(&nests[0]))
	m.loop(sum, nests, func(term float64) { terms = append(terms, term) })
	return terms
}
