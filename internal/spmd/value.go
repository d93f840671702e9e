package spmd

import (
	"fmt"

	"modernc.org/cc/v4"
)

// The address spaces.
const (
	private  = "private"
	global   = "global"
	constant = "constant"
)

// value is an expression of the translation, which has no side effects. It may be a place in memory.
type value struct {
	code string
	typ  cc.Type // in the scalar source; nil for void

	// For a pointer, these two describe what it points to.
	varying bool
	space   string

	variable *variable // that it is, or is a part of; nil if it is reached through a pointer
	perLane  bool      // it is at another address for each lane, and code is that for the one called lane
}

func (v value) isPointer() bool { return v.typ.Kind() == cc.Ptr }

// element is an element of an array, or what a pointer points to at an index.
func element(v value, index string) value {
	if v.isPointer() {
		v.variable = nil
	}
	v.code, v.typ = fmt.Sprintf("%s[%s]", v.code, index), elementOf(v.typ)
	if v.isPointer() {
		panic(refuse("an array of pointers"))
	}
	return v
}

func member(v value, field *cc.Field) value {
	v.code, v.typ = v.code+".", field.Type()
	if v.varying {
		v.code += varyingPrefix
	}
	v.code += field.Name()
	if v.isPointer() { // As a table's columns do. No other pointer can be stored in a struct.
		v.space = global
	}
	return v
}

// inLane is the code of a number in the lane called lane. A varying one must be a place.
func inLane(v value) string {
	if !v.varying {
		return v.code
	}
	return fmt.Sprintf("AT_LANE(%s, %s)", laneName(v.typ), v.code)
}

// load turns a place into its content, and an array into a pointer.
func (f *function) load(v value) value {
	switch {
	case v.typ == nil:
	case v.typ.Kind() == cc.Array:
		return f.address(element(v, "0"))
	case v.perLane && !isNumber(v.typ):
		panic(refuse("a copy of a struct at an index that depends on the variables"))
	case v.perLane:
		return f.laneByLane(v.typ, inLane(v))
	}
	return v
}

// laneByLane makes a vector of a scalar expression's values in the active lanes.
func (f *function) laneByLane(t cc.Type, code string) value {
	result := f.temporary(t, true)
	mask := f.newName("mask")
	f.emit("vmask %s = %s;", mask, f.mask()) // Taking the address of the mask itself would keep it out of the registers.
	f.emit("EACH_LANE if (AT_LANE(MASK, %s)) %s = %s;", mask, inLane(result), code)
	return result
}

// address is a pointer to a place. Any lane may write through it, so a variable that can be written comes to vary.
func (f *function) address(place value) value {
	if place.perLane || place.isPointer() {
		panic(refuse("an address that depends on the variables, or that of a pointer"))
	}
	if owner := place.variable; owner != nil && !isConst(owner.typ) && !holdsPointer(owner.typ) {
		f.varies[owner.node], place.varying = true, true
	}
	return value{code: "(&" + place.code + ")", typ: place.typ.Pointer(), varying: place.varying, space: place.space}
}

// as converts a value to a type, as assignment would.
func (f *function) as(t cc.Type, v value) value {
	switch {
	case v.typ == nil:
		panic(refuse("a void value"))
	case sameType(t, v.typ):
		return v
	case !isNumber(t) || !isNumber(v.typ):
		panic(refuse("a conversion from %s to %s", v.typ, t))
	case !v.varying:
		return value{code: fmt.Sprintf("((%s)%s)", numberName(t), v.code), typ: t}
	case t.Kind() == cc.Bool:
		v = f.truthValue(v)
	}
	return value{code: fmt.Sprintf("CONVERTED(%s, %s)", laneName(t), v.code), typ: t, varying: true}
}

// vector is the code of a number with a value in each lane.
func vector(v value) string {
	if v.varying {
		return v.code
	}
	return fmt.Sprintf("((VEC(%s))((%[1]s)%s))", laneName(v.typ), v.code)
}

// truth is the code for whether a number is not zero: a scalar if it is uniform, and otherwise a vmask.
func truth(v value) string {
	if v.varying {
		return fmt.Sprintf("AS_MASK(%s != (%s)0)", v.code, laneName(v.typ))
	}
	return fmt.Sprintf("(%s != (%s)0)", v.code, numberName(v.typ))
}

// truthValue is 1 where a number is not zero, and 0 elsewhere.
func (f *function) truthValue(v value) value { return f.outcome(truth(v), v.varying) }

// outcome is the int of a comparison's code. Comparing vectors gives -1 for true.
func (f *function) outcome(comparison string, varying bool) value {
	if varying {
		comparison = fmt.Sprintf("(-CONVERTED(int, %s))", comparison)
	}
	return value{code: comparison, typ: f.ast.Int, varying: varying}
}

// maskTypes are the types that can choose between numbers of each size.
var maskTypes = map[int64]string{1: "char", 2: "short", 4: "int", 8: "long"}

// blend is yes in the lanes of a mask, and no in the others. They are numbers of one type.
func blend(mask string, yes, no value) value {
	code := fmt.Sprintf("(CONVERTED(%s, %s) ? %s : %s)", maskTypes[yes.typ.Size()], mask, vector(yes), vector(no))
	return value{code: code, typ: yes.typ, varying: true}
}

// store assigns a value to a place, in the active lanes.
func (f *function) store(to, from value) {
	diverges := to.variable == nil || f.divergesSince(to.variable.depth)
	switch {
	case to.perLane:
		panic(refuse("an assignment at an index that depends on the variables"))
	case to.isPointer():
		if diverges || to.varying != from.varying || to.space != from.space {
			panic(refuse("a pointer that depends on the variables, or changes its address space"))
		}
		f.emit("%s = %s;", to.code, f.as(to.typ, from).code)
	case to.varying || !from.varying && !diverges:
		f.copy(to, from, diverges)
	case to.variable == nil:
		panic(refuse("an assignment to a constant"))
	default:
		f.varies[to.variable.node] = true
	}
}

// copy assigns in every lane, or if masked only in the active ones.
func (f *function) copy(to, from value, masked bool) {
	from = f.as(to.typ, from)
	if !masked && to.varying == from.varying {
		f.emit("%s = %s;", to.code, from.code)
		return
	}
	switch t := to.typ.(type) {
	case *cc.StructType:
		for _, field := range fieldsOf(t) {
			f.copy(member(to, field), member(from, field), masked)
		}
	case *cc.ArrayType:
		i := f.newName("index")
		f.emit("for (int %s = 0; %[1]s < %d; %[1]s++) {", i, t.Len())
		f.copy(element(to, i), element(from, i), masked)
		f.emit("}")
	default:
		if masked {
			from = blend(f.mask(), from, to)
		}
		f.emit("%s = %s;", to.code, vector(from))
	}
}
