package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// startJetStream starts a server with further configuration, and returns its address.
func startJetStream(t *testing.T, config string) (address string) {
	address = freeAddress(t)
	config = fmt.Sprintf("listen: %q\njetstream {store_dir: %q}\n%s", address, t.TempDir(), config)
	start(t, "nats-server", "-c", writeFile(t, "nats.conf", []byte(config))).says("(Server is ready)")
	return address
}

func countStreams(t *testing.T, url string) int {
	conn := testkit.Must(nats.Connect(url))
	defer conn.Close()
	return testkit.Must(testkit.Must(jetstream.New(conn)).AccountInfo(t.Context())).Streams
}

// nextReport reads an island's report, without checking its signature.
func nextReport(t *testing.T, reports *nats.Subscription) (status grid.Status) {
	message := testkit.Must(reports.NextMsg(2 * time.Minute))
	testkit.Check(t, json.Unmarshal(message.Data[1+sha256.Size:], &status))
	return status
}

func TestARunMovesBetweenAHostedAccountAndItsFolder(t *testing.T) {
	t.Parallel()
	url := "nats://me:a@" + startJetStream(t, `max_payload: 8192
accounts {A {jetstream {max_bytes_required: true, max_file: 64MB}, users: [{user: me, password: a}]}}`)
	r := startRun(t, write(t, endless), "--islands=1", "--set=population.demes=2", "--set=stop.generations=10")
	r.result(0)
	generations := 10
	for _, server := range []string{url, url, "", url} {
		r.again("--nats="+server, fmt.Sprint("--set=stop.generations=", generations+10)).result(0)
		if log := r.file("logs/island-0.log"); strings.Count(log, fmt.Sprintf(`"generation":%d}`, generations)) != 1 {
			t.Fatalf("it did not go on from generation %d:\n%s", generations, log)
		}
		generations += 10
		if countStreams(t, url) > 0 {
			t.Fatal("the finished run has left its stream")
		}
	}

	// An island that is late hears of the end, though the stream has gone.
	late := r.again("--nats="+url, "--set=stop.generations=50", "--linger=1m")
	late.says("(finished already)")
	testkit.Eventually(t, "the stream has gone", func() bool { return countStreams(t, url) == 0 })
	start(t, "SKERRY_TOKEN="+r.savedToken(), "island", "join", url, "--device="+testkit.Device()).exits(0)
	late.result(0)

	interrupted := r.again("--nats="+url, "--set=stop={converged: false}")
	interrupted.until("it goes further", all(1, func(i spec.IslandResult) bool { return evolving(i) && i.Generations > 50 }))
	interrupted.signal(syscall.SIGINT)
	reached := interrupted.result(130).Islands[0].Generations
	if countStreams(t, url) != 1 {
		t.Error("an interrupted run has no stream for its islands from elsewhere")
	}
	r.again(fmt.Sprint("--set=stop.generations=", reached+10)).result(0)
	if log := r.file("logs/island-0.log"); !strings.Contains(log, fmt.Sprintf(`"generation":%d}`, reached)) {
		t.Errorf("it did not go on from generation %d:\n%s", reached, log)
	}
}

func TestAStreamStaysUntilItsCheckpointsAreInTheFolder(t *testing.T) {
	url := "nats://" + startJetStream(t, "")
	r := startRun(t, write(t, endless), "--nats="+url, "--islands=0", "--set=population.demes=2", "--set=stop.generations=10")
	r.url()
	obstacle := filepath.Join(r.out, "checkpoints.zip")
	testkit.Check(t, os.Mkdir(obstacle, 0o700))
	r.join()
	first := r.result(0, "the checkpoints stay on the NATS server")
	if countStreams(t, url) != 1 {
		t.Fatal("the only copy has been deleted")
	}
	testkit.Check(t, os.Remove(obstacle))
	again := r.again().result(0, "finished already")
	if !reflect.DeepEqual(again, first) || countStreams(t, url) != 0 {
		t.Errorf("%+v became %+v, or the stream is still there", first, again)
	}
	r.again("--islands=1", "--set=stop.generations=20").result(0)
	if log := r.file("logs/island-0.log"); !strings.Contains(log, `"generation":10}`) {
		t.Errorf("it started afresh:\n%s", log)
	}
}

func TestADeniedSubjectEndsTheRunByName(t *testing.T) {
	t.Parallel()
	for permissions, want := range map[string]string{
		`publish: {deny: "skerry.*.status"}`:       "publishing to skerry.",
		`subscribe: {deny: "skerry.*.status"}`:     ".status",
		`publish: {deny: "skerry.*.store.slot.*"}`: ".store.slot.0",
		`subscribe: {deny: "skerry.*.migrants.*"}`: ".migrants.0",
		`publish: {deny: "_INBOX.>"}`:              "publishing to _INBOX.",
	} {
		address := startJetStream(t, "authorization {users: [{user: me, password: a, permissions: {"+permissions+"}}]}")
		startRun(t, write(t, endless), "--nats=nats://me:a@"+address, "--islands=1", "--set=population.demes=2").exits(1, "permissions deny", want)
	}
}

func TestAnIslandThatIsDeniedItsReportsSaysSo(t *testing.T) {
	address := startJetStream(t, `authorization {users: [
		{user: all, password: a}, {user: mute, password: b, permissions: {publish: {deny: "skerry.*.status"}}}]}`)
	r := startRun(t, write(t, endless), "--nats=nats://all:a@"+address, "--islands=0", "--set=population.demes=2")
	r.url()
	start(t, "SKERRY_TOKEN="+r.savedToken(), "island", "join", "nats://mute:b@"+address, "--device="+testkit.Device()).exits(1, "permissions deny", ".status")
}

func TestAnIslandHeldUpByItsLastCheckpointHearsOfTheEnd(t *testing.T) {
	t.Parallel()
	// No checkpoint crosses the leaf link, so the island beyond it keeps trying.
	hub, link, leaf := freeAddress(t), freeAddress(t), freeAddress(t)
	for _, config := range []string{
		fmt.Sprintf("listen: %q\njetstream {store_dir: %q, domain: hub}\nleafnodes {listen: %q}", hub, t.TempDir(), link),
		fmt.Sprintf("listen: %q\nleafnodes {remotes: [{url: \"nats://%s\", deny_exports: \"skerry.*.store.blob.>\"}]}", leaf, link),
	} {
		start(t, "nats-server", "-c", writeFile(t, "nats.conf", []byte(config))).says("(Server is ready)")
	}
	r := startRun(t, write(t, endless), "--nats=nats://"+hub, "--islands=1", "--set=population.demes=2", often)
	r.until("it evolves", all(1, evolving))
	slow := start(t, "SKERRY_TOKEN="+r.savedToken(), "island", "join", "nats://"+leaf, "--device="+testkit.Device())
	r.until("both evolve", func(s spec.Result) bool { return all(2, evolving)(s) && s.Islands[1].Generations > 5000 })
	r.signal(syscall.SIGKILL)
	testkit.Eventually(t, "it ends", r.ended)

	// Other settings make the island save and join again, which outlasts the run.
	r = r.again("--set=migration.topology=full")
	r.until("the local island is back", slotIs(0, spec.Running))
	conn := testkit.Must(nats.Connect(hub))
	defer conn.Close()
	// The settings come in the answer to a report, so the island has them when it sends the next.
	reports, count := testkit.Must(conn.SubscribeSync("skerry.*.status")), 0
	testkit.Eventually(t, "the island has reported twice", func() bool {
		if nextReport(t, reports).Slot == 1 {
			count++
		}
		return count == 2
	})
	r.stop(r.savedToken())
	r.result(0)
	slow.exits(0, "other settings")
}
