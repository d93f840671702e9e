// Package clgpu is Skerry's way to OpenCL: devices, programs, typed buffers,
// and the prelude that every kernel starts with. Go programs use it through island.Optimize.
package clgpu

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/jgillich/go-opencl/cl"

	"github.com/skerry-ea/skerry/internal/profile"
)

// Device is an OpenCL device.
type Device struct {
	Index        int    `json:"index"` // its place in Devices
	Name         string `json:"name"`
	Platform     string `json:"platform"`
	GPU          bool   `json:"gpu"` // anything but a CPU
	ComputeUnits int    `json:"compute_units"`
	Memory       int64  `json:"memory"` // in bytes
	Float64      bool   `json:"float64"`

	// Unfit says why no run may use the device; it is empty if one may.
	Unfit string `json:"unfit,omitempty"`

	// The most that one work-group may have.
	MaxGroupSize int `json:"max_group_size"` // work-items
	LocalMemory  int `json:"local_memory"`   // bytes

	// Profile, if there is one, is told what the device's queues build and run.
	Profile *profile.Profile `json:"-"`

	handle     *cl.Device
	context    *sharedContext
	megahertz  int
	vectorBits int
	integrated bool // it shares the host's memory
}

// PoCL finds no device for a caller that arrives while another is starting it.
var discovery sync.Mutex

// Devices lists the devices of every driver. If there is none, the error says
// what to install.
func Devices() ([]Device, error) {
	discovery.Lock()
	defer discovery.Unlock()
	var devices []Device
	// A loader with no driver, and a driver with no device, both answer with an error.
	platforms, _ := cl.GetPlatforms()
	for _, platform := range platforms {
		handles, _ := platform.GetDevices(cl.DeviceTypeAll)
		for _, h := range handles {
			if h.Available() && h.CompilerAvailable() {
				devices = append(devices, Device{
					Index: len(devices), Name: strings.TrimSpace(h.Name()), Platform: platform.Name(),
					GPU:          h.Type()&(cl.DeviceTypeGPU|cl.DeviceTypeAccelerator) != 0,
					ComputeUnits: h.MaxComputeUnits(), Memory: h.GlobalMemSize(),
					Float64: h.DoubleFPConfig() != 0, MaxGroupSize: h.MaxWorkGroupSize(), LocalMemory: int(h.LocalMemSize()),
					vectorBits: 32 * h.NativeVectorWidthFloat(), handle: h, context: new(sharedContext),
					megahertz: h.MaxClockFrequency(), integrated: h.HostUnifiedMemory(), Unfit: unfitness(h.Name(), h.Version()),
				})
			}
		}
	}
	if len(devices) == 0 {
		return nil, errors.New("no OpenCL device found. " + cmp.Or(Advice(nil), installAdvice))
	}
	return devices, nil
}

const installAdvice = "Install your GPU's OpenCL driver, or for the CPU, PoCL (on Debian and Ubuntu: sudo apt-get install pocl-opencl-icd)."

// unfitness is Device.Unfit, given the name and the version that a driver reports.
func unfitness(name, version string) string {
	switch {
	case strings.HasPrefix(version, "OpenCL 1.0"), strings.HasPrefix(version, "OpenCL 1.1"):
		return "it has " + version[:len("OpenCL 1.1")] + ", and Skerry needs 1.2"
	case strings.HasPrefix(name, "llvmpipe"): // Mesa's LP_MAX_TGSI_LOOP_ITERATIONS
		return "llvmpipe silently ends a kernel's loops after 65,535 turns in all, which gives wrong costs and ranks"
	}
	return ""
}

// Advice says how to reach a GPU that this machine has but devices lacks. It
// is empty if there is no sign of one.
func Advice(devices []Device) string {
	_, err := os.Stat("/dev/nvidiactl")
	return advice(devices, err == nil)
}

func advice(devices []Device, hasNVIDIADriver bool) string {
	if !hasNVIDIADriver || slices.ContainsFunc(devices, func(d Device) bool { return strings.Contains(d.Platform, "NVIDIA") }) {
		return ""
	}
	return "An NVIDIA driver is loaded, but OpenCL cannot see it. Write the line libnvidia-opencl.so.1 " +
		"to /etc/OpenCL/vendors/nvidia.icd, or to nvidia.icd in a folder of your own, and set OCL_ICD_VENDORS to that folder. " +
		"If that library is missing, install your distribution's nvidia-opencl-icd."
}

// Lanes is the length of the vectors that suit the device. A CPU's are a few
// registers long, so that their operations overlap.
func (d Device) Lanes() int {
	switch {
	case d.GPU:
		return 1
	case d.vectorBits <= 128:
		return 8
	default:
		return 16
	}
}
