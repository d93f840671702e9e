package serve

import (
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/spec"
)

func TestWhichDevicesTheIslandsGet(t *testing.T) {
	cpu, first, second := grid.Device{Name: "Xeon"}, grid.Device{Index: 1, Name: "H100", GPU: true}, grid.Device{Index: 2, Name: "A100", GPU: true}
	cpus, gpus := []grid.Device{cpu}, []grid.Device{first, second}
	both := grid.Listing{Chosen: gpus, CPUs: cpus}
	for name, c := range map[string]struct {
		Config
		listing    grid.Listing
		prefersCPU string
		had        []string
		want       []grid.Device
		says       string
	}{
		"every GPU":             {listing: both, want: gpus},
		"more than GPUs":        {Config: Config{Islands: new(3)}, listing: both, want: []grid.Device{first, second, first}},
		"no GPU":                {listing: grid.Listing{Chosen: cpus, CPUs: cpus}, prefersCPU: "it is small", want: []grid.Device{cpu, cpu}},
		"a batch of fits":       {Config: Config{Run: &spec.Run{Fit: "y ~ a*x", Each: []spec.Factor{{Name: "well"}}}}, listing: grid.Listing{Chosen: cpus, CPUs: cpus}, want: cpus},
		"no CPU":                {listing: grid.Listing{Chosen: gpus}, prefersCPU: "it is small", want: gpus},
		"the CPU is sooner":     {listing: both, prefersCPU: "it is small", want: cpus, says: "since it is small; --device gpu"},
		"several on the CPU":    {Config: Config{Islands: new(2)}, listing: both, prefersCPU: "it is small", want: []grid.Device{cpu, cpu}, says: "it is small"},
		"overruled":             {Config: Config{Device: "gpu"}, listing: both, prefersCPU: "it is small", want: gpus},
		"resumed from a GPU":    {listing: both, prefersCPU: "it is small", had: []string{"H100", "Xeon"}, want: gpus},
		"resumed from the CPU":  {listing: both, had: []string{"Xeon"}, want: cpus, says: "before"},
		"resumed from far away": {listing: both, had: []string{"EPYC"}, want: gpus},
	} {
		had := map[int]stored.Slot{}
		for slot, device := range c.had {
			had[slot] = stored.Slot{Device: device}
		}
		p := c.newPlan(c.listing, c.prefersCPU, had)
		if !slices.Equal(p.devices, c.want) || !strings.Contains(p.advice, c.says) || c.says == "" && p.advice != "" {
			t.Errorf("%s: got %+v", name, p)
		}
	}
}
