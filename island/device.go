package island

import (
	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/task"
)

// chooseDevice returns the fastest device that the options name. If they name none,
// a task that prefers the CPU gets that, unless the device itself is being measured.
func chooseDevice(t *task.Task, o options) (clgpu.Device, error) {
	if o.device == "" && !o.deviceOnly && t.PrefersCPU() != "" {
		if cpu, err := clgpu.Fastest("cpu"); err == nil {
			return cpu, nil
		}
	}
	return clgpu.Fastest(o.device)
}
