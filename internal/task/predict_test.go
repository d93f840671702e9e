package task_test

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// folder is what a run leaves for predictions.
type folder struct {
	task.Prediction
	run    *spec.Run
	result spec.Result
	notes  string
}

// folderAt is that of a run whose answer is some values, or with polish the minimum near them.
func folderAt(t *testing.T, text string, lines []string, polish bool, values ...float64) *folder {
	tk := testkit.Must(tasktest.Load(t, text, lines))
	f := &folder{run: testkit.Must(spec.Parse("run.yaml", tk.Run.YAML())), result: spec.Result{Variables: tk.Problem.Values(values)}}
	f.Folder, f.Digest, f.Bands, f.Note = t.TempDir(), tk.Digest, polish, func(note string) { f.notes += note }
	if polish {
		a := tasktest.Conclude(tk, testkit.Must(tk.Problem.Encode(values)))
		f.result = spec.Result{Variables: a.Variables, Fit: a.Fit}
	}
	for _, file := range tk.Files(f.result) {
		var content strings.Builder
		testkit.Check(t, file.Write(&content))
		testkit.Check(t, os.WriteFile(filepath.Join(f.Folder, file.Name), []byte(content.String()), 0o600))
	}
	return f
}

func (f *folder) predict(t *testing.T, table string) (string, error) {
	f.Table = filepath.Join(f.Folder, "new.csv")
	testkit.Check(t, os.WriteFile(f.Table, []byte(table), 0o600))
	var out strings.Builder
	err := f.Write(&out, f.run, f.result)
	return out.String(), err
}

// wantTable compares cell by cell, and numbers to five digits.
func (f *folder) wantTable(t *testing.T, table string, want ...string) {
	t.Helper()
	got, err := f.predict(t, table)
	testkit.Check(t, err)
	rows := testkit.Must(csv.NewReader(strings.NewReader(got)).ReadAll())
	same := len(rows) == len(want)
	for i := 0; same && i < len(rows); i++ {
		cells := strings.Split(want[i], ",")
		same = len(cells) == len(rows[i])
		for j := 0; same && j < len(cells); j++ {
			x, isNoNumber := strconv.ParseFloat(rows[i][j], 64)
			y, _ := strconv.ParseFloat(cells[j], 64)
			same = cells[j] == rows[i][j] || isNoNumber == nil && cells[j] != "" && math.Abs(x-y) <= 2e-5*math.Abs(y)
		}
	}
	if !same {
		t.Errorf("for %q:\n%swant\n%s", table, got, strings.Join(want, "\n"))
	}
}

func (f *folder) wantRefusal(t *testing.T, table, want string) {
	t.Helper()
	if _, err := f.predict(t, table); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("for %q: %v, want %s", table, err, want)
	}
}

func TestPredictsEachResponseForEachLabel(t *testing.T) {
	lines := []string{"g,x,p,q,arm", "treated,1,1,1,a", "=cmd,2,2,2,b", "gone,-1,2,2,b"}
	f := folderAt(t, perGroup+"fit: [p ~ V*x, log(q) ~ x + (arm == 'b')]", lines, false, 2, 3, 4)
	f.wantTable(t, "arm,x,g\nb,5,=cmd\na,1, Treated\na,1,\n,2,'=cmd",
		"g,x,arm,predicted_p,predicted_log(q)", "'=cmd,5,b,15,6", "treated,1,a,2,1", ",1,a,,1", "'=cmd,2,,6,")
	f.wantRefusal(t, "arm,x,g\na,1,treated\na,1,treatd", `new.csv:3: column 3 ("g"): "treatd" is a label that the run never saw (did you mean "treated"?)`)
	f.wantRefusal(t, "arm,x,g\nc,1,treated", `"c" is a label that the run never saw`)
	f.wantRefusal(t, "arm,x\na,1", `the model needs a column "g"`)
}

// The bands of a mean have closed forms. Student's t for 3 degrees of freedom is 3.182446.
func TestBands(t *testing.T) {
	const mean, headings = "variables: {a: [0, 99]}\nfit: y ~ a*x\n", "x,predicted,confidence_low,confidence_high,prediction_low,prediction_high"
	lines := []string{"x,y,w", "1,7,4", "1,9,4", "1,11,4", "1,13,4"}
	folderAt(t, mean, lines, true, 10).wantTable(t, "x\n1\nNA", headings, "1,10,5.89148,14.10852,0.813069,19.18693", ",,,,,")
	folderAt(t, mean+"weight: w", lines, true, 10).wantTable(t, "w,x\n1,1\n,1", headings, "1,10,5.89148,14.10852,-6.93987,26.93987", "1,10,5.89148,14.10852,,")

	known := folderAt(t, mean+"sigma: w", lines, true, 10)
	known.wantTable(t, "x,w\n2,3", headings, "2,20,12.16014,27.83986,10.20018,29.79982")
	known.wantTable(t, "x\n2", headings, "2,20,12.16014,27.83986,,")
	if !strings.Contains(known.notes, `needs the column "w"`) {
		t.Errorf("the notes are %q", known.notes)
	}

	lines = []string{"x,y", "1,10", "1,10", "1,10", "1,10"}
	folderAt(t, mean+"sigma: 0.1*y", lines, true, 10).wantTable(t, "x\n2", headings, "2,20,18.04004,21.95996,15.61739,24.38261")
	folderAt(t, mean+"loss: absolute", lines, true, 10).wantRefusal(t, "x\n2", "there are no bands")
}

func TestPredictsTheStatesOfEachTrajectory(t *testing.T) {
	const text = `variables: {k: {min: 0, max: 9, per: id}}
ode: {time: t, by: id, states: {A: {start: dose, rate: -k*A}, B: {start: 0, rate: k*A}}}
fit: y ~ 2*A`
	lines := []string{"id,t,dose,y", "7,10,8,", "7,11,,4", "7,12,,", "3,10,4,4", "3,12,,1", "5,10,1,"}
	f := folderAt(t, text, lines, false, math.Ln2, 2*math.Ln2)
	f.wantTable(t, "t,id,dose\n13,7,16\n11,3,8\n11,7,\n,7,", "t,id,dose,predicted,A,B", "13,7,16,4,2,14", "11,3,8,4,2,6", "11,7,,16,8,8", ",7,,,,")
	f.wantTable(t, "t\n11\n12", "id,t,dose,predicted,A,B", "7,11,8,8,4,4", "7,12,8,4,2,6", "3,11,4,2,1,3", "3,12,4,0.5,0.25,3.75")
	if !strings.Contains(f.notes, `no column "dose"`) {
		t.Errorf("the notes are %q", f.notes)
	}
	f.wantTable(t, "t,id\n11,NA", "t,id,dose,predicted,A,B", "11,,,,,")
	f.wantRefusal(t, "t,id\n11,5", `"5" is a label that the run never saw`)
	f.wantRefusal(t, "t\n11\n9", "line 3 of new.csv")

	shared := folderAt(t, strings.Replace(text, ", per: id", "", 1), lines, false, math.Ln2)
	shared.wantTable(t, "t,id,dose\n11,new,6", "t,id,dose,predicted,A,B", "11,new,6,6,3,3")
	shared.wantRefusal(t, "t,id\n11,new", "has no value for it")
}

func TestAStartNamedLikeAConstantComesFromTheFitsRows(t *testing.T) {
	const text = `variables: {k: [0, 9]}
ode: {time: t, states: {A: {start: e, rate: -k*A}, B: {start: 1, rate: k*A}}}
fit: y ~ A`
	f := folderAt(t, text, []string{"t,e,y", "0,8,8", "1,8,4"}, false, math.Ln2)
	f.wantTable(t, "t\n2", "t,e,predicted,A,B", "2,8,2,2,7")
}

func TestAPredictionSaysWhatItCouldNotUse(t *testing.T) {
	const text = "variables: {k: [0, 9]}\node: {time: t, states: {A: {start: dose, rate: k*A^2}}}\nfit: y ~ A"
	f := folderAt(t, text, []string{"t,dose,y", "0,1,1", "0.5,1,2"}, false, 1)
	for table, want := range map[string]string{
		"t,dose\n0.5,1\n0.6,1":      "",
		"t,dose\n0.5,1\n0.5,0.1":    `take "dose" from a trajectory's first row (line 2 of new.csv), and do not see that it changes (line 3 of new.csv)`,
		"t,dose\n0.5,1\n2,1":        "the integration fails at time 1,",
		"t,dose\n0.5,1\nlater,more": "line 3",
	} {
		f.notes = ""
		testkit.Must(f.predict(t, table))
		if !strings.Contains(f.notes, want) || want == "" && f.notes != "" {
			t.Errorf("for %q the notes are %q, want %q", table, f.notes, want)
		}
	}
}

func TestPredictsTheStatesOfAMinimum(t *testing.T) {
	const text = "variables: {k: [0, 9]}\nminimize: A\node: {to: 1, states: {A: {start: sum(y), rate: -k*A}}}"
	f := folderAt(t, text, []string{"y", "3", "5"}, false, math.Ln2)
	f.wantTable(t, "time\n2\n0\n0.5", "time,A", "2,2", "0,8", "0.5,5.656854")
	testkit.Check(t, os.WriteFile(f.run.Data.File, []byte("y\n1"), 0o600))
	f.wantRefusal(t, "time\n2", "changed since the run")
}

func TestAStateCannotHaveAColumnsName(t *testing.T) {
	_, err := tasktest.Load(t, "variables: {k: [0, 9]}\node: {time: x, states: {y: {start: 1, rate: -k*y}}}\nfit: y ~ y", groups)
	if err == nil || !strings.Contains(err.Error(), "names both a state and a column") {
		t.Error(err)
	}
}
