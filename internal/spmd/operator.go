package spmd

import (
	"fmt"
	"slices"

	"modernc.org/cc/v4"
)

// promoted is the type in which C computes with a number.
func promoted(t cc.Type) cc.Type { return commonType(t, t) }

func commonType(a, b cc.Type) cc.Type {
	if a == nil || b == nil || !isNumber(a) || !isNumber(b) {
		panic(refuse("arithmetic on what is no number"))
	}
	return cc.UsualArithmeticConversions(plain(a), plain(b))
}

var comparisons = []string{"<", "<=", ">", ">=", "==", "!="}

func (f *function) binary(a value, operator string, b value) value {
	if a.isPointer() && (operator == "+" || operator == "-") && isNumber(b.typ) && !b.varying && !a.perLane {
		return value{code: fmt.Sprintf("(%s %s %s)", a.code, operator, b.code), typ: a.typ, varying: a.varying, space: a.space}
	}
	t := commonType(a.typ, b.typ)
	if operator == "<<" || operator == ">>" {
		t = promoted(a.typ)
	}
	a, b = f.as(t, a), f.as(t, b)
	if (operator == "/" || operator == "%") && cc.IsIntegerType(t) {
		f.hazards++
		if b.varying {
			b = f.oneIfInactive(b)
		}
	}
	varying := a.varying || b.varying
	if varying {
		a.code, b.code = vector(a), vector(b)
	}
	code := fmt.Sprintf("(%s %s %s)", a.code, operator, b.code)
	if slices.Contains(comparisons, operator) {
		return f.outcome(code, varying)
	}
	return value{code: code, typ: t, varying: varying}
}

// oneIfInactive replaces whatever an inactive lane holds, which could make a division trap or a function slow.
func (f *function) oneIfInactive(v value) value {
	return f.kept(blend(f.mask(), v, f.as(v.typ, f.integer(1))))
}

// choose is "condition ? yes : no". Each lane has the side effects of its own side only.
func (f *function) choose(condition value, yes, no func() value) value {
	sides, hazards := f.fork(condition), f.hazards
	var texts [2]string
	var values [2]value
	for k, translate := range []func() value{yes, no} {
		texts[k] = f.capture(func() { f.on(sides[k], func() { values[k] = translate() }) })
	}
	t, varying := values[0].typ, condition.varying || values[0].varying || values[1].varying
	if t == nil || t.Kind() != cc.Struct {
		t = commonType(t, values[1].typ)
	}
	if condition.varying && isNumber(t) && texts == [2]string{} && f.hazards == hazards { // Computing both sides is quicker than a branch.
		return blend(sides[0].region.mask, f.as(t, values[0]), f.as(t, values[1]))
	}
	result := f.temporary(t, varying)
	for k, s := range sides {
		f.guarded(s, func() {
			f.text.WriteString(texts[k])
			f.copy(result, values[k], condition.varying)
		})
	}
	return result
}
