//go:build privileged

// These tests mount a disk and make networks: run them through scripts/privileged.

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestPrivilegedPartitionHeals(t *testing.T) {
	host := start(t, "/usr/bin/unshare", "--net", "sleep", "600").command.Process.Pid
	testkit.Eventually(t, "the other host has its network", func() bool {
		theirs, _ := os.Readlink(fmt.Sprintf("/proc/%d/ns/net", host))
		return theirs != testkit.Must(os.Readlink("/proc/self/ns/net"))
	})
	shell(t, `ip link add near type veth peer name far netns %d; ip addr add 10.99.0.1/24 dev near; ip link set near up
		nsenter -t %[1]d -n sh -ec 'ip addr add 10.99.0.2/24 dev far; ip link set far up; ip link set lo up'`, host)

	r := startRun(t, write(t, endless), "SKERRY_TOKEN=t", "--islands=1", "--listen=0.0.0.0:0", "--set=migration.every=20ms", often)
	remote := start(t, "SKERRY_TOKEN=t", "/usr/bin/nsenter", "-t", fmt.Sprint(host), "-n", filepath.Join(bin, "island"), "join", r.url())
	r.until("both trade", all(2, trading))

	shell(t, `nft 'add table inet cut; add chain inet cut in { type filter hook input priority 0; }; add rule inet cut in iifname near drop
		add chain inet cut out { type filter hook output priority 0; }; add rule inet cut out oifname near drop'`)
	before := r.until("it is lost", slotIs(1, spec.Lost)).Islands[1]
	remote.says("(lost NATS)")
	shell(t, "nft delete table inet cut")

	after := r.until("it is back", slotIs(1, spec.Running)).Islands[1]
	r.receives(0)
	r.receives(1)
	r.until("it checkpoints", func(s spec.Result) bool { return s.Islands[1].Checkpoint > after.Generations })
	if after.Generations < 2*before.Generations || strings.Count(remote.stderr.String(), `"joined"`) != 1 {
		t.Errorf("it did not evolve through the partition: %+v, %+v\n%s", before, after, &remote.stderr)
	}
}

func TestPrivilegedFullDisk(t *testing.T) {
	// With no room left the state fails first; with a little, a checkpoint does.
	for _, spare := range []int64{0, 200 << 10} {
		disk := t.TempDir()
		testkit.Check(t, syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=64m"))
		t.Cleanup(func() { _ = syscall.Unmount(disk, syscall.MNT_DETACH) })
		r := startRun(t, write(t, endless), "--out="+disk+"/out", "--islands=1", "--set=population.demes=64", often)
		before := r.until("it checkpoints", all(1, checkpointed))

		r.signal(syscall.SIGSTOP)
		shell(t, "cat /dev/zero > %s/filler || truncate -s -%d %[1]s/filler", disk, spare)
		r.signal(syscall.SIGCONT)
		r.exits(1, "no space left", "to resume")

		testkit.Check(t, os.Remove(disk+"/filler"))
		r = r.again()
		after := r.until("it runs again", all(1, evolving))
		if log := r.file("logs/island-0.log"); !strings.Contains(log, `"restored"`) || after.Objective > before.Objective || after.Evaluations < before.Evaluations {
			t.Errorf("%+v became %+v\n%s", before, after, log)
		}
		r.signal(syscall.SIGINT)
		r.result(130)
	}
}
