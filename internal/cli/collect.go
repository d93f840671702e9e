package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// PaceCollector puts off the first garbage collection until the heap has 32 MB, which an easy run
// never reaches, and from then on lets the heap grow by the given percentage. A user's GOGC overrules it.
func PaceCollector(percent int) {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(800) // of the runtime's least heap, 4 MB
	garbage := new([64]byte)
	runtime.AddCleanup(garbage, func(percent int) { debug.SetGCPercent(percent) }, percent)
}
