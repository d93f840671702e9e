package spec

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

const beamOfEach = "variables: {x: [0, 1]}\nlet: {load: 1, M: {file: m.csv}}\nminimize: x*load\n"

func TestEachIsWrittenAsItIsRead(t *testing.T) {
	for text, want := range map[string][]Factor{
		"well":          {{Name: "well"}},
		"[plate, well]": {{Name: "plate"}, {Name: "well"}},
		"{well: labels, load: [-2, 1/4], seed: 7}": {{Name: "well"}, {"load", []float64{-2, 0.25}}, {"seed", []float64{7}}},
	} {
		written := []byte(beamOfEach + "data: d.csv\neach: " + text)
		for range 2 {
			run, err := Parse("run.yaml", written)
			if err != nil || !reflect.DeepEqual(run.Each, want) {
				t.Fatalf("%s gives %v, %v", written, run, err)
			}
			written = run.YAML()
		}
	}
}

func TestFaultsOfEachAreRefused(t *testing.T) {
	thousand := make([]int, 1000)
	for i := range thousand {
		thousand[i] = i
	}
	list := strings.ReplaceAll(fmt.Sprint(thousand), " ", ", ")
	for text, want := range map[string]string{
		"each: well":                "names no data",
		"each: load":                "needs its numbers",
		"each: {laod: [1]}":         `did you mean "load"`,
		"each: {x: [1]}":            "names a variable",
		"each: {load: []}":          "needs a list",
		"each: {load: [1, 1]}":      "has a number twice",
		"each: {M: [1]}":            "is a matrix",
		"each: {seed: [1.5]}":       "whole numbers",
		"each: [a, a]\ndata: d.csv": "twice",
		"each: {seed: [1]}\nstop: {converged: false}":    "may never end",
		"each: {seed: " + list + ", load: " + list + "}": "gives 1000000 runs, and the limit is 100000",
	} {
		run, err := Parse("run.yaml", []byte(beamOfEach+text))
		if err == nil {
			_, err = run.Resolve()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50s gives %v, not %q", text, err, want)
		}
	}
}
