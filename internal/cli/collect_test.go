package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestTheCollectorTakesItsPaceAfterTheFirstCollection(t *testing.T) {
	t.Setenv("GOGC", "")
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	PaceCollector(25)
	runtime.GC()
	testkit.Eventually(t, "the percentage is 25", func() bool {
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64() == 25
	})
}
