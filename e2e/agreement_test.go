package e2e

import (
	"encoding/json"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/island"
	"github.com/skerry-ea/skerry/spec"
)

func TestOptimizeAndOneIslandGiveTheSameResult(t *testing.T) {
	// Only the time, the version stamp of the binary and the checkpoint may differ.
	text := func(r spec.Result) string {
		r.Seconds, r.Version, r.Islands[0].Checkpoint = 0, "", 0
		return string(testkit.Must(json.MarshalIndent(r, "", "  ")))
	}
	for kind, file := range map[string]string{"constrained formula": "beam.yaml", "fit": "decay.yaml", "discovery": "pendulum.yaml", "front": "tradeoff.yaml"} {
		t.Run(kind, func(t *testing.T) {
			alone, err := island.Optimize(t.Context(), testkit.Must(spec.Load(example(file), "seed=1")), island.WithDevice(testkit.Device()))
			testkit.Check(t, err)
			coordinated := startSeeded(t, example(file)).result(0)
			if got, want := text(*alone), text(coordinated); got != want {
				t.Errorf("Optimize gave %s\nbut the coordinator gave %s", got, want)
			}
		})
	}
}
