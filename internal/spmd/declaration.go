package spmd

import (
	"fmt"
	"slices"

	"modernc.org/cc/v4"
)

func (f *function) declarations(declaration *cc.Declaration) {
	if declaration.Case != cc.DeclarationDecl {
		panic(refuse("%s", declaration.Case))
	}
	for list := declaration.InitDeclaratorList; list != nil; list = list.InitDeclaratorList {
		switch d, initializer := list.InitDeclarator.Declarator, list.InitDeclarator.Initializer; {
		case d.IsTypename() || d.Name() == "__func__": // The parser adds that to every function.
		case d.IsStatic() || d.IsExtern():
			panic(refuse("a static variable in a function"))
		case initializer == nil && d.Type().Kind() == cc.Ptr:
			panic(refuse("a pointer that is declared without a value"))
		case initializer == nil:
			f.declare(d, value{typ: d.Type()})
		case initializer.Case == cc.InitializerExpr:
			f.define(d, f.as(d.Type(), f.expression(initializer.AssignmentExpression)))
		default:
			f.fromList(d, d.Type(), initializer.InitializerList)
		}
	}
}

// fromList makes a variable from a list in braces. What the list leaves out is zero.
func (f *function) fromList(node cc.Node, t cc.Type, list *cc.InitializerList) value {
	if t.Kind() == cc.Ptr {
		panic(refuse("a pointer in braces"))
	}
	items := itemsOf(list)
	values := make([]value, len(items))
	for k, item := range items {
		values[k] = f.expression(item.AssignmentExpression)
	}
	if slices.ContainsFunc(values, func(v value) bool { return v.varying }) {
		f.varies[node] = true
	}
	whole := f.declare(node, value{typ: t})
	f.emit("__builtin_memset(&%s, 0, sizeof %[1]s);", whole.code)
	for k, item := range items {
		f.store(partAt(whole, item.Offset(), values[k].typ), values[k])
	}
	return whole
}

// itemsOf lists the expressions in a list and in the lists inside it.
func itemsOf(list *cc.InitializerList) (items []*cc.Initializer) {
	for ; list != nil; list = list.InitializerList {
		if item := list.Initializer; item.Case == cc.InitializerExpr {
			items = append(items, item)
		} else {
			items = append(items, itemsOf(item.InitializerList)...)
		}
	}
	return items
}

// partAt finds the part of an array or a struct that is at an offset in bytes, and can take a value of a type.
func partAt(whole value, offset int64, t cc.Type) value {
	if offset == 0 && sameType(whole.typ, t) {
		return whole
	}
	switch typ := whole.typ.(type) {
	case *cc.ArrayType:
		size := typ.Elem().Size()
		return partAt(element(whole, fmt.Sprint(offset/size)), offset%size, t)
	case *cc.StructType:
		for _, field := range slices.Backward(fieldsOf(typ)) {
			if field.Offset() <= offset {
				return partAt(member(whole, field), offset-field.Offset(), t)
			}
		}
	}
	return whole
}
