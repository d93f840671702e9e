package serve

import (
	"context"
	"fmt"
	"io"
	"net"
	"strconv"
	"sync"
	"time"

	"github.com/skerry-ea/skerry/internal/agent"
	"github.com/skerry-ea/skerry/internal/coordinator"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/runfolder"
)

const (
	// maxDeaths is how many deaths in a row fail the run. A checkpoint, or a
	// long uptime, starts the count again.
	maxDeaths  = 8
	longUptime = 5 * time.Minute

	firstBackoff, longestBackoff = 500 * time.Millisecond, 2 * time.Second
)

// islands are the processes that a session has started for its run.
type islands interface {
	// dismiss tells them to checkpoint and go.
	dismiss()
	// kill ends those in some slots at once.
	kill(slots []int)
	// wait returns when they have gone, and kills those left at the deadline.
	wait(deadline time.Time)
}

// localIslands keeps the local islands running.
type localIslands struct {
	out         *runfolder.Folder
	coordinator *coordinator.Coordinator

	supervisors sync.WaitGroup
	dismissed   context.Context // once it ends, the islands checkpoint and go
	cancel      context.CancelFunc

	mu        sync.Mutex
	processes map[int]*agent.Process
}

// localIsland is what each process in a slot is started with.
type localIsland struct {
	grid.Assignment
	threads int // for a CPU's driver
}

// startIslands puts the first island to work, and starts the others.
func (s *session) startIslands() *localIslands {
	common := grid.Assignment{Access: s.network.access, Run: s.found.Run}
	common.Advertise, _, _ = net.SplitHostPort(s.network.group.Address()) // memberlist has joined the two.
	l := &localIslands{out: s.out, coordinator: s.coordinator, processes: map[int]*agent.Process{}}
	l.dismissed, l.cancel = context.WithCancel(context.Background())
	for i, slot := range l.coordinator.LocalSlots() {
		island := localIsland{Assignment: common, threads: s.threadsFor(i)}
		island.Slot, island.Device, island.Cores = slot, s.plan.devices[i].Index, coresFor(i, len(s.plan.devices))
		var started *agent.Process
		if i == 0 {
			started = s.first
		}
		l.supervisors.Go(func() { l.supervise(island, started) })
	}
	return l
}

// supervise keeps an island in its slot. It begins with the process p, unless that is nil.
func (l *localIslands) supervise(island localIsland, p *agent.Process) {
	slot := island.Slot
	for deaths := 1; ; deaths, p = deaths+1, nil {
		started, saved := time.Now(), l.coordinator.Launching(slot)
		how := l.runOnce(island, p)
		if l.coordinator.Exited(slot, how) > saved || time.Since(started) > longUptime {
			deaths = 1
		}
		if deaths == maxDeaths {
			l.coordinator.Fail(fmt.Errorf("island %d died %d times in a row: %s", slot, deaths, how))
		}
		select {
		case <-l.coordinator.Ended():
			return
		case <-time.After(min(firstBackoff<<(deaths-1), longestBackoff)):
		}
	}
}

// runOnce runs one island process, which it starts if p is nil, and says how it ended.
func (l *localIslands) runOnce(island localIsland, p *agent.Process) string {
	log, err := l.out.OpenLog(fmt.Sprintf("island-%d", island.Slot))
	if err != nil {
		return err.Error()
	}
	defer log.Close()
	if p == nil {
		if p, err = agent.Start(strconv.Itoa(island.Device), island.threads, io.Discard); err != nil {
			return err.Error()
		}
	}
	l.mu.Lock()
	l.processes[island.Slot] = p
	l.mu.Unlock()
	return p.Work(l.dismissed, island.Assignment, log)
}

func (l *localIslands) dismiss() { l.cancel() }

func (l *localIslands) kill(slots []int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, slot := range slots {
		if p := l.processes[slot]; p != nil {
			p.Kill()
		}
	}
}

func (l *localIslands) wait(deadline time.Time) {
	defer time.AfterFunc(time.Until(deadline), func() { l.kill(l.coordinator.LocalSlots()) }).Stop()
	l.supervisors.Wait()
}
