package coordinator

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// activityLog is what the run has been doing lately. It is not stored, so it starts afresh
// with each coordinator. Its lists are never changed in place: snapshots share them.
type activityLog struct {
	islands   map[int]*entry
	events    []Event
	diversity trace
	best      *float64

	answer  *answer.Answer
	picture func() *answer.Picture // of that answer

	front       core.Front
	explanation func() *answer.Explanation // of that front and that answer, in a discovery
}

type entry struct {
	Activity
	history     trace
	epoch       int64 // of the last holder that was seen running
	saved       int64
	evaluations int64 // at counted
	counted     time.Time
}

// trace has samples at even times. When it is full, every second one goes.
type trace struct {
	samples []convergence.Sample
	gap     float64
}

const mostEvents, traceLength = 200, 100

func (t *trace) add(s convergence.Sample) {
	if n := len(t.samples); n > 0 && s.Seconds <= t.samples[n-1].Seconds+t.gap {
		return
	}
	if len(t.samples) == traceLength {
		var half []convergence.Sample
		for pair := range slices.Chunk(t.samples, 2) {
			half = append(half, pair[0])
		}
		t.samples, t.gap = half, 2*(s.Seconds-half[0].Seconds)/traceLength
	}
	t.samples = append(t.samples, s)
}

func (l *activityLog) entry(slot int) *entry {
	if l.islands == nil {
		l.islands = map[int]*entry{}
	}
	if l.islands[slot] == nil {
		l.islands[slot] = &entry{Activity: Activity{Slot: slot}}
	}
	return l.islands[slot]
}

// note adds an event. A new best takes the place of one just before it, so that
// they do not crowd out the rest.
func (l *activityLog) note(kind, format string, args ...any) {
	kept := l.events[max(0, len(l.events)-mostEvents+1):]
	if last := len(kept) - 1; kind == "best" && last >= 0 && kept[last].Kind == kind && time.Since(kept[last].At) < 10*time.Second {
		kept = kept[:last]
	}
	l.events = append(slices.Clip(kept), Event{At: time.Now(), Kind: kind, Text: fmt.Sprintf(format, args...)})
}

func (l *activityLog) noteState(slot int, state spec.State) {
	phrases := map[spec.State]string{spec.Starting: "is joining", spec.Running: "is running", spec.Lost: "is lost", spec.Left: "has left", spec.Failed: "has failed"}
	if phrase, ok := phrases[state]; ok {
		l.note(string(state), "island %d %s", slot, phrase)
	}
}

func (l *activityLog) hear(s grid.Status) {
	e, now := l.entry(s.Slot), time.Now()
	e.HeardAt, e.SendsTo = now, s.SendsTo
	if s.State != spec.Running {
		return
	}
	if e.epoch != s.Epoch {
		e.epoch, e.saved, e.evaluations, e.counted = s.Epoch, s.Report.Saved, s.Report.Evaluations, now
		if s.Restored > 0 {
			l.note("restored", "island %d has restored its checkpoint of generation %d", s.Slot, s.Restored)
		}
	}
	if s.Report.Saved > e.saved {
		e.saved, e.SavedAt = s.Report.Saved, now
	}
	if since := now.Sub(e.counted).Seconds(); s.Report.Evaluations > e.evaluations && (since >= 2 || e.Rate == 0) || s.Idle && since >= 2 {
		e.Rate, e.evaluations, e.counted = float64(s.Report.Evaluations-e.evaluations)/since, s.Report.Evaluations, now
	}
}

// snapshot brings the log up to a result, and returns both with all else that is shown.
func (l *activityLog) snapshot(of *task.Task, t *convergence.Tracker, r spec.Result) *Snapshot {
	if r.Feasible && r.Front == nil && r.Runs == nil && (l.best == nil || math.Abs(r.Objective-*l.best) > 1e-7*math.Abs(*l.best)) {
		l.best = &r.Objective
		l.note("best", "the best is now %.8g", r.Objective)
	}
	if spread := t.Spread(); !math.IsNaN(spread) {
		l.diversity.add(convergence.Sample{Seconds: r.Seconds, Evaluations: r.Evaluations, Objective: spread})
	}
	if a, front := t.Answer(), t.Front(); of.Discovery != nil && a != nil && (a != l.answer || !reflect.DeepEqual(front, l.front)) {
		l.front, l.explanation = front, sync.OnceValue(func() *answer.Explanation { return of.Discovery.Explain(a, front) })
	}
	if a := t.Answer(); a != l.answer {
		l.answer, l.picture = a, sync.OnceValue(func() *answer.Picture { return of.Picture(a, answer.Full) })
	}
	s := &Snapshot{
		Result: r, Rules: t.Rules(), History: t.History(), Diversity: l.diversity.samples,
		Events: l.events, Front: t.Front(), Picture: l.picture, Explanation: l.explanation,
	}
	for _, i := range r.Islands {
		e := l.entry(i.Slot)
		if i.Objective != nil && i.State == spec.Running {
			e.history.add(convergence.Sample{Seconds: r.Seconds, Evaluations: r.Evaluations, Objective: *i.Objective})
		}
		e.History = e.history.samples
		if i.State != spec.Running || i.Compiling || r.WaitsFor != "" {
			e.Rate = 0
		}
		s.Islands = append(s.Islands, e.Activity)
	}
	return s
}
