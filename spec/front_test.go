package spec_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

const twoGoals = "variables: {x: [0, 1]}\nobjectives:\n  mass (kg): {minimize: x}\n  b: {maximize: x^2}\n"

func TestObjectivesKeepTheirOrderThroughYAML(t *testing.T) {
	run := testkit.Must(testkit.Must(spec.Parse("run.yaml", []byte(twoGoals))).Resolve())
	again := testkit.Must(spec.Parse("run.yaml", run.YAML()))
	if want := []spec.Goal{{Name: "mass (kg)", Minimize: "x"}, {Name: "b", Maximize: "x^2"}}; !reflect.DeepEqual(again.Objectives, want) || again.Front.Size != 100 {
		t.Errorf("read back %+v from\n%s", again, run.YAML())
	}
}

func TestWhatSeveralObjectivesGiveNoMeaningIsRefused(t *testing.T) {
	for override, want := range map[string]string{
		"stop.target=1":                           "stop.target has no meaning with several objectives",
		"stop.spread=1":                           "stop.spread has no meaning with several objectives",
		"maximize=x":                              "maximize cannot stand beside objectives",
		"fit=y ~ x":                               "fit cannot stand beside objectives",
		"objectives.b=":                           "needs at least 2 entries",
		"objectives=[x, x]":                       "must give each a name",
		"objectives.b=x":                          "must be {minimize: …} or {maximize: …}",
		"objectives.b={}":                         "needs a formula",
		"objectives.b.minimize=x":                 "not both",
		"objectives.b.maximize={command: [./b]}":  "put a program or OpenCL C under simulate",
		"objectives.b.maximize={opencl: cost.cl}": "put a program or OpenCL C under simulate",
		"front.size=1":                            "must be at least 2",
		"front.size=2001":                         "at most 2000",
	} {
		run, err := spec.Parse("run.yaml", []byte(twoGoals), override)
		if err == nil {
			_, err = run.Resolve()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", override, err, want)
		}
	}
	_, err := (&spec.Run{Variables: []spec.Variable{{Name: "x", Max: 1}}, Minimize: spec.Objective{Formula: "x"}, Front: spec.Front{Size: 5}}).Resolve()
	if err == nil || !strings.Contains(err.Error(), "front belongs beside objectives") {
		t.Errorf("a front of one objective gave %v", err)
	}
}
