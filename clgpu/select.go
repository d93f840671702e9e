package clgpu

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// ErrNoMatch says that a selector names none of the devices.
var ErrNoMatch = errors.New("no device matches")

// Select returns the devices that a selector names and that a run may use, the
// fastest first. A selector is "gpu", "cpu", an index or a part of a name. The
// empty one names the GPUs, or if none is fit, the CPUs.
func Select(devices []Device, selector string) ([]Device, error) {
	named, err := Named(devices, selector)
	if err != nil {
		return nil, err
	}
	var reasons []string
	for _, d := range named {
		if d.Unfit != "" {
			reasons = append(reasons, fmt.Sprintf("device %d, %s of %s: %s", d.Index, d.Name, d.Platform, d.Unfit))
		}
	}
	if len(reasons) == len(named) {
		return nil, fmt.Errorf("cannot use %s. %s", strings.Join(reasons, "; nor "), cmp.Or(Advice(devices), installAdvice))
	}
	return named[:len(named)-len(reasons)], nil
}

// Named is Select with the unfit devices too, after the others.
func Named(devices []Device, selector string) ([]Device, error) {
	kind := strings.ToLower(selector)
	if kind == "" {
		kind = "cpu"
		if slices.ContainsFunc(devices, func(d Device) bool { return d.GPU && (d.Unfit == "" || !hasCPU(devices)) }) {
			kind = "gpu"
		}
	}
	index, notIndex := strconv.Atoi(kind)
	var chosen []Device
	var all []string
	for _, d := range devices {
		matches := strings.Contains(strings.ToLower(d.Name+" "+d.Platform), kind)
		if kind == "gpu" || kind == "cpu" {
			matches = d.GPU == (kind == "gpu")
		} else if notIndex == nil && index < 100 { // "4090" is a name.
			matches = d.Index == index
		}
		if matches {
			chosen = append(chosen, d)
		}
		all = append(all, fmt.Sprintf("device %d, %s", d.Index, d.Name))
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("%w %q (there is only %s)%s", ErrNoMatch, selector, strings.Join(all, "; "), strings.TrimRight(". "+Advice(devices), " "))
	}
	slices.SortStableFunc(chosen, func(a, b Device) int { return slices.Compare(b.preference(), a.preference()) })
	return chosen, nil
}

func hasCPU(devices []Device) bool {
	return slices.ContainsFunc(devices, func(d Device) bool { return !d.GPU })
}

// preference is a sort key. It puts fit devices first, and a card before a GPU that shares the host's
// memory, which may count more, and far smaller, compute units.
func (d Device) preference() []int {
	fit, card := 0, 0
	if d.Unfit == "" {
		fit = 1
	}
	if d.GPU && !d.integrated {
		card = 1
	}
	return []int{fit, card, d.ComputeUnits * d.megahertz}
}

// Fastest returns the fastest device that a selector names.
func Fastest(selector string) (Device, error) {
	devices, err := Devices()
	if err == nil {
		devices, err = Select(devices, selector)
	}
	if err != nil {
		return Device{}, err
	}
	return devices[0], nil
}
