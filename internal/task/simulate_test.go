package task_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

const (
	simulated = `
variables: {x: [0, 4], y: [0, 4]}
simulate: {command: [echo, '{"lift": {y}, "drag": {x}, "spare": NaN}'], outputs: [drag, lift, spare]}
let:
  ratio: lift/drag
  above(level): lift - level
subject_to: [x + y <= 6, above(1) >= 0]
report: {twice: 2*ratio}
`
	bestRatio   = simulated + "maximize: ratio\n"
	dragAndLift = simulated + "objectives: {drag: {minimize: drag}, lift: {maximize: lift}}\n"
)

func replyOf(drag, lift float64) spec.Evaluation {
	return spec.Evaluation{Outputs: []float64{drag, lift, math.Inf(1)}}
}

// findsOf merges what the simulator would say of some points, and passes that through a stored state.
func findsOf(tk *task.Task, points ...[]float64) core.Finds {
	archive := tk.NewArchive()
	for _, point := range points {
		i := tk.Problem.Reassess(core.Individual{Genes: point, Outputs: replyOf(point[0], point[1]).Outputs})
		var kept *stored.Individual
		if err := json.Unmarshal(testkit.Must(json.Marshal(stored.IndividualOf(&i))), &kept); err != nil {
			panic(err)
		}
		finds := core.Finds{Best: kept.Load()}
		if tk.Objectives > 0 && i.Feasible() {
			finds.Undominated = []core.Individual{*finds.Best}
		}
		archive.Merge(finds)
	}
	return archive.Finds()
}

func TestOnlyConstraintsOnOutputsAreGaps(t *testing.T) {
	p := testkit.Must(tasktest.Load(t, bestRatio, nil)).Problem
	inside, outside := []float64{1, 1}, []float64{4, 4}
	if !p.Fitness(inside).Feasible() || p.Fitness(outside).Violation <= 0 || len(slices.Collect(p.Links)) != 1 {
		t.Errorf("without a call, the fitnesses are %v and %v", p.Fitness(inside), p.Fitness(outside))
	}
	if o := p.Assess(inside, replyOf(2, 3)); !o.Feasible() || o.Cost != -1.5 || !slices.Equal(o.Costs, []float64{-1.5}) || len(o.Gaps) != 1 || o.Gaps[0] >= 0 {
		t.Errorf("enough lift gives %+v", o)
	}
	o := p.Assess(outside, replyOf(2, 0.5))
	if o.Gaps[0] <= 0 || o.Violation != p.Fitness(outside).Violation+o.Gaps[0] || o.Fitness != p.Judge(outside, replyOf(2, 0.5)) {
		t.Errorf("too little lift gives %+v", o)
	}
	for _, reply := range []spec.Evaluation{replyOf(math.NaN(), 3), replyOf(0, 3), {}} {
		if o := p.Assess(inside, reply); o.Fitness != core.Worst() {
			t.Errorf("%v gives %+v", reply, o)
		}
	}
	if testkit.Must(tasktest.Load(t, bestRatio, nil, "subject_to=[ratio >= 1]")).Problem.IsConstrained() {
		t.Error("a constraint on an output counts as one on the variables")
	}
}

func TestEveryReplyHasTheSameGaps(t *testing.T) {
	p := testkit.Must(tasktest.Load(t, bestRatio, nil, "tolerance=0.5", `subject_to=[lift == 2, "drag <= 2 + i for i in range(3) if lift > i"]`)).Problem
	for reply, broken := range map[[2]float64][]bool{
		{1, 2.4}: {false, false, false, false, false},
		{5, 2.6}: {true, false, true, true, true},
		{5, 0.5}: {false, true, true, false, false},
	} {
		gaps := p.Assess([]float64{1, 1}, replyOf(reply[0], reply[1])).Gaps
		if !slices.EqualFunc(gaps, broken, func(gap float64, broken bool) bool { return gap > 0 == broken }) {
			t.Errorf("%v has the gaps %v", reply, gaps)
		}
	}
}

func TestAnOutputInPascalsDoesNotSwampOneInMetres(t *testing.T) {
	for _, stress := range []string{"drag <= 2e8", "drag - 2e8 <= 0", "drag <= 1e8*(x + y)"} {
		p := testkit.Must(tasktest.Load(t, bestRatio, nil, "subject_to=[lift <= 0.002, "+stress+"]")).Problem
		if gaps := p.Assess([]float64{1, 1}, replyOf(4e8, 0.004)).Gaps; gaps[0] > 16*gaps[1] || gaps[1] > 16*gaps[0] {
			t.Errorf("with %s, twice each limit gives the gaps %v", stress, gaps)
		}
	}
}

func TestTheAnswerUsesTheOutputsThatWereKept(t *testing.T) {
	tk := testkit.Must(tasktest.Load(t, bestRatio, nil))
	finds := findsOf(tk, []float64{0.1, 0.5}, []float64{1, 3}, []float64{2, 2})
	a := tk.Conclude(finds)
	if got := string(testkit.Must(json.Marshal(a.Outputs))); got != `{"drag":1,"lift":3,"spare":null}` || a.Constraints[1].Slack != 2 || a.Report.Values.Number("twice") != 6 {
		t.Errorf("the outputs are %s in %+v", got, a)
	}
	again := tk.Recover(spec.Result{Feasible: true, Objective: 3, Variables: a.Variables, Outputs: a.Outputs})
	if _, outdated := tk.Reconsider(again); outdated || !tk.Fits(again) || tk.Describe(again).Report.Values.Number("twice") != 6 {
		t.Errorf("recovered %+v", again.Best)
	}
	again.Best.Outputs = again.Best.Outputs[:1]
	if tk.Fits(again) {
		t.Error("a best with too few outputs fits")
	}
	again.Best.Outputs = nil
	if _, outdated := tk.Reconsider(again); outdated || !tk.Fits(again) {
		t.Error("the best of an island's engines, which see no outputs, is not accepted")
	}
}

func TestAFrontOfOutputsHasOnlyPointsThatWereSimulated(t *testing.T) {
	tk := testkit.Must(tasktest.Load(t, dragAndLift, nil, "variables.x={min: 0, max: 4, start: 1}", "variables.y={min: 0, max: 4, start: 1}"))
	if _, known := tk.Start(); known.Best != nil || !tk.OnHost || tk.Objectives != 2 {
		t.Errorf("before any call it knows %+v, with %+v", known, tk.Properties)
	}
	if a := tk.Conclude(findsOf(tk, []float64{1, 0.5})); a.Feasible() || a.Variables.Number("y") != 0.5 {
		t.Errorf("a point with too little lift became %+v", a)
	}
	front := tk.Conclude(findsOf(tk, []float64{2, 3}, []float64{0.1, 0.5}, []float64{3, 2}, []float64{1, 2})).Front
	finds, outdated := tk.Reconsider(tk.Recover(spec.Result{Front: front}))
	if outdated || !tk.Fits(finds) {
		t.Errorf("recovered %+v", finds)
	}
	var table strings.Builder
	if err := tk.Files(spec.Result{Front: tk.Conclude(finds).Front})[0].Write(&table); err != nil {
		t.Fatal(err)
	}
	if want := "drag,lift,x,y,spare,twice\n1,2,1,2,,4\n2,3,2,3,,3\n"; table.String() != want {
		t.Errorf("front.csv is\n%s", table.String())
	}
}

func TestAPointIsSimulatedOnce(t *testing.T) {
	a := testkit.Must(testkit.Must(tasktest.Load(t, dragAndLift, nil)).At(t.Context(), []float64{2, 0.5}))
	if !slices.Equal(a.Objectives.Numbers(), []float64{2, 0.5}) || a.Outputs.Number("lift") != 0.5 || a.Constraints[1].Slack != -0.5 || a.Feasible() {
		t.Errorf("got %+v", a)
	}
}

func TestMistakesInTheNamesOfOutputsAreExplained(t *testing.T) {
	for override, want := range map[string]string{
		"maximize=lfit":                      `did you mean "lift"`,
		"maximize=lift[0]":                   "one number where an array is needed",
		"simulate.command=[echo, '{drag}']":  "is an output",
		"let.spare=1":                        `"spare" already names an output`,
		"simulate.command=[echo, '{ratio}']": "only an entry that is one constant number",
	} {
		tk, err := tasktest.Load(t, bestRatio, nil, override)
		if err == nil {
			err = tk.FindProgram()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", override, err, want)
		}
	}
}

func TestTheDigestHasTheSimulatorButNotItsNoise(t *testing.T) {
	digest := testkit.Must(tasktest.Load(t, bestRatio, nil)).Digest
	for override, same := range map[string]bool{"noisy=true": true, "simulate.workers=3": true, "simulate.outputs=[lift, drag, spare]": false, "simulate.command=[./cfd]": false} {
		if other := testkit.Must(tasktest.Load(t, bestRatio, nil, override)).Digest; (other == digest) != same {
			t.Errorf("%s gives the digest %s, for %s", override, other, digest)
		}
	}
}

func TestJudgingAPlainReplyAllocatesNothing(t *testing.T) {
	p := testkit.Must(tasktest.Load(t, "variables: {x: [0, 1]}\nmaximize: {command: [./cfd]}", nil)).Problem
	var f core.Fitness
	if allocations := testing.AllocsPerRun(10, func() { f = p.Judge(nil, spec.Evaluation{Cost: 2}) }); allocations > 0 || f.Cost != -2 {
		t.Errorf("%v allocations gave %v", allocations, f)
	}
}
