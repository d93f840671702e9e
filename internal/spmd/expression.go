package spmd

import (
	"fmt"
	"strings"

	"modernc.org/cc/v4"
)

// expression emits an expression's side effects, and returns its value.
func (f *function) expression(e cc.ExpressionNode) value { return f.load(f.evaluate(e)) }

// evaluate is expression, but leaves a place as it is.
func (f *function) evaluate(e cc.ExpressionNode) value {
	if left, operator, right := operandsOf(e); left != nil {
		a := f.expression(left)
		return f.binary(a, operator.SrcStr(), f.expression(right))
	}
	switch e := e.(type) {
	case *cc.PrimaryExpression:
		return f.primary(e)
	case *cc.PostfixExpression:
		return f.postfix(e)
	case *cc.UnaryExpression:
		return f.unary(e)
	case *cc.CastExpression:
		if e.Type().Kind() == cc.Void {
			f.effects(e.CastExpression)
			return value{}
		}
		return f.as(e.TypeName.Type(), f.expression(e.CastExpression))
	case *cc.LogicalAndExpression:
		return f.choose(f.expression(e.LogicalAndExpression), f.laterTruth(e.InclusiveOrExpression), func() value { return f.integer(0) })
	case *cc.LogicalOrExpression:
		return f.choose(f.expression(e.LogicalOrExpression), func() value { return f.integer(1) }, f.laterTruth(e.LogicalAndExpression))
	case *cc.ConditionalExpression:
		return f.choose(f.expression(e.LogicalOrExpression), f.later(e.ExpressionList), f.later(e.ConditionalExpression))
	case *cc.AssignmentExpression:
		to := f.evaluate(e.UnaryExpression)
		return f.assign(to, strings.TrimSuffix(e.Token.SrcStr(), "="), f.expression(e.AssignmentExpression))
	case *cc.ExpressionList:
		for ; e.ExpressionList != nil; e = e.ExpressionList {
			f.effects(e.AssignmentExpression)
		}
		return f.evaluate(e.AssignmentExpression)
	default:
		panic(refuse("an expression %T", e))
	}
}

func (f *function) later(e cc.ExpressionNode) func() value {
	return func() value { return f.expression(e) }
}

func (f *function) laterTruth(e cc.ExpressionNode) func() value {
	return func() value { return f.truthValue(f.expression(e)) }
}

func (f *function) integer(n int) value { return value{code: fmt.Sprint(n), typ: f.ast.Int} }

// operandsOf takes apart an operation that computes both of its operands. For any other, left is nil.
func operandsOf(e cc.ExpressionNode) (left cc.ExpressionNode, operator cc.Token, right cc.ExpressionNode) {
	switch e := e.(type) {
	case *cc.MultiplicativeExpression:
		return e.MultiplicativeExpression, e.Token, e.CastExpression
	case *cc.AdditiveExpression:
		return e.AdditiveExpression, e.Token, e.MultiplicativeExpression
	case *cc.ShiftExpression:
		return e.ShiftExpression, e.Token, e.AdditiveExpression
	case *cc.RelationalExpression:
		return e.RelationalExpression, e.Token, e.ShiftExpression
	case *cc.EqualityExpression:
		return e.EqualityExpression, e.Token, e.RelationalExpression
	case *cc.AndExpression:
		return e.AndExpression, e.Token, e.EqualityExpression
	case *cc.ExclusiveOrExpression:
		return e.ExclusiveOrExpression, e.Token, e.AndExpression
	case *cc.InclusiveOrExpression:
		return e.InclusiveOrExpression, e.Token, e.ExclusiveOrExpression
	default:
		return nil, cc.Token{}, nil
	}
}

func (f *function) primary(e *cc.PrimaryExpression) value {
	switch e.Case {
	case cc.PrimaryExpressionInt, cc.PrimaryExpressionFloat, cc.PrimaryExpressionChar:
		return value{code: e.Token.SrcStr(), typ: e.Type()}
	case cc.PrimaryExpressionExpr:
		return f.evaluate(e.ExpressionList)
	case cc.PrimaryExpressionIdent:
		return f.named(e)
	default:
		panic(refuse("%s", e.Case))
	}
}

func (f *function) named(e *cc.PrimaryExpression) value {
	node := e.ResolvedTo()
	if p, ok := node.(*cc.Parameter); ok {
		node = p.Declarator
	}
	if local := f.variables[node]; local != nil {
		return local.value
	}
	switch node := node.(type) {
	case *cc.Enumerator:
		return value{code: fmt.Sprintf("((int)%v)", node.Value()), typ: f.ast.Int}
	case *cc.Declarator:
		if node.LexicalScope() == f.ast.Scope {
			return value{code: node.Name(), typ: node.Type(), space: constant}
		}
	}
	panic(refuse("the name %s", e.Token.SrcStr()))
}

func (f *function) postfix(e *cc.PostfixExpression) value {
	switch e.Case {
	case cc.PostfixExpressionIndex:
		array := f.evaluate(e.PostfixExpression)
		return f.index(array, f.expression(e.ExpressionList))
	case cc.PostfixExpressionSelect:
		return field(f.evaluate(e.PostfixExpression), e.Token2.SrcStr())
	case cc.PostfixExpressionPSelect:
		return field(f.index(f.evaluate(e.PostfixExpression), f.integer(0)), e.Token2.SrcStr())
	case cc.PostfixExpressionInc, cc.PostfixExpressionDec:
		place := f.evaluate(e.PostfixExpression)
		before := f.kept(f.load(place))
		f.assign(place, e.Token.SrcStr()[:1], f.integer(1))
		return before
	case cc.PostfixExpressionComplit:
		return f.fromList(e, e.Type().Undecay(), e.InitializerList)
	default:
		return f.call(e)
	}
}

func field(v value, name string) value {
	if s, ok := v.typ.(*cc.StructType); ok {
		for _, field := range fieldsOf(s) {
			if field.Name() == name {
				return member(v, field)
			}
		}
	}
	panic(refuse("the field %s of %s", name, v.typ))
}

func (f *function) index(array, index value) value {
	f.hazards++
	if index.varying {
		index, array.perLane = f.kept(index), true
	}
	return element(array, inLane(index))
}

func (f *function) unary(e *cc.UnaryExpression) value {
	switch e.Case {
	case cc.UnaryExpressionInc, cc.UnaryExpressionDec:
		return f.assign(f.evaluate(e.UnaryExpression), e.Token.SrcStr()[:1], f.integer(1))
	case cc.UnaryExpressionAddrof:
		return f.address(f.evaluate(e.CastExpression))
	case cc.UnaryExpressionDeref:
		return f.index(f.evaluate(e.CastExpression), f.integer(0))
	case cc.UnaryExpressionNot:
		return f.binary(f.expression(e.CastExpression), "==", f.integer(0))
	case cc.UnaryExpressionPlus, cc.UnaryExpressionMinus, cc.UnaryExpressionCpl:
		v := f.expression(e.CastExpression)
		v = f.as(promoted(v.typ), v)
		return value{code: "(" + e.Token.SrcStr() + v.code + ")", typ: v.typ, varying: v.varying}
	case cc.UnaryExpressionSizeofType:
		return f.sizeOf(e.TypeName.Type())
	case cc.UnaryExpressionSizeofExpr:
		var operand value
		f.capture(func() { operand = f.evaluate(e.UnaryExpression) })
		return f.sizeOf(operand.typ)
	default:
		panic(refuse("%s", e.Case))
	}
}

// sizeOf leaves the size to the driver, which knows of any attribute that changes it.
func (f *function) sizeOf(t cc.Type) value {
	return value{code: fmt.Sprintf("((ulong)sizeof(%s))", f.declaration(value{typ: t})), typ: f.ast.SizeT}
}

// assign stores a value, or with an operator combines it with what is there. It returns what it stored.
func (f *function) assign(to value, operator string, from value) value {
	if operator != "" {
		from = f.binary(f.load(to), operator, from)
	}
	from = f.kept(f.as(to.typ, from))
	f.store(to, from)
	return from
}
