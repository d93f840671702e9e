package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestIslandsComeAndGo(t *testing.T) {
	t.Parallel()
	r := startRun(t, write(t, endless), "--islands=1", "--set=migration={topology: ring, every: 20ms}", "--set=population.demes=2", often)
	r.until("it is solved", func(s spec.Result) bool { return s.Objective < 1+1e-9 })
	killed := r.join("--slot=1")
	r.until("all migrate", all(2, migrating))
	leaving := r.join()
	before := r.until("all checkpoint", all(3, checkpointed))

	killed.signal(syscall.SIGKILL)
	r.until("1 is lost", slotIs(1, spec.Lost))
	r.receives(2) // The ring has closed.
	leaving.signal(syscall.SIGTERM)
	leaving.exits(143)
	if left := r.until("2 has left", slotIs(2, spec.Left)).Islands[2]; left.Checkpoint != left.Generations {
		t.Errorf("it left with work unsaved: %+v", left)
	}

	successor := r.join()
	restored := testkit.Must(strconv.ParseInt(successor.says(`"restored".*"slot":1,"generation":(\d+)`), 10, 64))
	if restored < before.Islands[1].Checkpoint {
		t.Errorf("the successor starts at generation %d", restored)
	}
	r.receives(1)
}

func TestANewcomerStartsFromTheBest(t *testing.T) {
	r := startSeeded(t, write(t, endless), "--set=stop.generations=300")
	first := r.result(0)
	// One generation from random points would be nowhere near.
	next := r.again("--islands=2", "--set=stop.generations=1").result(0)
	if *next.Islands[1].Objective != first.Objective {
		t.Errorf("%v, then %v", first.Objective, *next.Islands[1].Objective)
	}
}

func TestAFrozenIslandThatWasReplacedExits(t *testing.T) {
	r := startRun(t, write(t, endless), "--islands=0", often)
	frozen := r.join()
	r.until("it checkpoints", all(1, checkpointed))
	frozen.signal(syscall.SIGSTOP)
	successor := r.join("--slot=0")
	successor.says("(restored)")
	frozen.signal(syscall.SIGCONT)
	frozen.exits(1, "taken this one's place")
	before := r.until("the successor runs", all(1, evolving)).Islands[0]
	r.until("it goes on", all(1, func(i spec.IslandResult) bool { return i.Checkpoint > before.Generations }))
}

func TestLocalIslandsAreRestarted(t *testing.T) {
	t.Parallel()
	r := startRun(t, write(t, endless), "--islands=1", often)
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGSTOP} {
		before := r.until("it checkpoints", all(1, checkpointed)).Islands[0]
		island := r.children()
		testkit.Check(t, syscall.Kill(island[0], signal))
		awaitGone(t, island)
		r.until("a successor is further on", all(1, func(i spec.IslandResult) bool {
			return evolving(i) && i.Checkpoint > before.Generations && len(r.children()) == 1
		}))
	}
	log := r.file("logs/coordinator.log")
	if strings.Count(log, `"state":"lost"`) != 2 || strings.Count(log, `"state":"left"`) != 1 {
		t.Errorf("the log is\n%s", log)
	}
}

func TestIslandsThatKeepDyingFailTheRun(t *testing.T) {
	t.Parallel()
	r := startRun(t, write(t, endless), "--islands=1")
	r.url()
	testkit.Eventually(t, "it gives up", func() bool {
		for _, pid := range r.children() {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		return r.ended()
	})
	r.exits(1, "died 8 times in a row", "signal: killed")
}

func TestIslandsOutliveTheirCoordinator(t *testing.T) {
	t.Parallel()
	r := startRun(t, write(t, endless), "--islands=1", "--set=migration.every=20ms")
	remote := r.join()
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT} {
		before := r.until("both migrate", func(s spec.Result) bool { return all(2, migrating)(s) && all(2, evolving)(s) })
		r.signal(signal)
		testkit.Eventually(t, "it ends", r.ended)
		r = r.again()
		if first := r.status(); first.Objective > before.Objective || first.Evaluations < before.Evaluations {
			t.Errorf("%+v became %+v", before, first)
		}
		r.receives(1) // So it has found the new gossip address too.
	}
	if joined := strings.Count(remote.stderr.String(), `"joined"`); joined != 1 {
		t.Errorf("the island started %d times:\n%s", joined, &remote.stderr)
	}

	// New settings reach it too.
	r.signal(syscall.SIGINT)
	reached := r.result(130).Islands[1]
	if reached.Checkpoint == 0 {
		t.Errorf("it was not asked to checkpoint: %+v", reached)
	}
	r = r.again("--set=migration.topology=full")
	remote.says("(other settings)")
	r.receives(1)
}

func TestAStandingIslandServesRunAfterRun(t *testing.T) {
	t.Parallel()
	address, token := freeAddress(t), "SKERRY_TOKEN=standing"
	node := start(t, token, "island", "join", address, "--stay", "--device="+testkit.Device())
	flags := []string{token, "--islands=0", "--listen=" + address}
	startRun(t, write(t, sphere), flags...).result(0)
	abandoned := startRun(t, write(t, endless), flags...)
	abandoned.until("it runs", all(1, evolving))
	abandoned.signal(syscall.SIGKILL)
	testkit.Eventually(t, "it ends", abandoned.ended)
	r := startRun(t, write(t, sphere), append(flags, "--set=variables.x.min=2")...).result(0)
	if r.Variables.Array("x")[0] < 2 {
		t.Errorf("got %+v", r)
	}
	node.signal(syscall.SIGTERM)
	node.exits(143)
}

func TestAnIslandGivesUpOnAMissingCoordinator(t *testing.T) {
	t.Parallel()
	start(t, "SKERRY_TOKEN=t", "island", "join", freeAddress(t), "--patience=200ms").exits(1, "gave up after 200ms")
	r := startRun(t, write(t, endless), "--islands=0")
	island := r.join("--patience=1s")
	r.until("it runs", all(1, evolving))
	r.signal(syscall.SIGKILL)
	island.exits(1, "gave up after 1s")
}

func TestTheSlurmExample(t *testing.T) {
	stubs := t.TempDir()
	for name, script := range map[string]string{"hostname": "echo 127.0.0.1", "openssl": "echo secret", "srun": `shift 2; "$@" & exec "$@"`} {
		testkit.Check(t, os.WriteFile(filepath.Join(stubs, name), []byte("#!/bin/sh\n"+script), 0o700))
	}
	// Here it stays on loopback. A job id between 20000 and 29999 is the port.
	script := strings.Replace(string(testkit.Must(os.ReadFile("../examples/slurm.sh"))), `":$port"`, `"$host:$port"`, 1)
	job := run{process: start(t, "PATH="+stubs+":"+bin+":"+os.Getenv("PATH"), fmt.Sprint("SLURM_JOB_ID=", testkit.Port(t)),
		"/bin/bash", writeFile(t, "slurm.sh", []byte(script)), write(t, endless), "out")}
	job.until("two islands have solved it", func(s spec.Result) bool { return all(2, evolving)(s) && s.Objective < 1+1e-12 })
	job.stop("secret")
	answer := job.exits(0).stdout.String()
	if !strings.Contains(answer, "objective  1\n") || !strings.Contains(answer, "on 2 island(s)") {
		t.Error(answer)
	}
}
