package spmd

import (
	"fmt"
	"slices"

	"modernc.org/cc/v4"
)

// numberNames are OpenCL's names for the types of numbers.
var numberNames = map[cc.Kind]string{
	cc.Bool: "bool", cc.Char: "char", cc.SChar: "char", cc.UChar: "uchar", cc.Short: "short", cc.UShort: "ushort",
	cc.Int: "int", cc.UInt: "uint", cc.Long: "long", cc.ULong: "ulong", cc.Float: "float", cc.Double: "double",
}

// plain puts its integer type in place of an enum.
func plain(t cc.Type) cc.Type {
	if enum, ok := t.(*cc.EnumType); ok {
		return enum.UnderlyingType()
	}
	return t
}

func isNumber(t cc.Type) bool { return numberNames[plain(t).Kind()] != "" && t.VectorSize() <= 0 }

func numberName(t cc.Type) string {
	if !isNumber(t) {
		panic(refuse("the type %s", t))
	}
	return numberNames[plain(t).Kind()]
}

// laneName is the type of one lane of a varying number. There are no vectors of bool.
func laneName(t cc.Type) string {
	if t.Kind() == cc.Bool {
		return "char"
	}
	return numberName(t)
}

// elementOf is what an array holds or a pointer points to.
func elementOf(t cc.Type) cc.Type {
	if container, ok := t.(interface{ Elem() cc.Type }); ok {
		return container.Elem()
	}
	panic(refuse("an element of %s", t))
}

// structID tells structs apart, since the parser copies a type for each typedef and qualifier.
type structID *cc.Declarator

func idOf(s *cc.StructType) structID { return fieldsOf(s)[0].Declarator() }

func fieldsOf(s *cc.StructType) (fields []*cc.Field) {
	for i := range s.NumFields() {
		fields = append(fields, s.FieldByIndex(i))
	}
	if len(fields) == 0 || slices.ContainsFunc(fields, func(f *cc.Field) bool { return f.Name() == "" || f.IsBitfield() }) {
		panic(refuse("a struct without plain fields"))
	}
	return fields
}

func sameType(a, b cc.Type) bool {
	switch a := a.(type) {
	case *cc.StructType:
		other, ok := b.(*cc.StructType)
		return ok && idOf(a) == idOf(other)
	case *cc.ArrayType:
		other, ok := b.(*cc.ArrayType)
		return ok && a.Len() == other.Len() && sameType(a.Elem(), other.Elem())
	case *cc.PointerType:
		return b.Kind() == cc.Ptr && sameType(a.Elem(), elementOf(b))
	default:
		return isNumber(a) && isNumber(b) && numberName(a) == numberName(b)
	}
}

// holdsPointer reports whether a type cannot vary: an address is always the same in all lanes.
func holdsPointer(t cc.Type) bool {
	switch t := t.(type) {
	case *cc.StructType:
		return slices.ContainsFunc(fieldsOf(t), func(f *cc.Field) bool { return holdsPointer(f.Type()) })
	case *cc.ArrayType:
		return holdsPointer(t.Elem())
	default:
		return t.Kind() == cc.Ptr
	}
}

func isConst(t cc.Type) bool {
	if array, ok := t.(*cc.ArrayType); ok && isConst(array.Elem()) {
		return true
	}
	return t.Attributes().IsConst()
}

// noteTypedefs remembers the names that a declaration outside any function gives to structs.
func (t *translator) noteTypedefs(declaration *cc.Declaration) {
	if declaration == nil {
		return
	}
	for list := declaration.InitDeclaratorList; list != nil; list = list.InitDeclaratorList {
		d := list.InitDeclarator.Declarator
		if s, ok := d.Type().(*cc.StructType); ok && d.IsTypename() {
			t.typedefs[idOf(s)] = d.Name()
		}
	}
}

// declaration declares a value whose code is a name.
func (t *translator) declaration(v value) string {
	switch typ := v.typ.(type) {
	case *cc.ArrayType:
		if typ.IsVLA() || holdsPointer(typ) {
			panic(refuse("the type %s", typ))
		}
		return t.declaration(value{code: fmt.Sprintf("%s[%d]", v.code, typ.Len()), typ: typ.Elem(), varying: v.varying})
	case *cc.PointerType:
		if typ.Elem().Kind() == cc.Ptr {
			panic(refuse("a pointer to a pointer"))
		}
		return v.space + " " + t.declaration(value{code: "(*" + v.code + ")", typ: typ.Elem(), varying: v.varying})
	case *cc.StructType:
		if v.varying {
			return t.varyingStruct(typ) + " " + v.code
		}
		return t.uniformStruct(typ) + " " + v.code
	}
	if v.varying {
		return fmt.Sprintf("VEC(%s) %s", laneName(v.typ), v.code)
	}
	return numberName(v.typ) + " " + v.code
}

// uniformStruct is the name that the scalar source has for a struct.
func (t *translator) uniformStruct(s *cc.StructType) string {
	if name := t.typedefs[idOf(s)]; name != "" {
		return name
	}
	if tag := s.Tag(); tag.SrcStr() != "" && s.LexicalScope() == t.ast.Scope {
		return "struct " + tag.SrcStr()
	}
	panic(refuse("a struct that has no name outside a function"))
}

// varyingPrefix keeps the fields of a varying struct clear of the prelude's macros.
const varyingPrefix = "spmd_"

// varyingStruct is the name of a struct that has a vector for each number of s.
func (t *translator) varyingStruct(s *cc.StructType) string {
	if name := t.structs[idOf(s)]; name != "" {
		return name
	}
	if holdsPointer(s) {
		panic(refuse("a struct with a pointer that depends on the variables"))
	}
	var fields string
	for _, f := range fieldsOf(s) {
		fields += t.declaration(value{code: varyingPrefix + f.Name(), typ: f.Type(), varying: true}) + "; "
	}
	name := fmt.Sprint("spmd_struct_", len(t.structs))
	t.structs[idOf(s)] = name
	fmt.Fprintf(&t.structText, "typedef struct { %s} %s;\n", fields, name)
	return name
}
