package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestALawIsDiscoveredAndCanBePastedIntoAFit(t *testing.T) {
	r := startSeeded(t, example("pendulum.yaml"))
	result := r.result(0)
	d := result.Discovery
	isChosen := func(c spec.Candidate) bool { return c.Size == d.Size && c.Model.Line() == result.Model.Line() }
	if result.Stop != spec.StopConverged || *d.Holdout.RSquared < 1-1e-9 || d.Size > 6 || !slices.ContainsFunc(d.Front, isChosen) {
		t.Errorf("%+v: %+v", result.Model, d)
	}
	rows := start(t, "coordinator", "predict", r.out, writeFile(t, "new.csv", []byte("gravity,length\n4,9\n"))).exits(0).stdout.String()
	if got := testkit.Must(strconv.ParseFloat(strings.TrimSpace(rows[strings.LastIndex(rows, ",")+1:]), 64)); !testkit.Near(got, 3*math.Pi, 1e-6) {
		t.Errorf("predicted %s", rows)
	}
	_, pasted, _ := strings.Cut("\n"+r.again("--json=false").exits(0).stdout.String(), "\nfit:")
	pasted, _, _ = strings.Cut(pasted, "\n")
	fit := write(t, "data: "+example("swings.csv")+"\nvariables: {k: [1, 1]}\nfit:"+pasted+" * k")
	squares := start(t, "coordinator", "check", fit, "k=1").exits(0).stdout.String()
	if testkit.Must(strconv.ParseFloat(strings.TrimSpace(squares), 64)) > 1e-9 {
		t.Errorf("pasted, %s gives %s", pasted, squares)
	}
}

func TestACircuitIsMadeRightAndThenSmall(t *testing.T) {
	r := startSeeded(t, example("adder.yaml"), "--set=stop.target=5")
	result := r.result(0)
	if result.Objective != 5 || *result.Discovery.Training.Error != 0 {
		t.Errorf("%+v", result.Model)
	}
	got := start(t, "coordinator", "predict", r.out, example("adder.csv")).exits(0).stdout.String()
	if got != string(testkit.Must(os.ReadFile(example("adder.csv")))) {
		t.Errorf("it gives\n%s", got)
	}
}

func TestAClassifierMigratesAndResumes(t *testing.T) {
	random, table := rand.New(rand.NewPCG(1, 1)), "x,y,zone\n"
	for row := range 600 { // The zones have gaps between them. Without those, the time to a sharp border is a matter of luck.
		radius, angle := 0.45*float64(row%3)+0.2*random.Float64(), 2*math.Pi*random.Float64()
		table += fmt.Sprintf("%.4f,%.4f,%s\n", radius*math.Cos(angle), radius*math.Sin(angle), []string{"core", "ring", "rim <b>"}[row%3])
	}
	r := startRun(t, write(t, "data: "+writeFile(t, "zones.csv", []byte(table))+"\ndiscover: {target: zone}\nseed: 1\nstop: {converged: false}"), often)
	r.until("both migrate and checkpoint", all(2, func(i spec.IslandResult) bool { return migrating(i) && checkpointed(i) }))
	r.until("few training rows are wrong", func(s spec.Result) bool { return s.Objective < 0.015 })
	r.signal(syscall.SIGINT)
	before := r.result(130)
	if before.Discovery == nil {
		t.Error("an interrupted discovery has chosen no model")
	}
	r = r.again(fmt.Sprintf("--set=stop.generations=%d", max(before.Islands[0].Generations, before.Islands[1].Generations)+200))
	d := r.result(0, "resuming").Discovery
	right, rows := 0, 0
	for i, counts := range d.Confusion {
		right, rows = right+counts[i], rows+counts[0]+counts[1]+counts[2]
	}
	if rows != d.Holdout.Rows || *d.Holdout.Accuracy != float64(right)/float64(rows) || *d.Holdout.Accuracy < 0.93 || !strings.Contains(r.file("logs/island-0.log"), "restored") {
		t.Errorf("%+v, %+v", d, d.Holdout)
	}
}
