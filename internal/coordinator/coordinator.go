// Package coordinator is one run as its coordinator sees it: who holds each slot,
// what they have found, and when to stop. It never touches a population, and builds without cgo.
package coordinator

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/internal/study"
	"github.com/skerry-ea/skerry/internal/sweep"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// Tick is how often a coordinator needs Review, and the shortest time between an island's reports.
const Tick = 100 * time.Millisecond

// Config is what a coordinator is made from.
type Config struct {
	Task            *task.Task
	Folder          *runfolder.Folder
	State           *runfolder.State // as the folder gave it
	CheckpointEvery time.Duration
	Log             *zap.Logger
	Warn            func(text string) // of a fault that leaves the result as it is
}

// Coordinator is the state of a run. This file keeps it, and end.go ends it;
// islands.go answers the islands, trials.go keeps the study of a program, sweep.go deals the runs of each, and
// store.go publishes the run. Any goroutine may call it.
type Coordinator struct {
	task            *task.Task
	local           []int // the slots of the local islands
	checkpointEvery time.Duration
	out             *runfolder.Folder
	warn            func(string)
	log             *zap.Logger
	ended           chan struct{} // closed when the run ends
	islandChanged   chan struct{}

	// shown is all that the page and the terminal see. It is on disk before it is here.
	shown      atomic.Pointer[Snapshot]
	committing sync.Mutex

	// These are nil unless the task has trials.
	study   *study.Study
	journal *runfolder.Journal

	// These are nil unless the task has each.
	ledger *sweep.Ledger
	runs   *runfolder.RunJournal

	// These are set by Publish.
	network Network
	store   *grid.Store
	claim   *grid.Claim

	mu          sync.Mutex
	stored      runfolder.State // but for its holders and tracker
	self        grid.Coordinator
	rejected    func() int64
	tracker     *convergence.Tracker
	holders     map[int]*holder
	state       spec.State
	stop        spec.StopReason
	failure     error
	notes       map[int]string // on islands that failed, declined, or cannot checkpoint
	clock       time.Time      // up to which the tracker has been told the time
	countsUntil time.Time      // until when the run's time counts, given the last report of a running island
	reviewed    time.Time
	committed   time.Time
	activity    activityLog
	meetings    meetings
	suspended   bool // by a signal: the run is not over for the islands from elsewhere
	draining    bool // no more calls are handed out
	announced   bool // some island has been told of the end
	unsaved     bool // there is a new best, or a change of state, that has not been saved
}

// holder is the process in a slot.
type holder struct {
	stored.Holder           // with no name until a local island has said hello
	joined, heard time.Time // startUpLimit counts from joined, which is set anew when a compile begins
	building      bool
	serial        int64
	flushed       bool
	declined      string // why it will not take part
	contact       contact
}

// New takes up a run, and saves its state.
func New(config Config) (*Coordinator, error) {
	now, s := time.Now(), config.State
	tracker, outdated := convergence.Resume(config.Task, s.Tracker)
	c := &Coordinator{
		task: config.Task, checkpointEvery: config.CheckpointEvery, out: config.Folder, log: config.Log, warn: config.Warn,
		ended: make(chan struct{}), islandChanged: make(chan struct{}, 1),
		stored: *s, rejected: func() int64 { return 0 }, tracker: tracker,
		holders: map[int]*holder{}, state: spec.Waiting, notes: map[int]string{}, reviewed: now,
		meetings: meetings{waiting: map[int]grid.Status{}, summon: func() {}},
	}
	if s.FellBack {
		result, _ := runfolder.ReadResult(c.out.Path) // There may be none.
		c.tracker.Offer(c.task.Recover(result))
	}
	for slot, h := range s.Holders {
		c.holders[slot] = &holder{Holder: stored.Holder{Name: h.Name, Epoch: h.Epoch}, joined: now, heard: now}
		if h.Local && c.tracker.IsAtWork(slot) {
			c.tracker.Replace(slot) // It died with its coordinator, so its grant is free.
			c.tracker.SetState(slot, spec.Lost)
		}
	}
	if outdated {
		c.stored.Stop = ""
	}
	if c.stored.Stop != "" {
		c.end(spec.Finished, spec.StopReason(s.Stop), nil)
	}
	if err := c.commit(); err != nil {
		return nil, err
	}
	if err := c.openStudy(s.Past); err != nil {
		return nil, err
	}
	if err := c.openSweep(s.Runs); err != nil {
		return nil, err
	}
	c.stored.Past, c.stored.Runs = runfolder.Past{}, runfolder.PastRuns{} // The study and the ledger have them.
	return c, c.out.Describe(c.task, s, c.shown.Load().Result)
}

// planLocal finds slots for the local islands. No island may have been admitted yet.
func (c *Coordinator) planLocal(islands int) error {
	ended := false
	c.update(func() {
		for slot := 0; len(c.local) < islands && !c.over(); slot++ {
			if !c.tracker.IsAtWork(slot) {
				c.local, c.unsaved = append(c.local, slot), true
				c.tracker.Plan(slot)
				c.holder(slot).Local, c.holder(slot).Name = true, ""
			}
		}
		c.applyStopRules() // A budget may be spent already.
		ended = c.over()
	})
	if ended {
		return c.commit()
	}
	return nil
}

// LocalSlots are those that the local islands are to take. There are none if the run has ended already.
func (c *Coordinator) LocalSlots() []int { return c.local }

// Snapshot is the run as it was last saved, with word of an end that is under way.
func (c *Coordinator) Snapshot() Snapshot {
	s := *c.shown.Load()
	select {
	case <-c.ended:
		if !s.Final {
			s.Result.WaitsFor = waitsToEnd
		}
	default:
	}
	return s
}

func (c *Coordinator) holder(slot int) *holder {
	if c.holders[slot] == nil {
		c.holders[slot] = &holder{joined: time.Now()}
	}
	return c.holders[slot]
}

func (c *Coordinator) over() bool { return c.state == spec.Finished || c.state == spec.Failed }

// update makes a change, with the clock up to date.
func (c *Coordinator) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now, best := time.Now(), c.tracker.Best()
	if c.state == spec.Running && !c.tracker.Building() {
		c.tracker.Elapse(max(0, min(now.Sub(c.clock), c.countsUntil.Sub(c.clock))))
	}
	c.clock = now
	change()
	c.unsaved = c.unsaved || c.tracker.Best().Better(best)
}

func (c *Coordinator) snapshot() *Snapshot {
	result := c.tracker.Result()
	result.State, result.Stop, result.Rejected = c.state, c.stop, c.rejected()
	result.WaitsFor = c.waitsFor(result.Islands)
	if c.failure != nil {
		result.Error = c.failure.Error()
	}
	for _, i := range result.Islands {
		if note, ok := c.notes[i.Slot]; ok && c.failure == nil {
			result.Notes = append(result.Notes, note)
		}
	}
	result.Notes = slices.Concat(result.Notes, c.holderNotes(), c.lockstepNotes(), c.tracker.Forfeits())
	if c.stored.Rebuilt {
		result.Notes = append(result.Notes, "the folder's state was damaged or missing, so the run was taken up from its checkpoints and its last result; its time and history may be short")
	}
	snapshot := c.activity.snapshot(c.task, c.tracker, result)
	if c.study != nil {
		snapshot.Trials = c.study.Listing()
	}
	if c.ledger != nil {
		snapshot.Sketches = c.ledger.Sketches()
	}
	return snapshot
}

// current is the run as it stands, saved or not.
func (c *Coordinator) current() (s *Snapshot) {
	c.update(func() { s = c.snapshot() })
	return s
}

// CommitIfDue commits a new best or state at once, and mere totals once a second. A large
// grid, whose state is larger, does both less often.
func (c *Coordinator) CommitIfDue() {
	due := false
	c.update(func() {
		since := c.clock.Sub(c.committed)
		due = since >= max(time.Second, c.reportEvery()) || c.unsaved && since >= c.reportEvery()/2
	})
	if due {
		_ = c.commit() // It has failed the run.
	}
}

// commit saves the state and then shows it. If it cannot, it fails the run.
func (c *Coordinator) commit() error {
	c.committing.Lock()
	defer c.committing.Unlock()
	var s stored.State
	var snapshot *Snapshot
	c.update(func() {
		s, snapshot, c.unsaved, c.committed = c.stored.State, c.snapshot(), false, c.clock
		s.Serial, s.Tracker, s.Holders = s.Serial+1, c.tracker.Stored(), map[int]stored.Holder{}
		for slot, h := range c.holders {
			s.Holders[slot] = h.Holder
		}
	})
	err := c.out.SaveState(s)
	if err == nil && c.journal != nil {
		err = c.journal.Sync()
	}
	if err == nil && c.runs != nil {
		err = c.runs.Sync()
	}
	if err != nil {
		c.Fail(err)
		return err
	}
	c.update(func() { c.stored.Serial = s.Serial })
	c.shown.Store(snapshot)
	return nil
}
