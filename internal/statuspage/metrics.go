package statuspage

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/skerry-ea/skerry/spec"
)

func metricsHandler(snapshot func() Snapshot) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector(snapshot))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

type collector func() Snapshot

// Describe leaves the metrics unchecked, since some come and go.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	add := func(name, help string, value float64, labels prometheus.Labels) {
		kind := prometheus.GaugeValue
		if strings.HasSuffix(name, "_total") {
			kind = prometheus.CounterValue
		}
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("skerry_"+name, help, nil, labels), kind, value)
	}
	s := c()
	r, flag := s.Result, map[bool]float64{true: 1}
	for _, state := range []spec.State{spec.Waiting, spec.Running, spec.Finished, spec.Failed} {
		add("state", "1 for the state that the run is in.", flag[r.State == state], prometheus.Labels{"state": string(state)})
	}
	add("objective", "The best objective so far.", r.Objective, nil)
	add("feasible", "1 if the best point is feasible.", flag[r.Feasible], nil)
	add("evaluations_total", "Evaluations on all islands.", float64(r.Evaluations), nil)
	add("evolution_seconds_total", "Time of evolution.", r.Seconds, nil)
	if r.Restarts != nil {
		add("restarts_total", "Independent restarts that have finished.", float64(r.Restarts.Finished), nil)
		add("restarts_agreeing", "Those that agree with the best.", float64(r.Restarts.Agreeing), nil)
	}
	if r.Runs != nil {
		finished, failed := r.CountRuns()
		for state, n := range map[spec.State]int{spec.Finished: finished, spec.Failed: failed, spec.Waiting: len(r.Runs) - finished - failed} {
			add("each_runs", "The runs of each that have finished, have failed, or have yet to end.", float64(n), prometheus.Labels{"state": string(state)})
		}
	}
	counts := map[spec.State]float64{spec.Starting: 0, spec.Running: 0, spec.Left: 0, spec.Lost: 0, spec.Finished: 0, spec.Failed: 0}
	for _, i := range r.Islands {
		counts[i.State]++
		slot := prometheus.Labels{"slot": strconv.Itoa(i.Slot)}
		add("island_evaluations_total", "An island's evaluations.", float64(i.Evaluations), slot)
		add("island_generations_total", "An island's generations.", float64(i.Generations), slot)
		add("island_migrants_sent_total", "Migrants that an island has sent.", float64(i.Sent), slot)
		add("island_migrants_received_total", "Migrants that an island has taken in.", float64(i.Received), slot)
		add("island_migrants_dropped_total", "Migrants that an island has dropped.", float64(i.Dropped), slot)
		if i.Objective != nil {
			add("island_objective", "An island's best objective.", *i.Objective, slot)
		}
	}
	for _, i := range s.Islands {
		if age := ago(i.SavedAt); age != nil {
			add("island_checkpoint_age_seconds", "Time since an island's last checkpoint.", *age, prometheus.Labels{"slot": strconv.Itoa(i.Slot)})
		}
	}
	for state, n := range counts {
		add("islands", "Islands in each state.", n, prometheus.Labels{"state": string(state)})
	}
}
