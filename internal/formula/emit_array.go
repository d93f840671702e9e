package formula

import "fmt"

// array writes an array into private memory. Whole numbers are kept there as reals.
func (e *emitter) array(ins *instruction) {
	t, name := typeOf(ins.node), e.storage(ins.out)
	if name == fmt.Sprint("t", ins.out) {
		e.line("%s %s[%d];", t, name, ins.size)
	}
	for i, part := range ins.parts {
		e.line("%s[%d] = %s;", name, i, e.as(t, part))
	}
	if ins.kind == listNode {
		return
	}
	filled := fmt.Sprint("filled", ins.out)
	e.line("int %s = 0;", filled)
	e.loop(ins.nests, false, func(filter int) {
		condition := ""
		if ins.isPacked() { // In float32 more terms may pass the filter than did on the host.
			condition = fmt.Sprintf("if (%s && %s < %d) ", e.holds(filter), filled, ins.size)
		}
		e.line("%s%s[%s++] = %s;", condition, name, filled, e.as(t, ins.in[0]))
	})
	if ins.isPacked() {
		e.line("while (%s < %d) %s[%[1]s++] = 0;", filled, ins.size, name)
	}
}

// storage is the name of the place where an array lies.
func (e *emitter) storage(register int) string {
	if first, ok := e.places[register]; ok {
		register = first
	}
	return fmt.Sprint("t", register)
}

func (e *emitter) element(ins *instruction) string {
	offset, a, name := ins.args[0], ins.args[1], e.storage(ins.in[1])
	if !offset.varying {
		return fmt.Sprintf("(%s)%s[%s]", typeOf(ins.node), name, e.as(wholeType, ins.in[0]))
	}
	return fmt.Sprintf("%s_at(%s, %d, t%d)", typeOf(a), name, a.size, ins.in[0])
}
