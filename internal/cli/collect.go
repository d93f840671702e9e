package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// mostGrowth, in percent, makes the runtime's least heap of 4 MB one of 32 MB.
const mostGrowth = 800

// Pace is how far the heap may grow between two garbage collections.
type Pace struct {
	Percent   int
	LeastHeap int // in bytes, up to 32 MB
}

// PaceCollector puts off the first collection until the heap has 32 MB, which an easy
// run never reaches, and from then on keeps a pace. A user's GOGC overrules it.
func PaceCollector(p Pace) {
	if os.Getenv("GOGC") == "" {
		p.set(mostGrowth)
	}
}

// set holds until the next collection.
func (p Pace) set(percent int) {
	debug.SetGCPercent(percent)
	garbage := new([64]byte)
	runtime.AddCleanup(garbage, func(p Pace) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		p.set(p.growthOf(int(live[0].Value.Uint64())))
	}, p)
}

// growthOf is the percentage by which a heap of so many live bytes may grow.
func (p Pace) growthOf(live int) int {
	return max(p.Percent, min(mostGrowth, 100*(p.LeastHeap-live)/max(1, live)))
}
