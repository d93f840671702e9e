// Package profile records where a device's time goes, and what was built for
// it. A profile travels in a context, as httptrace's hooks do.
package profile

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// Profile is filled by the queues of a device, from any goroutine. A nil one records nothing.
type Profile struct {
	mu       sync.Mutex
	started  bool
	builds   []Build
	commands []Command
}

// Build is one program.
type Build struct {
	Name, Source string
	Took         time.Duration
}

// Command is one launch or transfer.
type Command struct {
	Name       string
	Start, End time.Duration // on the device's clock
	Bytes      int           // the least that it reads and writes in the device's memory; 0 if unknown
}

type key struct{}

// With returns a context under which islands record in p.
func With(ctx context.Context, p *Profile) context.Context { return context.WithValue(ctx, key{}, p) }

// From returns the context's profile, or nil.
func From(ctx context.Context) *Profile {
	p, _ := ctx.Value(key{}).(*Profile)
	return p
}

func (p *Profile) locked(do func()) {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		do()
	}
}

// Start ends the start-up, whose commands are left out.
func (p *Profile) Start() { p.locked(func() { p.started = true }) }

// Started reports whether commands are wanted.
func (p *Profile) Started() (started bool) {
	p.locked(func() { started = p.started })
	return started
}

// Built records a program, even one that did not compile.
func (p *Profile) Built(b Build) { p.locked(func() { p.builds = append(p.builds, b) }) }

// Ran records a command that has ended.
func (p *Profile) Ran(c Command) { p.locked(func() { p.commands = append(p.commands, c) }) }

// Builds lists the programs by name.
func (p *Profile) Builds() (builds []Build) {
	p.locked(func() { builds = slices.Clone(p.builds) })
	slices.SortStableFunc(builds, func(a, b Build) int { return cmp.Compare(a.Name, b.Name) })
	return builds
}

// Summary is the commands, added up.
type Summary struct {
	Totals []Total       // the longest first
	Span   time.Duration // from the first command's start to the last one's end
	Idle   time.Duration // the part of that in which none ran
}

// Total is all the commands of one name.
type Total struct {
	Name  string
	Count int
	Time  time.Duration
	Bytes int
}

// Summary adds up the commands. Those of different queues may overlap, so their
// times can come to more than the span.
func (p *Profile) Summary() (s Summary) {
	var commands []Command
	p.locked(func() { commands = slices.Clone(p.commands) })
	if len(commands) == 0 {
		return s
	}
	slices.SortFunc(commands, func(a, b Command) int { return cmp.Compare(a.Start, b.Start) })
	totals, busyUntil := map[string]Total{}, commands[0].Start
	for _, c := range commands {
		t := totals[c.Name]
		totals[c.Name] = Total{c.Name, t.Count + 1, t.Time + c.End - c.Start, t.Bytes + c.Bytes}
		s.Idle, busyUntil = s.Idle+max(0, c.Start-busyUntil), max(busyUntil, c.End)
	}
	s.Span = busyUntil - commands[0].Start
	s.Totals = slices.SortedFunc(maps.Values(totals), func(a, b Total) int { return cmp.Compare(b.Time, a.Time) })
	return s
}
