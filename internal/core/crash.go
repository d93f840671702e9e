package core

import (
	"fmt"
	"runtime/debug"

	"golang.org/x/sync/errgroup"
)

// Crash is a panic, as an error. A server has many runs, and a fault in the code of one must fail only that one.
type Crash struct {
	Value any
	Stack []byte // of the goroutine that first panicked
}

func (c *Crash) Error() string { return fmt.Sprintf("a fault in Skerry: %v\n%s", c.Value, c.Stack) }

// Catch calls do, and returns its error, or a *Crash if it panics.
func Catch(do func() error) (err error) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case *Crash:
			err = value
		default:
			err = &Crash{value, debug.Stack()}
		}
	}()
	return do()
}

// Group is goroutines that pass a panic on to the caller of Wait, where Catch can reach it.
type Group struct{ running errgroup.Group }

// SetLimit has Go wait while so many are running. It comes before the first Go.
func (g *Group) SetLimit(most int) { g.running.SetLimit(most) }

// Go calls do in a new goroutine.
func (g *Group) Go(do func()) {
	g.running.Go(func() error {
		return Catch(func() error { do(); return nil })
	})
}

// Wait returns when all have returned, or panics with the first one's *Crash.
func (g *Group) Wait() {
	if crash := g.running.Wait(); crash != nil {
		panic(crash)
	}
}
