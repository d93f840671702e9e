package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// leastHeap is more than an easy run ever allocates. Many small runs would otherwise collect after every few.
	leastHeap = 32 << 20
	// runtimeLeastHeap is the runtime's own at 100%. It scales that by the percentage.
	runtimeLeastHeap = 4 << 20
)

// PaceCollector lets the heap grow by the given percentage between garbage collections, but always to leastHeap.
// A user's GOGC overrules it.
func PaceCollector(percent int) {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(growthOf(int(live[0].Value.Uint64()), percent))
	garbage := new([64]byte)
	runtime.AddCleanup(garbage, PaceCollector, percent) // After the next collection.
}

// growthOf is the percentage by which a heap of so many live bytes may grow.
func growthOf(live, percent int) int {
	return max(percent, min(100*leastHeap/runtimeLeastHeap, 100*(leastHeap-live)/max(1, live)))
}
