package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// submitAll has 8 clients submit runs of the slopes from 1 on, each waiting for its answer, and checks those.
// Whenever one has its answer, meanwhile is called with the count so far.
func (s *gridServer) submitAll(runs int, meanwhile func(answered int)) {
	t, slopes, answers := s.t, make(chan int, runs), make(chan struct{}, runs)
	for slope := range runs {
		slopes <- slope + 1
	}
	close(slopes)
	var clients sync.WaitGroup
	var abandoned atomic.Bool
	defer clients.Wait()
	defer abandoned.Store(true)
	submit := func(slope int) {
		for file := line(t, slope); !abandoned.Load(); {
			client := start(t, "SKERRY_TOKEN="+serverToken, "coordinator", "submit", file, s.page, "--wait", "--json")
			<-client.done
			said := client.stderr.String()
			if strings.HasPrefix(said, "no coordinator answers") { // The server was down, and so has accepted nothing.
				continue
			}
			var result spec.Result
			if err := json.Unmarshal([]byte(client.stdout.String()), &result); err != nil || !hasSlope(result, slope) {
				t.Errorf("the slope %d gives %s%s", slope, &client.stdout, said)
			}
			return
		}
	}
	for range 8 {
		clients.Go(func() {
			for slope := range slopes {
				submit(slope)
				answers <- struct{}{}
			}
		})
	}
	for answered := range runs {
		<-answers
		meanwhile(answered + 1)
	}
}

// survivesKills kills in turn an island's process, an island and the server, each time that so many runs have ended.
func survivesKills(t testing.TB, runs, between int) {
	s := startServer(t, "--islands=1")
	island := s.join()
	s.submitAll(runs, func(answered int) {
		switch answered % (3 * between) {
		case between:
			for _, pid := range slices.Concat(s.children(), island.children()) {
				_ = syscall.Kill(pid, syscall.SIGKILL) // It may have ended.
			}
		case 2 * between:
			island.signal(syscall.SIGKILL)
			island = s.join()
		case 0:
			s.restartAfter(syscall.SIGKILL)
		}
	})
	entries := testkit.Must(s.remote.List(t.Context()))
	if len(entries) != runs || slices.ContainsFunc(entries, func(e statuspage.Entry) bool { return e.State != spec.Finished }) {
		t.Errorf("of %d runs, the server has %+v", runs, entries)
	}
	testkit.Eventually(t, "the store has the queue's stream alone", func() bool {
		return len(testkit.Must(filepath.Glob(filepath.Join(s.out, "store/jetstream/*/streams/skerry-*")))) == 1
	})
}

func TestRunsSurviveKillsOfIslandsAndTheServer(t *testing.T) {
	t.Parallel()
	survivesKills(t, 16, 3)
}

func BenchmarkServerUnderKills(b *testing.B) {
	for b.Loop() {
		survivesKills(b, 200, 15)
	}
}

// BenchmarkServerLevelsOff compares one server's memory and store after 200 and 600 runs.
func BenchmarkServerLevelsOff(b *testing.B) {
	s := startServer(b)
	measure := func(runs int) (memory, store float64) {
		s.submitAll(runs, func(int) {})
		status := testkit.Must(os.ReadFile(fmt.Sprintf("/proc/%d/status", s.command.Process.Pid)))
		kilobytes := testkit.Must(strconv.ParseFloat(string(regexp.MustCompile(`VmRSS:\s+(\d+)`).FindSubmatch(status)[1]), 64))
		return kilobytes / 1e3, megabytesIn(filepath.Join(s.out, "store"))
	}
	for b.Loop() {
		earlyMemory, earlyStore := measure(200)
		memory, store := measure(400)
		for unit, value := range map[string]float64{"MB@200": earlyMemory, "MB@600": memory, "store-MB@200": earlyStore, "store-MB@600": store} {
			b.ReportMetric(value, unit)
		}
		if memory > 1.3*earlyMemory || store > earlyStore+10 {
			b.Errorf("memory has gone from %.0f to %.0f MB, and the store from %.1f to %.1f MB", earlyMemory, memory, earlyStore, store)
		}
	}
}

func megabytesIn(folder string) (total float64) {
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error { // A file may go meanwhile.
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			total += float64(info.Size()) / 1e6
		}
		return nil
	})
	return total
}
