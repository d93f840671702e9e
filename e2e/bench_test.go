package e2e

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/migration"
	"github.com/skerry-ea/skerry/spec"
)

// These benchmarks measure spans of time, so they take -benchtime 1x.
var span = flag.Duration("span", 30*time.Second, "how long each benchmark measures")

const benchFile = "../cmd/island/bench.yaml"

func startBench(b *testing.B, flags ...string) run {
	return startRun(b, write(b, string(testkit.Must(os.ReadFile(benchFile)))), append([]string{"--set=stop.time=null"}, flags...)...)
}

func numberIn(text, pattern string) float64 {
	return testkit.Must(strconv.ParseFloat(regexp.MustCompile(pattern).FindStringSubmatch(text)[1], 64))
}

// usage is a process's seconds of CPU time so far, and its resident megabytes.
func usage(pid int) (seconds, megabytes float64) {
	stat := strings.Fields(string(testkit.Must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)))))
	field := func(n int) float64 { return testkit.Must(strconv.ParseFloat(stat[n-1], 64)) }
	return (field(14) + field(15)) / 100, field(24) * float64(os.Getpagesize()) / 1e6
}

// measureGrid watches a grid for the span. It reports the coordinator's CPU, its peak
// memory in the second tenth of the span and in the last, and any loss.
func measureGrid(b *testing.B, r run) {
	pid, began := r.command.Process.Pid, time.Now()
	before, _ := usage(pid)
	var peaks [10]float64
	for ; time.Since(began) < *span-time.Second; time.Sleep(100 * time.Millisecond) {
		_, megabytes := usage(pid)
		tenth := min(9, 10*time.Since(began) / *span)
		peaks[tenth] = max(peaks[tenth], megabytes)
	}
	after, _ := usage(pid)
	b.ReportMetric(100*(after-before)/time.Since(began).Seconds(), "%core")
	b.ReportMetric(peaks[1], "early-MB")
	b.ReportMetric(peaks[9], "late-MB")
	b.ReportMetric(float64(strings.Count(r.file("logs/coordinator.log"), `"state":"lost"`)), "lost")
	b.ReportMetric(0, "ns/op")
	b.Logf("peak MB by tenth: %.0f", peaks)
}

func BenchmarkRealIslands(b *testing.B) {
	r := startBench(b, "--islands=32")
	r.until("all migrate", all(32, migrating))
	measureGrid(b, r)
}

// BenchmarkSimulatedIslands has islands that speak the real protocol over real
// connections, but neither evolve nor gossip.
func BenchmarkSimulatedIslands(b *testing.B) {
	const islands = 1000
	r := startBench(b, "SKERRY_TOKEN=t", "--islands=0")
	ctx, stop := context.WithCancel(b.Context())
	var group sync.WaitGroup
	defer group.Wait()
	defer stop()
	slots := make([]int, islands)
	for slot := range slots {
		slots[slot] = slot
	}
	for range islands {
		island := joinSimulated(ctx, r.url(), slots)
		group.Go(func() { island(b) })
	}
	r.until("all migrate", all(islands, migrating))
	measureGrid(b, r)
	if status := r.status(); *span > time.Minute && !all(islands, checkpointed)(status) {
		b.Error("not all have checkpointed")
	}
}

func joinSimulated(ctx context.Context, url string, slots []int) (live func(*testing.B)) {
	name, conn := grid.NewName(), testkit.Must(grid.Connect(grid.Access{URL: url, Token: "t"}, zap.NewNop()))
	welcome := testkit.Must(conn.Hello(ctx, "", grid.Hello{Name: name}))
	store := testkit.Must(conn.OpenStore(ctx, welcome.Run, welcome.Coordinator.Store))
	claim := testkit.Must(store.ClaimSlot(ctx, welcome.Slot, name, welcome.Epoch))
	p := testkit.Must(grid.DecodeProblem(testkit.Must(store.Get(ctx, welcome.Coordinator.Problem))))
	link := testkit.Must(migration.NewLink(migration.Config{
		Conn: conn.NATS, Subject: grid.MigrantSubject(welcome.Run), Slot: welcome.Slot, Digest: p.Digest, Bounds: p.Bounds,
		Topology: migration.Topologies()["random"], Live: func() []int { return slots },
	}))
	return func(b *testing.B) {
		defer conn.Close()
		defer link.Close()
		status := grid.Status{Name: name, Slot: welcome.Slot, Epoch: claim.Epoch, State: spec.Running}
		point := make([]float64, p.Bounds.Genes())
		for j := range point {
			point[j] = rand.Float64()
		}
		report, reportAt, saveAt := &status.Report, time.Now(), time.Now().Add(rand.N(30*time.Second))
		for ticks := time.Tick(p.Run.Migration.Every); ctx.Err() == nil; <-ticks {
			link.Send(core.Travellers{Migrants: slices.Repeat([][]float64{point}, p.Run.Migration.Migrants)})
			report.Generation, report.Received = report.Generation+1, report.Received+int64(len(link.Receive().Migrants))
			report.Sent, report.Dropped = link.Counts()
			report.Best = &core.Individual{Genes: point, Fitness: core.Fitness{Cost: 1 / float64(report.Generation)}}
			if time.Now().After(reportAt) {
				status.Serial++
				orders, _ := conn.Report(ctx, welcome.Run, status)
				reportAt = time.Now().Add(orders.ReportEvery)
			}
			if time.Now().After(saveAt) {
				// The size of four demes of 128 with 32 genes, as on a core.
				if err := claim.Save(ctx, make([]byte, 160<<10)); err != nil && ctx.Err() == nil {
					b.Error(err)
				}
				report.Saved, saveAt = report.Generation, time.Now().Add(30*time.Second)
			}
		}
	}
}

// BenchmarkGridOverhead compares two islands in a run, at the defaults, with
// the same two on their own, in turns.
func BenchmarkGridOverhead(b *testing.B) {
	const turns = 5
	budget := fmt.Sprintf("--set=stop.time=%v", *span/turns)
	var ratios []float64
	for range turns {
		var alone float64
		args := []string{"POCL_MAX_PTHREAD_COUNT=1", "island", "bench", "--device=" + testkit.Device(), budget}
		for _, p := range []*process{start(b, args...), start(b, args...)} {
			alone += 1e6 * numberIn(p.exits(0).stdout.String(), `([\d.]+) M eval`)
		}
		result := startBench(b, "POCL_MAX_PTHREAD_COUNT=1", budget).result(0)
		ratios = append(ratios, float64(result.Evaluations)/result.Seconds/alone)
	}
	slices.Sort(ratios)
	b.ReportMetric(100*(1-ratios[turns/2]), "%cost")
	b.ReportMetric(0, "ns/op")
	b.Logf("ratios: %.3f", ratios)
}

func BenchmarkTimeToLoss(b *testing.B) {
	for _, islands := range []int{1, 2, 8} {
		r := startBench(b, fmt.Sprint("--islands=", islands-1))
		var longest time.Duration
		for range 3 {
			victim := r.join()
			r.until("all evolve", all(islands, evolving))
			time.Sleep(3 * time.Second) // By now gossip knows it well.
			victim.signal(syscall.SIGKILL)
			killed := time.Now()
			r.until("it is lost", slotIs(islands-1, spec.Lost))
			longest = max(longest, time.Since(killed))
		}
		r.signal(syscall.SIGINT)
		r.exits(130)
		b.ReportMetric(longest.Seconds(), fmt.Sprintf("s-of-%d", islands))
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkOpenPages compares a run of two islands that 100 pages follow with one
// that none does, in turns. The pages get their views, but draw nothing.
func BenchmarkOpenPages(b *testing.B) {
	const turns = 15
	measure := func(pages int) (rate, percentOfCore float64) {
		r := startBench(b, "POCL_MAX_PTHREAD_COUNT=1")
		r.until("both evolve", all(2, evolving))
		var readers sync.WaitGroup
		defer readers.Wait()
		ctx, closePages := context.WithCancel(b.Context())
		defer closePages()
		for range pages {
			readers.Go(func() { followPage(ctx, b, r.route("/api/v1/view")+"&wait") })
		}
		first, began := r.until("it answers", all(2, evolving)), time.Now()
		before, _ := usage(r.command.Process.Pid)
		time.Sleep(*span / turns)
		after, _ := usage(r.command.Process.Pid)
		percentOfCore = 100 * (after - before) / time.Since(began).Seconds()
		closePages()
		r.signal(syscall.SIGINT)
		last := r.result(130)
		return float64(last.Evaluations-first.Evaluations) / (last.Seconds - first.Seconds), percentOfCore
	}
	var ratios, extra []float64
	for range turns {
		alone, idle := measure(0)
		watched, busy := measure(100)
		ratios, extra = append(ratios, watched/alone), append(extra, busy-idle)
	}
	slices.Sort(ratios)
	slices.Sort(extra)
	b.ReportMetric(100*(1-ratios[turns/2]), "%cost")
	b.ReportMetric(extra[turns/2], "extra-%core")
	b.ReportMetric(0, "ns/op")
	b.Logf("ratios: %.3f; the coordinator's extra %% of a core: %.1f", ratios, extra)
}

// followPage asks for views as the page's script does, on a connection of its own.
func followPage(ctx context.Context, b *testing.B, address string) {
	client := http.Client{Transport: new(http.Transport)}
	defer client.CloseIdleConnections()
	for ctx.Err() == nil {
		response, err := client.Do(testkit.Must(http.NewRequestWithContext(ctx, http.MethodGet, address, nil)))
		if err == nil {
			_, err = io.Copy(io.Discard, response.Body)
			_ = response.Body.Close()
		}
		if ctx.Err() != nil {
			return
		} else if err != nil || response.StatusCode != http.StatusOK {
			b.Error("a page got no view:", err)
			return
		}
		if response.Header.Get("Retry-After") != "" {
			time.Sleep(time.Second)
		}
	}
}
