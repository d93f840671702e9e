package simulator

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// spawn starts a grandchild that holds the pipes, and notes what must not be left behind.
const spawn = `sleep 600 & echo "$SKERRY_SCRATCH" > scratch; echo $$ $! > pids; `

func awaitDeath(t *testing.T, pids []string) {
	testkit.Must(exec.LookPath("ps"))
	for _, pid := range pids {
		testkit.Eventually(t, "process "+pid+" is dead", func() bool {
			state, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
			return len(state) == 0 || strings.Contains(string(state), "Z")
		})
	}
}

func isGone(path string) bool {
	_, err := os.Stat(path)
	return os.IsNotExist(err)
}

func TestAGrandchildEndsWithItsPoint(t *testing.T) {
	p := open(t, Config{Command: once(spawn + "echo $x")})
	wantCost(t, p, 1, 1)
	awaitDeath(t, awaitWords(t, p.config.Folder, "pids"))
}

func TestCloseLeavesNothing(t *testing.T) {
	inBothForms(t, func(t *testing.T, form func(string) []string) {
		p := open(t, Config{Command: form(spawn + "wait")})
		ended := make(chan error)
		go func() { ended <- failure(t, p, 1) }()
		pids := awaitWords(t, p.config.Folder, "pids")
		p.Close()
		if scratch := awaitWords(t, p.config.Folder, "scratch")[0]; !isGone(scratch) {
			t.Errorf("%s is still there", scratch)
		}
		wantError(t, <-ended, "shut down")
		wantError(t, failure(t, p, 1), "shut down")
		awaitDeath(t, pids)
	})
}

func TestAKilledOwnerLeavesNothing(t *testing.T) {
	if folder := os.Getenv("OWNER_FOLDER"); folder != "" {
		command := append(strings.Fields(os.Getenv("OWNER_WRAPPER")), kept(spawn+"wait")...)
		t.Fatal(failure(t, open(t, Config{Folder: folder, Command: command}), 1))
	}
	for _, wrapper := range []string{"env", "timeout 600"} { // The second founds a process group.
		if _, err := exec.LookPath(strings.Fields(wrapper)[0]); err != nil {
			continue
		}
		folder := t.TempDir()
		owner := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		owner.Env = append(os.Environ(), "OWNER_FOLDER="+folder, "OWNER_WRAPPER="+wrapper)
		testkit.Check(t, owner.Start())
		pids, scratch := awaitWords(t, folder, "pids"), awaitWords(t, folder, "scratch")[0]
		testkit.Check(t, owner.Process.Kill())
		wantError(t, owner.Wait(), "killed")
		awaitDeath(t, pids)
		testkit.Eventually(t, "the scratch folder is gone", func() bool { return isGone(scratch) })
	}
}
