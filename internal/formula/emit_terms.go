package formula

// OpenCL is like Program.OpenCL, for a function that computes one term, given its Form and then its Counters:
//
//	void name(GENE_SPACE const vreal *x, global const real *header, global const int *term, vreal *value)
func (t *Terms) OpenCL(name string, bits int) (source string, data [][]float64) {
	p := t.program
	e := newEmitter(p.hoist(), &constantData{bits: bits, reads: map[any]string{}})
	e.isAlone = true
	for k, f := range t.forms {
		if len(t.forms) == 1 {
			e.line("{")
		} else {
			e.line("if (term[0] == %d) {", k)
		}
		e.block(func() {
			e.instructions(f.prelude)
			for depth, n := range f.sum.nests {
				e.line("const int t%d = term[%d];", n.counter, 1+depth)
				e.instructions(n.body)
			}
			e.line("*value = %s;", e.as(vectorType, f.sum.in[0]))
		})
	}
	source = p.supportSource() + memorySource + e.function(name, "global const int *term, vreal *value")
	return source, [][]float64{e.header, p.data, e.numbers}
}
