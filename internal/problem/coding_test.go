package problem_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestAVariableHasJustItsValues(t *testing.T) {
	for variable, want := range map[string]string{
		"{min: 0, max: 0.3, step: 0.1}":               "[0 0.1 0.2 0.3]",
		"{min: -0.15, max: 0.2, step: 0.1}":           "[-0.15 -0.05 0.05 0.15]",
		"{min: 1e-9, max: 3e-9, step: 1e-9}":          "[1e-09 2e-09 3e-09]",
		"{min: 0, max: 1, step: 1/3}":                 "[0 0.3333333333333333 0.6666666666666666 1]",
		"{min: -3, max: 4, type: integer, step: 3}":   "[-3 0 3]",
		"{min: 1, max: 4, type: integer, scale: log}": "[1 2 3 4]",
		"{min: 7, max: 7, type: integer}":             "[7]",
		"{min: 0.1, max: 0.1, scale: log}":            "[0.1]",
		"{type: binary}":                              "[0 1]",
		"{choices: [4.7, 1, 2.2, 1]}":                 "[1 2.2 4.7]",
	} {
		tk := testkit.Must(tasktest.Load(t, "minimize: x\nvariables:\n  x: "+variable, nil))
		var values []float64
		for i := range 101 {
			x := tk.Problem.Decode([]float64{min(tk.Bounds.Lower[0]+(tk.Bounds.Upper[0]-tk.Bounds.Lower[0])*float64(i)/100, tk.Bounds.Upper[0])})
			values = append(values, x...)
			if !slices.Equal(tk.Problem.Decode(testkit.Must(tk.Problem.Encode(x))), x) {
				t.Errorf("%s: %v does not survive encoding", variable, x)
			}
		}
		if got := fmt.Sprint(slices.Compact(values)); got != want {
			t.Errorf("%s has %s, want %s", variable, got, want)
		}
		if again := testkit.Must(task.New(testkit.Must(spec.Parse("test", tk.Run.YAML())))); again.Digest != tk.Digest {
			t.Errorf("%s is another problem once it is written out", variable)
		}
	}
}

func TestBadVariablesAreRefused(t *testing.T) {
	for variable, want := range map[string]string{
		"{min: 0, max: 1, scale: log}":                  "above 0",
		"{min: 0.5, max: 3, type: integer}":             "whole numbers",
		"{min: 0, max: 1e18, type: integer}":            "steps",
		"{min: 0, max: 1, step: 0}":                     "above 0",
		"{min: 0, max: 1, step: 2}":                     "whole range",
		"{type: binary, max: 0}":                        "cannot stand beside",
		"{choices: [1, 2], max: 5}":                     "cannot stand beside",
		"{choices: []}":                                 "at least one",
		"{choices: [1, steel]}":                         "mixes the number 1 with the text",
		"{min: 0, max: 1, start: 2}":                    "outside the bounds",
		"{min: 0, max: 1, step: 0.5, start: 0.4}":       "nearest value that is, is 0.5",
		"{choices: [1, 2], start: 1.5}":                 "not among",
		"{min: 0, max: 1, count: 3, start: [0.1, 0.2]}": "needs 1 or 3",
	} {
		if _, err := tasktest.Load(t, "minimize: 1\nvariables:\n  x: "+variable, nil); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "run.yaml:3") {
			t.Errorf("%s: got %v, want %s", variable, err, want)
		}
	}
}
