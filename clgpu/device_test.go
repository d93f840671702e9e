package clgpu

import (
	"fmt"
	"strings"
	"testing"
)

var machine = []Device{
	{Index: 0, Name: "Some CPU", Platform: "PoCL", ComputeUnits: 256, megahertz: 3000},
	{Index: 1, Name: "Small Graphics", Platform: "Intel", GPU: true, ComputeUnits: 512, megahertz: 1500, integrated: true},
	{Index: 2, Name: "GTX 1050", Platform: "NVIDIA CUDA", GPU: true, ComputeUnits: 5, megahertz: 1500},
	{Index: 3, Name: "RTX 4090", Platform: "NVIDIA CUDA", GPU: true, ComputeUnits: 128, megahertz: 2500},
}

func TestSelect(t *testing.T) {
	for _, c := range []struct {
		devices        []Device
		selector, want string
	}{
		{machine, "", "[3 2 1]"}, {machine[:1], "", "[0]"}, {machine, "CPU", "[0]"}, {machine, "2", "[2]"},
		{machine, "nvidia", "[3 2]"}, {machine, "4090", "[3]"}, {machine, "7", "[]"}, {machine[:1], "gpu", "[]"},
	} {
		chosen, err := Select(c.devices, c.selector)
		indices := []int{}
		for _, d := range chosen {
			indices = append(indices, d.Index)
		}
		if fmt.Sprint(indices) != c.want || (err != nil) != (c.want == "[]") {
			t.Errorf("%q chose %v (%v), want %s", c.selector, indices, err, c.want)
		}
	}
}

func TestAdviceOnAHiddenNVIDIADriver(t *testing.T) {
	if got := advice(machine[:1], true); !strings.Contains(got, "nvidia.icd") {
		t.Errorf("hidden driver: %q", got)
	}
	if got := advice(machine, true) + advice(machine[:1], false); got != "" {
		t.Errorf("nothing hidden: %q", got)
	}
}
