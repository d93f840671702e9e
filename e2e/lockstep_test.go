package e2e

import (
	"fmt"
	"path/filepath"
	"reflect"
	"syscall"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// The counts of restarts and evaluations show any difference between two searches, even once both have the minimum.
func TestThreeIslandsInLockstepRepeat(t *testing.T) {
	r := startRun(t, write(t, endless+"migration: {lockstep: true, generations: 64}\n"), "--islands=3", "--checkpoint=500ms")
	unsaved := func(i spec.IslandResult) bool { return checkpointed(i) && i.Generations > i.Checkpoint+2*64 }
	before := r.until("all have met twice since their checkpoint", all(3, func(i spec.IslandResult) bool { return unsaved(i) && i.Restarts > 0 }))
	testkit.Check(t, syscall.Kill(r.children()[1], syscall.SIGKILL))
	r.until("all are further on", all(3, func(i spec.IslandResult) bool { return i.Checkpoint > before.Islands[0].Generations }))
	islands := r.children()
	r.signal(syscall.SIGKILL)
	awaitGone(t, islands)

	r = r.again()
	r.until("all are back", all(3, evolving))
	r.signal(syscall.SIGINT)
	reached := r.result(130).Islands[0].Generations
	want := r.again(fmt.Sprintf("--set=stop.generations=%d", reached+1000)).result(0)

	got := startRun(t, filepath.Join(r.out, "run.yaml"), "--islands=3", "GOMAXPROCS=7").result(0)
	got.Seconds = want.Seconds
	if !reflect.DeepEqual(got, want) || !all(3, migrating)(got) {
		t.Errorf("the folder's run file gives %+v on other cores, and the run with faults gave %+v", got, want)
	}
}
