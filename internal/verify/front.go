package verify

import (
	"context"
	_ "embed"
	"fmt"
	"math"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/spec"
)

//go:embed front.yaml
var frontFile []byte

func frontChecks(device clgpu.Device) []Check {
	check := func(name string, settings ...string) Check {
		return Check{name, func(ctx context.Context) error {
			run, err := spec.Parse("front.yaml", frontFile, settings...)
			if err != nil {
				return err
			}
			return repeats(ctx, device, run, coversFront)
		}}
	}
	return []Check{check("several objectives"), check("nsga2", "algorithm=nsga2", single)}
}

// coversFront checks that a result's points lie on the front of front.yaml, with no wide gap from one end to the other.
func coversFront(r *spec.Result) error {
	reached := 0.25
	for _, point := range r.Front {
		costs := point.Objectives.Numbers()
		a, b := costs[0], costs[1]
		if math.Abs(b-(1-math.Sqrt(a))) > 0.01 || a > reached+0.1 {
			return fmt.Errorf("after a = %v comes the point (%v, %v), which is off the front or far along it", reached, a, b)
		}
		reached = a
	}
	if reached < 0.99 {
		return fmt.Errorf("the front ends at a = %v, short of 1", reached)
	}
	return nil
}
