package simulator

import (
	"fmt"
	"testing"
)

var dragAndLift = []string{"drag", "lift"}

func TestOutputsAreReadByName(t *testing.T) {
	for line, want := range map[string]string{
		`{"lift": 2, "drag": 1.5D+03}`:    "[1500 2]",
		`{"drag": NaN, "lift": Infinity}`: "[NaN +Inf]",
		`{"drag": null, "lift": "2"}`:     "[NaN 2]",
		`{"drag": 1, "lift": 2, "cost": "high", "constraint": [1], "mesh": {"lift": 3}}`: "[1 2]",
	} {
		if reply, err := parseOutputs(line, dragAndLift); err != nil || fmt.Sprint(reply.Outputs) != want {
			t.Errorf("%q gave %v, %v; want %s", line, reply, err, want)
		}
	}
}

func TestAReplyThatLacksAnOutputNamesIt(t *testing.T) {
	for line, want := range map[string]string{
		`{"drag": 1, "Lift": 2}`:         `no output "lift" (did you mean "Lift"?)`,
		`{"drag": 1, "lift": "stalled"}`: `no number for the output "lift"`,
		`{"drag": 1, "lift": {"a": 1}}`:  `no number for the output "lift"`,
		`{"drag": [1], "lift": 2}`:       `an array for the output "drag"`,
		`{'drag': 1, 'lift': 2}`:         `no output "drag"`,
		`1.5`:                            "must be a JSON object",
		`null`:                           "must be a JSON object",
		`}`:                              "on one line",
	} {
		_, err := parseOutputs(line, dragAndLift)
		wantError(t, err, want)
	}
}
