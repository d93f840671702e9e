// Package verify checks that a device and its driver compute what the host does,
// so that users can trust one that Skerry has never met.
package verify

import (
	"context"
	"fmt"
	"slices"

	"github.com/skerry-ea/skerry/clgpu"
)

// Check is one thing to find out about a device. Its error says what is wrong.
type Check struct {
	Name string
	Run  func(context.Context) error
}

// Checks lists the checks for a device, the most basic first.
func Checks(device clgpu.Device) (checks []Check) {
	bits := []int{32}
	if device.Float64 {
		bits = []int{64, 32}
	}
	checks = []Check{{"long loops", func(context.Context) error { return longLoops(device) }}}
	for _, n := range bits {
		checks = append(checks, kernelTester{device, clgpu.Dialect{Bits: n, Lanes: device.Lanes()}}.checks()...)
	}
	checks = append(checks, Check{"a simulator's outputs", func(context.Context) error { return simulatorOutputs(device, bits[0]) }})
	return slices.Concat(checks, rankChecks(device), searchChecks(device), frontChecks(device))
}

// kernelTester runs small kernels in one dialect.
type kernelTester struct {
	device clgpu.Device
	clgpu.Dialect
}

func (kt kernelTester) checks() []Check {
	check := func(name string, run func() error) Check {
		return Check{fmt.Sprintf("%s, float%d", name, kt.Bits), func(context.Context) error { return run() }}
	}
	checks := []Check{
		check("random numbers", kt.randomNumbers), check("the order of fitnesses", kt.order), check("the formula language", kt.language),
		check("functions beside extreme values", kt.extremes), check("the accuracy of functions", kt.accuracy),
		check("special functions", kt.specialFunctions), check("differential equations", kt.equations),
	}
	if kt.Lanes > 1 {
		checks = append(checks, check("OpenCL C on vectors", kt.userCode))
	}
	return checks
}
