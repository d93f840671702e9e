package serve

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/internal/task"
)

// plan is the islands that the coordinator will start on its own machine.
type plan struct {
	devices []grid.Device // one for each island
	advice  string        // on a GPU that goes unused
}

// hasLocalIslands is false for a coordinator that only waits for others to join.
func (c Config) hasLocalIslands() bool { return c.Islands == nil || *c.Islands > 0 }

// cpuIslands is how many islands share the CPU by default.
func (c Config) cpuIslands() int {
	if c.Run != nil && task.PrefersOneIsland(c.Run) {
		return 1
	}
	return 2
}

// threadsFor is the CPU's threads for the ith local island. A driver is told before it
// lists the devices, so this goes by the number of islands that a machine with no GPU has.
func (c Config) threadsFor(i int) int { return coresFor(i, *cmp.Or(c.Islands, new(c.cpuIslands()))) }

// coresFor is the ith local island's share of the machine.
func coresFor(i, islands int) int { return max(1, (runtime.GOMAXPROCS(0)+islands-1-i)/islands) }

// awaitListing returns the devices that the first local island has found; none if there is no such island.
func (s *session) awaitListing(ctx context.Context) (grid.Listing, error) {
	if s.first == nil {
		return grid.Listing{}, nil
	}
	listing, err := s.first.AwaitListing(ctx)
	s.lacksDevice = err != nil
	return listing, err
}

// planIslands makes the session's plan, and returns the number of its islands.
func (s *session) planIslands(ctx context.Context) (int, error) {
	listing, err := s.awaitListing(ctx)
	if err != nil || !s.hasLocalIslands() {
		return 0, err
	}
	s.plan = s.newPlan(listing, s.task.PrefersCPU(), s.found.Tracker.Islands)
	return len(s.plan.devices), nil
}

// newPlan gives each island a device. By default there is an island for each GPU, or two that
// share the CPU. Where the CPU is taken in place of a GPU there is one, so that a seed repeats as it would there.
func (c Config) newPlan(listing grid.Listing, prefersCPU string, had map[int]stored.Slot) plan {
	p, chosen := plan{advice: listing.Advice}, listing.Chosen
	count, reason := len(chosen), reasonForCPU(listing, prefersCPU, had)
	switch {
	case !chosen[0].GPU:
		count, chosen = c.cpuIslands(), chosen[:1]
	case c.Device == "" && reason != "":
		count, chosen = 1, listing.CPUs[:1]
		p.advice = strings.TrimSpace(fmt.Sprintf("The CPU is used, since %s; --device gpu overrules that. %s", reason, p.advice))
	}
	for i := range *cmp.Or(c.Islands, &count) {
		p.devices = append(p.devices, chosen[i%len(chosen)])
	}
	return p
}

// reasonForCPU says why to pass over the GPUs, or is empty. A run that is resumed keeps the kind of device that it had here.
func reasonForCPU(listing grid.Listing, prefersCPU string, had map[int]stored.Slot) string {
	slots := slices.Collect(maps.Values(had))
	wasUsed := func(d grid.Device) bool {
		return slices.ContainsFunc(slots, func(slot stored.Slot) bool { return slot.Device == d.Name })
	}
	switch {
	case len(listing.CPUs) == 0 || slices.ContainsFunc(listing.Chosen, wasUsed):
		return ""
	case slices.ContainsFunc(listing.CPUs, wasUsed):
		return cmp.Or(prefersCPU, "the run was on it before")
	}
	return prefersCPU
}
