package spmd

import (
	"fmt"
	"slices"
	"strings"

	"modernc.org/cc/v4"
)

// function is the translation of a function for one pattern of uniform and varying arguments.
type function struct {
	*translator
	name       string
	definition *cc.FunctionDefinition
	finished   bool

	// varies has the variables that are known to vary, and the loops and their bodies that lanes
	// are known to leave at different times. A pass that adds to it is made again.
	varies map[cc.Node]bool
	pass
}

// pass is what one translation of a function's body builds up.
type pass struct {
	text         *strings.Builder
	names        int // given out so far
	variables    map[cc.Node]*variable
	regions      []*region // the outermost first
	result       value
	callees      []*function
	varyingBytes int64
	hazards      int // reads and divisions so far, which must not be made unless a lane needs them
}

// variable is a local variable, a parameter or a compound literal.
type variable struct {
	value
	node  cc.Node
	depth int // the number of regions round its declaration
}

func parametersOf(definition *cc.FunctionDefinition) []*cc.Parameter {
	return slices.DeleteFunc(slices.Clone(definition.Declarator.Type().(*cc.FunctionType).Parameters()), func(p *cc.Parameter) bool {
		return p.Type().Kind() == cc.Void
	})
}

func resultOf(definition *cc.FunctionDefinition) cc.Type {
	return definition.Declarator.Type().(*cc.FunctionType).Result()
}

// instance translates a function for arguments that have the types of its parameters.
func (t *translator) instance(definition *cc.FunctionDefinition, arguments []value) *function {
	key := definition.Declarator.Name()
	for _, a := range arguments {
		key += fmt.Sprintf(" %t", a.varying)
		if a.isPointer() {
			key += " " + a.space
		}
	}
	if f := t.instances[key]; f != nil {
		if !f.finished {
			panic(refuse("recursion"))
		}
		return f
	}
	if len(t.instances) >= maxInstances {
		panic(refuse("too many functions"))
	}
	f := &function{
		translator: t, definition: definition, varies: map[cc.Node]bool{},
		name: fmt.Sprintf("spmd_%s_%d", definition.Declarator.Name(), len(t.instances)),
	}
	t.instances[key] = f
	for !f.finished {
		known := len(f.varies)
		f.translate(arguments)
		f.finished = len(f.varies) == known
	}
	return f
}

// translate makes one pass. The result always varies.
func (f *function) translate(arguments []value) {
	f.pass = pass{text: new(strings.Builder), variables: map[cc.Node]*variable{}}
	whole := &region{kind: wholeFunction, mask: "spmd_active"}
	f.regions = []*region{whole}

	parameters, passed := []string{"vmask " + whole.mask}, make([]value, len(arguments))
	for k, a := range arguments {
		passed[k] = value{code: f.newName("argument"), typ: a.typ, varying: a.varying, space: a.space}
		parameters = append(parameters, f.declaration(passed[k]))
	}
	head, result := fmt.Sprintf("%s(%s)", f.name, strings.Join(parameters, ", ")), resultOf(f.definition)
	switch result.Kind() {
	case cc.Void:
		f.emit("static void %s {", head)
	case cc.Ptr:
		panic(refuse("a function that returns a pointer"))
	default:
		f.emit("static %s {", f.declaration(value{code: head, typ: result, varying: true}))
		f.result = f.temporary(result, true)
	}
	for k, p := range parametersOf(f.definition) {
		f.define(p.Declarator, passed[k])
	}
	f.block(f.definition.CompoundStatement)
	f.emit("%s: return %s;\n}\n", whole.end(), f.result.code)
}

// withCallees appends the function, after all that it calls, unless they are listed already.
func (f *function) withCallees(list []*function) []*function {
	if slices.Contains(list, f) {
		return list
	}
	for _, callee := range f.callees {
		list = callee.withCallees(list)
	}
	return append(list, f)
}

func (f *function) emit(format string, args ...any) { fmt.Fprintf(f.text, format+"\n", args...) }

// capture returns what translate emits, in place of emitting it.
func (f *function) capture(translate func()) string {
	outer, inner := f.text, new(strings.Builder)
	f.text = inner
	translate()
	f.text = outer
	return inner.String()
}

func (f *function) newName(hint string) string {
	f.names++
	return fmt.Sprintf("spmd_%s_%d", hint, f.names)
}

// allocate declares storage for a value.
func (f *function) allocate(v value) value {
	if v.varying && !isNumber(v.typ) {
		f.varyingBytes += v.typ.Size()
	}
	if isNumber(v.typ) {
		f.emit("%s = 0;", f.declaration(v))
	} else {
		f.emit("%s;", f.declaration(v))
	}
	return v
}

func (f *function) temporary(t cc.Type, varying bool) value {
	return f.allocate(value{code: f.newName("value"), typ: t, varying: varying, space: private})
}

// kept computes a value now, so that later statements cannot change it.
func (f *function) kept(v value) value {
	copied := f.allocate(value{code: f.newName("value"), typ: v.typ, varying: v.varying, space: v.space})
	f.emit("%s = %s;", copied.code, v.code)
	return copied
}

// declare makes a variable. It is uniform unless an earlier pass has found otherwise.
func (f *function) declare(node cc.Node, v value) value {
	hint := "literal"
	if d, ok := node.(*cc.Declarator); ok {
		hint = d.Name()
	}
	v.code = f.newName(hint)
	if !v.isPointer() {
		v.varying, v.space = f.varies[node], private
	}
	v.variable = &variable{node: node, depth: len(f.regions)}
	v.variable.value = f.allocate(v)
	f.variables[node] = v.variable
	return v
}

// define makes a variable that starts as a value of its type.
func (f *function) define(d *cc.Declarator, initial value) {
	if initial.varying && !initial.isPointer() {
		f.varies[d] = true
	}
	f.store(f.declare(d, value{typ: d.Type().Decay(), varying: initial.varying, space: initial.space}), initial)
}
