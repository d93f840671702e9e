package e2e

import (
	"path/filepath"
	"reflect"
	"syscall"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestThreeIslandsInLockstepRepeat(t *testing.T) {
	file := write(t, valley+"migration: {lockstep: true, generations: 16}\nseed: 1\n")
	flags := []string{"--islands=3", "--set=stop.generations=600", often}
	first := startRun(t, file, flags...)
	want := first.result(0)
	if !all(3, migrating)(want) {
		t.Fatalf("got %+v", want)
	}
	repeats := func(how string, r run) {
		t.Helper()
		got := r.result(0)
		got.Seconds = want.Seconds
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v\nwant %+v", how, got, want)
		}
	}
	repeats("the folder's run file, on other cores", startRun(t, filepath.Join(first.out, "run.yaml"), "--islands=3", "GOMAXPROCS=7"))

	r := startRun(t, file, flags...)
	getsFurther := func() {
		before := r.until("all are there", all(3, checkpointed)).Islands[0].Generations
		r.until("it gets further", all(3, func(i spec.IslandResult) bool { return i.Checkpoint > before }))
	}
	r.until("all checkpoint", all(3, checkpointed))
	testkit.Check(t, syscall.Kill(r.children()[1], syscall.SIGKILL))
	getsFurther()
	islands := r.children()
	r.signal(syscall.SIGKILL)
	awaitGone(t, islands)
	repeats("with an island and then the coordinator killed", r.again())
}
