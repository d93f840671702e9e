package spec

import (
	"strings"
	"testing"
)

const twoAims = "variables: {x: {min: 0, max: 1, count: 5}}\nobjectives: {a: {minimize: 'x[0]'}, b: {maximize: sum(x)}}"

func resolveTwoAims(settings ...string) (*Run, error) {
	run, err := Parse("run.yaml", []byte(twoAims), settings...)
	if err != nil {
		return nil, err
	}
	return run.Resolve()
}

func TestNSGA2HasTheDefaultsOfItsPaper(t *testing.T) {
	run, err := resolveTwoAims("algorithm=nsga2")
	if err != nil {
		t.Fatal(err)
	}
	if a := run.Algorithm; *a.CrossoverRate != 0.9 || *a.Eta != 20 || *a.MutationRate != 0.2 || run.Population != (Population{Size: 100, Demes: 1}) {
		t.Errorf("%+v with %+v", a, run.Population)
	}
}

func TestSearchesThatDoNotSuitTheObjectivesAreRefused(t *testing.T) {
	for settings, reason := range map[string]string{
		"algorithm=de":                                  "several take auto or nsga2",
		"algorithm.eta=5":                               "is a setting of ga or nsga2",
		"algorithm={name: nsga2, elites: 1}":            "is a setting of ga,",
		"algorithm={name: nsga2, mutation_rate: 2}":     "algorithm.mutation_rate",
		"population.layout=staged":                      "has no effect with several objectives",
		"population.size=5000":                          "raise population.demes instead",
		"migration.replace=random":                      "a migrant competes like a child",
		"variables.x.count=5000":                        "with several objectives the limit is 4096",
		"objectives=null;minimize=x[0];algorithm=nsga2": "is for several objectives",
	} {
		if _, err := resolveTwoAims(strings.Split(settings, ";")...); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: %v", settings, err)
		}
	}
}
