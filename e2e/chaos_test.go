package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"syscall"
	"testing"
	"time"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

var (
	faults    = flag.Int("faults", 15, "faults in TestChaos")
	chaosSeed = flag.Uint64("chaos-seed", 1, "seed of TestChaos")
)

// chaos is a run of two local and two remote islands, whose processes are killed and frozen at random.
type chaos struct {
	run
	random  *rand.Rand
	quality func(spec.Result) float64 // of a feasible answer; more is better
	remotes [2]*process
	last    spec.Result
	pids    []int // of every local island so far
}

// check fails if the answer has got worse, or a counter has gone down.
func (c *chaos) check(now spec.Result) {
	worse := c.last.Feasible && !(now.Feasible && c.quality(now) >= c.quality(c.last)) || now.Evaluations < c.last.Evaluations ||
		now.Seconds < c.last.Seconds || len(now.Islands) < len(c.last.Islands) || now.State == spec.Failed
	for slot, was := range c.last.Islands[:min(len(now.Islands), len(c.last.Islands))] {
		is := now.Islands[slot]
		worse = worse || is.Evaluations < was.Evaluations || is.Generations < was.Generations || is.Sent < was.Sent || is.Received < was.Received
	}
	if worse {
		c.t.Fatalf("%+v\nbecame\n%+v", c.last, now)
	}
	c.last = now
}

// watch keeps checking the status for a span, which is how long a fault lasts.
func (c *chaos) watch(span time.Duration) {
	end := time.Now().Add(span)
	c.until("the span is over", func(s spec.Result) bool {
		c.check(s)
		return time.Now().After(end)
	})
	c.pids = append(c.pids, c.children()...)
}

func (c *chaos) span(longest time.Duration) time.Duration {
	return time.Duration(c.random.Int64N(int64(longest)))
}

func (c *chaos) injectFault(signal syscall.Signal) {
	victim, which, frozen := c.random.IntN(3), c.random.IntN(2), c.span(2*time.Second)
	if c.random.IntN(8) == 0 {
		frozen += 12 * time.Second // long enough to be declared lost
	}
	c.t.Logf("%v to %s", signal, []string{"the coordinator", "a local island", "a remote island"}[victim])
	switch local := c.children(); {
	case victim == 0 && signal == syscall.SIGSTOP:
		c.signal(signal)
		time.Sleep(frozen)
		c.signal(syscall.SIGCONT)
	case victim == 0:
		c.signal(signal)
		testkit.Eventually(c.t, "it ends", c.ended)
		if signal == syscall.SIGTERM {
			c.check(c.result(143))
		}
		c.run = c.again()
	case victim == 1 && len(local) > 0:
		pid := local[which%len(local)]
		_ = syscall.Kill(pid, signal)
		if signal == syscall.SIGSTOP {
			c.watch(frozen)
			_ = syscall.Kill(pid, syscall.SIGCONT)
		}
	case victim == 2:
		old := c.remotes[which]
		old.signal(signal)
		if signal == syscall.SIGSTOP {
			c.watch(frozen)
		}
		if signal != syscall.SIGSTOP || frozen > time.Second {
			c.replace(which)
		}
		old.signal(syscall.SIGCONT)
		if old != c.remotes[which] {
			testkit.Eventually(c.t, "the replaced island has ended", old.ended)
		}
	}
}

func (c *chaos) replace(which int) {
	c.remotes[which] = c.join(fmt.Sprintf("--slot=%d", 2+which))
	c.remotes[which].says(`("joined")`)
}

// valleyFront is a line of trade-offs, which sinks as a valley is descended.
const valleyFront = `
variables: {u: [0, 1], x: {min: -5, max: 5, count: 20}}
let:
  height: sum(100*(x[i+1] - x[i]^2)^2 + (1 - x[i])^2 for i in range(19))
objectives: {a: {minimize: u}, b: {minimize: 1 - u + height/(1000 + height)}}
stop: {converged: false}
`

// assignment is a permutation whose costs are as good as random.
const assignment = `
variables: {p: {type: permutation, count: 40}}
let: {A: "[[(i*i + 7*i*j + j) % 23 for j in range(40)] for i in range(40)]"}
minimize: sum(A[i][j]*A[p[j]][p[i]] for i in range(40) for j in range(40))
stop: {converged: false}
`

func lowObjective(r spec.Result) float64 { return -r.Objective }

// hypervolume is that of valleyFront, but for what rounding adds to it.
func hypervolume(r spec.Result) (area float64) {
	above := 2.0
	for _, p := range r.Front {
		a, b := p.Objectives.Number("a"), p.Objectives.Number("b")
		area, above = area+(1-a)*(above-b), b
	}
	return float64(float32(area))
}

func TestChaos(t *testing.T) {
	t.Parallel()
	for i, c := range []struct {
		kind, runFile string
		quality       func(spec.Result) float64
		faults        int
	}{
		{"minimum", valley, lowObjective, *faults},
		{"front", valleyFront, hypervolume, (*faults + 2) / 3},
		{"ordering", assignment, lowObjective, (*faults + 2) / 3},
	} {
		t.Run(c.kind, func(t *testing.T) {
			r := startRun(t, write(t, c.runFile), "--set=stop.evaluations=1e12", "--checkpoint=200ms", "--listen="+freeAddress(t))
			(&chaos{run: r, random: rand.New(rand.NewPCG(*chaosSeed, uint64(i))), quality: c.quality}).survive(c.faults)
		})
	}
}

func (c *chaos) survive(faults int) {
	c.replace(0)
	c.replace(1)
	c.until("all evolve", all(4, evolving))
	for i := range faults {
		c.injectFault([]syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGSTOP}[i%3])
		c.watch(c.span(time.Second))
	}

	// The grid heals, and the run ends by its own rule.
	before := c.last
	c.until("all have got further", func(s spec.Result) bool {
		c.check(s)
		return all(4, func(i spec.IslandResult) bool {
			return evolving(i) && i.Checkpoint > before.Islands[i.Slot].Generations && i.Received > before.Islands[i.Slot].Received
		})(s)
	})
	c.watch(0)
	c.signal(syscall.SIGINT)
	c.check(c.result(130))
	c.run = c.again(fmt.Sprintf("--set=stop.evaluations=%d", c.last.Evaluations+500_000))
	c.check(c.result(0))
	if c.last.Stop != spec.StopEvaluations {
		c.t.Errorf("got %+v", c.last)
	}
	for _, remote := range c.remotes {
		remote.exits(0)
	}
	awaitGone(c.t, c.pids)
}
