package serve

import (
	"context"
	"runtime"

	"github.com/skerry-ea/skerry/internal/grid"
)

// cpuIslands is how many islands share the CPU by default.
const cpuIslands = 2

// plan is the islands that the coordinator will start on its own machine.
type plan struct {
	devices []grid.Device // one for each island
	advice  string        // on a GPU that OpenCL cannot see
}

// hasLocalIslands is false for a coordinator that only waits for others to join.
func (c Config) hasLocalIslands() bool { return c.Islands == nil || *c.Islands > 0 }

// islandsOnCPU is the number of local islands if they are to share the CPU.
func (c Config) islandsOnCPU() int {
	if c.Islands == nil {
		return cpuIslands
	}
	return *c.Islands
}

// coresFor is the ith local island's share of the machine.
func coresFor(i, islands int) int { return max(1, (runtime.GOMAXPROCS(0)+islands-1-i)/islands) }

// awaitListing returns the devices that the first local island has found; none if there is no such island.
func (s *session) awaitListing(ctx context.Context) (grid.Listing, error) {
	if s.first == nil {
		return grid.Listing{}, nil
	}
	listing, err := s.first.awaitListing(ctx)
	s.lacksDevice = err != nil
	return listing, err
}

// planIslands makes the session's plan, and returns the number of its islands.
// By default there is an island for each GPU, or two that share the CPU.
func (s *session) planIslands(ctx context.Context) (int, error) {
	listing, err := s.awaitListing(ctx)
	if err != nil || !s.hasLocalIslands() {
		return 0, err
	}
	s.plan.advice = listing.Advice
	chosen := listing.Chosen
	count := len(chosen)
	if s.Islands != nil {
		count = *s.Islands
	} else if !chosen[0].GPU {
		count, chosen = cpuIslands, chosen[:1]
	}
	for i := range count {
		s.plan.devices = append(s.plan.devices, chosen[i%len(chosen)])
	}
	return count, nil
}
