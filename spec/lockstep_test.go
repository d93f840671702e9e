package spec

import (
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

const inLockstep = "variables: {x: [0, 1]}\nminimize: x\nmigration: {lockstep: true}\n"

func TestLockstepFixesItsIslandsAndTheirShares(t *testing.T) {
	if m := testkit.Must(resolve(inLockstep)).Migration; m.Islands != 2 || m.Every != 0 {
		t.Errorf("the defaults are %+v", m)
	}
	run := testkit.Must(resolve(inLockstep, "migration.compute_units=[3, 3, 2]", "stop.evaluations=3001"))
	sameRun(t, testkit.Must(resolve(string(run.YAML()))), run)
	if run.Migration.Islands != 3 || run.ComputeUnits(2) != 2 || run.IslandBudget() != 1000 {
		t.Errorf("resolved to\n%s", run.YAML())
	}
}

func TestEachNeedsNoLockstepAndHidesNoneOfItsFaults(t *testing.T) {
	const each = inLockstep + "each: {seed: [1, 2]}\n"
	if m := testkit.Must(resolve(each)).Migration; m.Lockstep || m.Islands != 0 {
		t.Errorf("the migration is %+v", m)
	}
	for override, want := range map[string]string{"minimize={command: [./cfd]}": "is not for a program", "migration={islands: 3}": "needs migration.lockstep"} {
		if _, err := resolve(each, override); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", override, err, want)
		}
	}
}

func TestWhatCannotRepeatIsRefusedInLockstep(t *testing.T) {
	for override, want := range map[string]string{
		"migration.every=1s":                                         "use migration.generations",
		"minimize={command: [./cfd]}":                                "is not for a program",
		"variables.x={min: 0, max: 1, count: 20000}":                 "takes up to 16384 genes",
		"migration={islands: 3}":                                     "needs migration.lockstep",
		"migration={compute_units: [1]}":                             "needs migration.lockstep",
		"migration={lockstep: true, islands: 3, compute_units: [1]}": "each of the 3 islands",
		"migration.compute_units=[1, 0]":                             "from 1 up",
		"stop.evaluations=100":                                       "less than one generation",
	} {
		if _, err := resolve(inLockstep, override); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", override, err, want)
		}
	}
}
