package spmd

import "modernc.org/cc/v4"

func (f *function) block(block *cc.CompoundStatement) {
	f.emit("{")
	for list := block.BlockItemList; list != nil; list = list.BlockItemList {
		switch item := list.BlockItem; item.Case {
		case cc.BlockItemDecl:
			f.declarations(item.Declaration)
		case cc.BlockItemStmt:
			f.statement(item.Statement)
		default:
			panic(refuse("%s", item.Case))
		}
	}
	f.emit("}")
}

func (f *function) statement(s *cc.Statement) {
	switch s.Case {
	case cc.StatementCompound:
		f.block(s.CompoundStatement)
	case cc.StatementExpr:
		f.effects(s.ExpressionStatement.ExpressionList)
	case cc.StatementSelection:
		f.ifStatement(s.SelectionStatement)
	case cc.StatementIteration:
		f.loop(s.IterationStatement)
	case cc.StatementJump:
		f.jump(s.JumpStatement)
	default:
		panic(refuse("a label"))
	}
	f.skipIfDrained()
}

// effects translates an expression, if there is one, whose value is not used.
func (f *function) effects(e cc.ExpressionNode) {
	if e != nil {
		f.evaluate(e)
	}
}

func (f *function) ifStatement(s *cc.SelectionStatement) {
	if s.Case == cc.SelectionStatementSwitch {
		panic(refuse("switch"))
	}
	sides := f.fork(f.expression(s.ExpressionList))
	f.guarded(sides[0], func() { f.statement(s.Statement) })
	if s.Statement2 != nil {
		f.guarded(sides[1], func() { f.statement(s.Statement2) })
	}
}

// loop goes round until no lane is left. A counter that the loop declares can stay
// uniform even so, since a lane that has left never sees it again.
func (f *function) loop(s *cc.IterationStatement) {
	var before, after, step cc.ExpressionNode
	switch s.Case {
	case cc.IterationStatementWhile:
		before = s.ExpressionList
	case cc.IterationStatementDo:
		after = s.ExpressionList
	case cc.IterationStatementFor:
		f.effects(s.ExpressionList)
		before, step = s.ExpressionList2, s.ExpressionList3
	case cc.IterationStatementForDecl:
		before, step = s.ExpressionList, s.ExpressionList2
	}
	f.enter(wholeLoop, s, func() {
		if s.Declaration != nil {
			f.declarations(s.Declaration)
		}
		f.emit("for (;;) {")
		f.goOnWhile(before)
		f.enter(loopBody, s.Statement, func() { f.statement(s.Statement) })
		f.skipIfDrained()
		f.effects(step)
		f.goOnWhile(after)
		f.emit("}")
	})
}

// enter opens a loop or its body with the lanes that are active.
func (f *function) enter(kind regionKind, node cc.Node, translate func()) {
	r := &region{kind: kind, node: node, mask: f.newName("mask"), divergent: f.varies[node]}
	f.emit("{ vmask %s = %s;", r.mask, f.mask())
	f.within(r, translate)
	f.emit("%s:; }", r.end())
}

// goOnWhile takes out of the current loop the lanes in which its condition, if it has one, fails.
func (f *function) goOnWhile(e cc.ExpressionNode) {
	if e == nil {
		return
	}
	condition, loop := f.expression(e), f.current()
	if !condition.varying {
		f.emit("if (!%s) break;", truth(condition))
		return
	}
	f.emit("%s &= %s;", loop.mask, truth(condition))
	f.varies[loop.node], loop.drained = true, true
	f.skipIfDrained()
}

func (f *function) jump(s *cc.JumpStatement) {
	switch s.Case {
	case cc.JumpStatementBreak:
		f.jumpOutOf(wholeLoop)
	case cc.JumpStatementContinue:
		f.jumpOutOf(loopBody)
	case cc.JumpStatementReturn:
		if f.result.typ == nil {
			f.effects(s.ExpressionList)
		} else if s.ExpressionList != nil {
			f.copy(f.result, f.expression(s.ExpressionList), true)
		}
		f.leave(wholeFunction) // Those lanes need none of the function's variables again, so nothing diverges.
	default:
		panic(refuse("goto"))
	}
}

func (f *function) jumpOutOf(kind regionKind) {
	if depth := f.depthOf(kind); f.divergesSince(depth) {
		f.varies[f.regions[depth-1].node] = true
	}
	f.leave(kind)
}
