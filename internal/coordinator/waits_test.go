package coordinator

import (
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestARunSaysWhatItWaitsFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := coordinatorIn(t, t.TempDir(), 0)
		waitsFor := func(want string) {
			t.Helper()
			testkit.Check(t, r.commit())
			if got := r.Snapshot().Result.WaitsFor; got != want {
				t.Errorf("it waits for %q, want %q", got, want)
			}
		}
		waitsFor("an island to join")
		m := join(r, nil)
		waitsFor("1 island(s) to start")
		m.Report.Building = true
		m.reports(0, 0.5)
		waitsFor("the kernels to compile")
		m.Report.Building = false
		m.reports(1, 0.5)
		waitsFor("")
		r.countsUntil = time.Now().Add(-2 * silenceIfDead)
		waitsFor("the islands to report")
		r.Exited(m.Slot, "killed")
		waitsFor("an island to join, since none is left (1 lost)")
		r.Stop()
		waitsFor(waitsToEnd)

		result, _, _ := r.Deliver(func(_ io.Writer, final Snapshot) error {
			if final.Result.WaitsFor != "" {
				t.Errorf("the report waits for %q", final.Result.WaitsFor)
			}
			return nil
		})
		if result.WaitsFor != "" || r.Snapshot().Result.WaitsFor != "" {
			t.Errorf("the final result waits for %q", result.WaitsFor)
		}
	})
}
