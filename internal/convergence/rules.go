package convergence

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// Rule is how a run stands to one of its stop rules.
type Rule struct {
	Name  spec.StopReason `json:"name"`
	Text  string          `json:"text"`
	Share *float64        `json:"share,omitempty"` // of the way there, where that is known
}

// Rules lists the run's stop rules.
func (t *Tracker) Rules() (rules []Rule) {
	if t.task.Sweep != nil {
		return []Rule{t.sweepRule()}
	}
	stop := t.task.Run.Stop
	// The slowest island decides, or at the end, of those that took part.
	var generations, still int64 = math.MaxInt64, math.MaxInt64
	var reports []core.Report
	noneAtWork := len(t.AtWork()) == 0
	for _, slot := range slices.Sorted(maps.Keys(t.islands)) {
		if i := t.islands[slot]; i.awaited() || noneAtWork {
			reports = append(reports, i.Report)
			generations, still = min(generations, i.Generation), min(still, i.Generation-i.Gained)
		}
	}
	if reports == nil {
		generations, still = 0, 0
	}
	count := func(name spec.StopReason, done, limit int64, unit string) {
		if limit > 0 {
			rules = append(rules, Rule{name, humanize.Comma(done) + " of " + humanize.Comma(limit) + unit, new(min(1, float64(done)/float64(limit)))})
		}
	}
	clock := func(name spec.StopReason, done, limit time.Duration, unit string) {
		if limit > 0 {
			rules = append(rules, Rule{name, fmt.Sprintf("%v of %v%s", done.Round(100*time.Millisecond), limit, unit), new(min(1, done.Seconds()/limit.Seconds()))})
		}
	}
	if stop.Target != nil {
		rules = append(rules, Rule{Name: spec.StopTarget, Text: t.wayToTarget(*stop.Target)})
	}
	clock(spec.StopTime, t.elapsed, stop.Time, "")
	count(spec.StopEvaluations, t.Evaluations(), stop.Evaluations, "")
	count(spec.StopGenerations, generations, stop.Generations, "")
	clock(spec.StopStall, t.elapsed-t.gainedAt, stop.Stall.Time, " without a gain")
	count(spec.StopStall, still, stop.Stall.Generations, " generations without a gain")
	if stop.Spread != nil {
		text := fmt.Sprintf("ends at %g", *stop.Spread)
		if spread := t.Spread(); !math.IsNaN(spread) {
			text = fmt.Sprintf("now %.3g, and %s", spread, text)
		}
		rules = append(rules, Rule{Name: spec.StopSpread, Text: text})
	}
	if *stop.Converged && t.task.HasEngines() {
		rules = append(rules, t.convergenceRule(reports))
	}
	return rules
}

// convergenceRule gives the evidence as it stands, unless a run has converged and its last reports no longer show that.
func (t *Tracker) convergenceRule(reports []core.Report) Rule {
	e := t.task.Evidence(reports)
	switch {
	case t.decisive.Suffices() && !e.Suffices():
		e = t.decisive
	case !slices.ContainsFunc(reports, func(r core.Report) bool { return r.Evaluations > 0 || r.OnHost.Finished > 0 }):
		e = core.Requirement(0, "no evidence yet")
	}
	return Rule{spec.StopConverged, e.Text(), &e.Share}
}

func (t *Tracker) wayToTarget(target float64) string {
	switch best := t.Best(); {
	case t.task.MeetsTarget(best):
		return fmt.Sprintf("%g is reached", target)
	case best.Feasible():
		return fmt.Sprintf("%g is %.3g away", target, best.Cost-t.task.Cost(target))
	default:
		return fmt.Sprint(target)
	}
}
