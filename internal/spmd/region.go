package spmd

import (
	"fmt"
	"slices"

	"modernc.org/cc/v4"
)

// region is code that runs under one mask, and only while some lane of it is active.
type region struct {
	kind regionKind
	node cc.Node // of a loop or its body
	mask string

	divergent bool // it may run for only some of the lanes that reached it
	drained   bool // a jump has taken lanes from the mask since it was last tested
}

type regionKind int

const (
	wholeFunction regionKind = iota
	wholeLoop
	loopBody
	branch // one side of a varying condition
)

// end is the label after the region's last statement.
func (r *region) end() string { return r.mask + "_end" }

func (f *function) current() *region { return f.regions[len(f.regions)-1] }

// mask names the lanes that are active.
func (f *function) mask() string { return f.current().mask }

func (f *function) within(r *region, translate func()) {
	f.regions = append(f.regions, r)
	translate()
	f.regions = f.regions[:len(f.regions)-1]
}

// divergesSince reports whether some lanes that ran the code at a depth of regions may be inactive
// now, and yet come back to it.
func (f *function) divergesSince(depth int) bool {
	return slices.ContainsFunc(f.regions[depth:], func(r *region) bool { return r.divergent })
}

// depthOf is the number of regions up to and including the innermost of a kind.
func (f *function) depthOf(kind regionKind) int {
	for i, r := range slices.Backward(f.regions) {
		if r.kind == kind {
			return i + 1
		}
	}
	panic(refuse("a jump outside a loop"))
}

// leave takes the active lanes out of every region up to the innermost of a kind.
func (f *function) leave(kind regionKind) {
	for _, r := range f.regions[f.depthOf(kind)-1 : len(f.regions)-1] {
		f.emit("%s &= ~%s;", r.mask, f.mask())
		r.drained = true
	}
	f.emit("goto %s;", f.current().end())
}

// skipIfDrained ends the current region if jumps have left it no lane.
func (f *function) skipIfDrained() {
	if r := f.current(); r.drained {
		f.emit("if (!ANY(%s)) goto %s;", r.mask, r.end())
		r.drained = false
	}
}

// side is one of the two ways on from a condition.
type side struct {
	guard  string  // holds if any lane takes it
	region *region // the current one, if the condition is uniform
}

// fork returns the sides for when a condition holds, and when it does not.
func (f *function) fork(condition value) (sides [2]side) {
	if !condition.varying {
		holds := f.kept(f.truthValue(condition)).code
		return [2]side{{holds, f.current()}, {"!" + holds, f.current()}}
	}
	yes, no := f.newName("mask"), f.newName("mask")
	f.emit("vmask %s = %s & %s, %s = %[2]s & ~%[1]s;", yes, f.mask(), truth(condition), no)
	for k, mask := range []string{yes, no} {
		sides[k] = side{fmt.Sprintf("ANY(%s)", mask), &region{kind: branch, mask: mask, divergent: true}}
	}
	return sides
}

// on translates code for the lanes that take a side.
func (f *function) on(s side, translate func()) {
	if s.region == f.current() {
		translate()
	} else {
		f.within(s.region, translate)
	}
}

// guarded emits code that runs only if some lane takes a side.
func (f *function) guarded(s side, translate func()) {
	f.emit("if (%s) {", s.guard)
	f.on(s, translate)
	if s.region != f.current() {
		f.emit("%s:;", s.region.end())
	}
	f.emit("}")
}
