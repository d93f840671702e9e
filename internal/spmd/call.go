package spmd

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"modernc.org/cc/v4"
)

func (f *function) call(e *cc.PostfixExpression) value {
	callee, ok := e.PostfixExpression.(*cc.PrimaryExpression)
	if !ok || callee.Case != cc.PrimaryExpressionIdent {
		panic(refuse("a call of no name"))
	}
	var arguments []value
	for list := e.ArgumentExpressionList; list != nil; list = list.ArgumentExpressionList {
		arguments = append(arguments, f.expression(list.AssignmentExpression))
	}
	name := callee.Token.SrcStr()
	if definition := f.definitions[name]; definition != nil {
		return f.callDefined(definition, arguments)
	}
	return f.callBuiltin(name, arguments)
}

// callDefined calls the scalar function itself, if that gives the same in all lanes and cannot write.
func (f *function) callDefined(definition *cc.FunctionDefinition, arguments []value) value {
	parameters, uniform := parametersOf(definition), true
	if len(parameters) != len(arguments) {
		panic(refuse("a call with the wrong number of arguments"))
	}
	for k, p := range parameters {
		a := f.as(p.Type().Decay(), arguments[k])
		mayWrite := a.isPointer() && a.space == private && !isConst(elementOf(p.Type()))
		arguments[k], uniform = a, uniform && !a.varying && !mayWrite
	}
	result := value{code: callOf(definition.Declarator.Name(), arguments, codeOf), typ: resultOf(definition), space: private}
	if !uniform || result.isPointer() {
		callee := f.instance(definition, arguments)
		f.callees = append(f.callees, callee)
		result.code, result.varying = callOf(callee.name, append([]value{{code: f.mask()}}, arguments...), codeOf), true
	}
	if result.typ.Kind() == cc.Void {
		f.emit("%s;", result.code)
		return value{}
	}
	return f.kept(result)
}

func codeOf(v value) string { return v.code }

func callOf(name string, arguments []value, code func(value) string) string {
	codes := make([]string, len(arguments))
	for k, a := range arguments {
		codes[k] = code(a)
	}
	return fmt.Sprintf("%s(%s)", name, strings.Join(codes, ", "))
}

// builtinForm is how one of OpenCL's functions is applied to vectors of reals.
type builtinForm int

const (
	quick     builtinForm = iota + 1 // the driver's, which takes as long for any number
	drivers                          // the driver's, as formulas use it
	ours                             // the prelude's, from support.cl
	scalar                           // the driver's, for one lane after another
	withWhole                        // the same, and its second argument is an int
)

var builtins = func() map[string]builtinForm {
	forms := map[string]builtinForm{}
	for form, names := range map[builtinForm]string{
		quick:   "fabs sqrt rsqrt floor ceil rint trunc fmin fmax fdim copysign min max clamp fma mad mix degrees radians",
		drivers: "asin acos atan atan2 sinh cosh tanh erf erfc tgamma lgamma expm1 log1p log2 log10 hypot",
		ours:    "sin cos tan exp log pow fmod",
		scalar: "abs round sign step smoothstep asinh acosh atanh cbrt exp2 exp10 powr remainder sinpi cospi tanpi " +
			"native_sin native_cos native_tan native_exp native_log native_sqrt native_rsqrt native_powr native_recip native_divide",
		withWhole: "pown rootn ldexp",
	} {
		for name := range strings.FieldsSeq(names) {
			forms[name] = form
		}
	}
	return forms
}()

// builtinDeclarations satisfy the parser. The true types follow from the arguments.
func builtinDeclarations() string {
	return "int " + strings.Join(slices.Sorted(maps.Keys(builtins)), "(), ") + "();\n"
}

func (f *function) callBuiltin(name string, arguments []value) value {
	form := builtins[name]
	if form == 0 || len(arguments) == 0 {
		panic(refuse("the function %s", name))
	}
	t, varying := arguments[0].typ, false
	for k, a := range arguments {
		if !sameType(t, a.typ) && (form != withWhole || k == 0) {
			t = commonType(t, a.typ)
		}
		varying = varying || a.varying
	}
	for k, a := range arguments {
		if form == withWhole && k > 0 {
			arguments[k] = f.as(f.ast.Int, a)
		} else {
			arguments[k] = f.as(t, a)
		}
	}
	if name == "abs" {
		t = f.unsigned(t)
	}
	switch {
	case !varying:
		return value{code: callOf(name, arguments, codeOf), typ: t}
	case form == quick:
		return value{code: callOf(name, arguments, vector), typ: t, varying: true}
	case form >= scalar || t.Kind() != f.real:
		return f.laneByLane(t, callOf(name, arguments, func(a value) string { return inLane(f.kept(a)) }))
	case form == ours:
		name = "spmd_" + name
	}
	return f.kept(value{code: callOf(name, arguments, func(a value) string { return f.oneIfInactive(a).code }), typ: t, varying: true})
}

// unsigned is the type that abs gives.
func (f *function) unsigned(t cc.Type) cc.Type {
	switch t.Kind() {
	case cc.Int, cc.UInt:
		return f.ast.UInt
	case cc.Long, cc.ULong:
		return f.ast.ULong
	default:
		panic(refuse("abs of %s", t))
	}
}
