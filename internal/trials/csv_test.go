package trials_test

import (
	"math"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

func load(t *testing.T, runFile string) *task.Task {
	t.Helper()
	tk, err := tasktest.Load(t, runFile, nil)
	testkit.Check(t, err)
	return tk
}

func answered(tk *task.Task, number int64, reply spec.Evaluation, values ...float64) trials.Trial {
	return trials.Trial{
		Number: number, Values: values, Purpose: trials.Search, State: trials.Answered, Reply: reply, Seconds: 1.5,
		Outcome: tk.Problem.Assess(values, reply),
	}
}

func written(t *testing.T, tk *task.Task, list ...trials.Trial) string {
	t.Helper()
	var file strings.Builder
	w := trials.NewWriter(&file, tk.Run, tk.Problem)
	testkit.Check(t, w.Header())
	testkit.Check(t, w.Write(list...))
	return file.String()
}

func TestEveryCallIsOneRow(t *testing.T) {
	tk := load(t, "{variables: {seconds: [0, 1e7], x: {min: -1, max: 1, count: 2}}, maximize: {command: [sh]}}")
	earlier := answered(tk, 1, spec.Evaluation{Cost: 2.5}, 2e6, -0.30000000000000004, 1e-300)
	earlier.Island = trials.Earlier
	got := written(t, tk, earlier,
		answered(tk, 2, spec.Evaluation{Cost: -3, Constraints: []float64{-0.2, 0.1}}, 1, 0, 1),
		answered(tk, 3, spec.Evaluation{Cost: math.Inf(-1)}, 2, 0, 1),
		trials.Trial{Number: 4, Values: []float64{3, 0, 1}, Purpose: trials.Check, Island: 2, State: trials.Failed, Failure: "\r\n=A1;@B \"no\",\x00\xff\u2028end\n"})
	want := `trial,seconds,x[0],x[1],objective,constraints,feasible,seconds_,island,purpose,state,failure
1,2000000,-0.30000000000000004,1e-300,2.5,,true,1.5,earlier,search,answered,
2,1,0,1,-3,"[-0.2, 0.1]",false,1.5,0,search,answered,
3,2,0,1,'-Inf,,false,1.5,0,search,answered,
4,3,0,1,,,,0,2,check,failed,"'=A1; @B ""no"", ` + "\uFFFD" + ` end"
`
	if got != want {
		t.Errorf("the file is\n%s\nwant\n%s", got, want)
	}
}
