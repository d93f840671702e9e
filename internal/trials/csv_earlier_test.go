package trials_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

const (
	mixed = `{variables: {rate: [0, 3.14159265358979], pool: {choices: [mean, "true", "=max"]}, depth: {min: 0, max: 1, step: 0.1}}, maximize: {command: [sh]}}`
	plain = `{variables: {x: [0, 10], y: [0, 10]}, minimize: {command: [sh]}}`
)

func readEarlier(t *testing.T, tk *task.Task, file string) ([]trials.Trial, []string, error) {
	t.Helper()
	folder := t.TempDir()
	testkit.Check(t, os.WriteFile(filepath.Join(folder, trials.File), []byte(file), 0o600))
	return trials.ReadEarlier(folder, tk.Run, tk.Problem)
}

func summary(list []trials.Trial) string {
	var parts []string
	for _, t := range list {
		parts = append(parts, fmt.Sprint(t.Values, " ", t.State, " ", t.Cost))
	}
	return strings.Join(parts, "; ")
}

func TestARunsTrialsReadBackExactly(t *testing.T) {
	tk := load(t, mixed)
	kept := []trials.Trial{
		answered(tk, 1, spec.Evaluation{Cost: 1.0 / 3, Constraints: []float64{-1e-300, 2}}, math.E, 2, 0.3),
		answered(tk, 2, spec.Evaluation{Cost: math.NaN(), Constraints: []float64{0, math.Inf(1)}}, 5e-324, 1, 1),
		{Number: 3, Values: []float64{1, 0, 0}, Purpose: trials.Search, State: trials.Failed, Failure: `-total, "mean"; max`, Seconds: 600},
	}
	lost := trials.Trial{Number: 4, Values: []float64{2, 0, 0}, Purpose: trials.Search, State: trials.Lost, Failure: "the island died"}
	got, notes, err := readEarlier(t, tk, written(t, tk, append(kept, lost)...))
	testkit.Check(t, err)
	for i := range kept {
		kept[i].Island = trials.Earlier
	}
	if written(t, tk, got...) != written(t, tk, kept...) || notes != nil {
		t.Fatalf("got\n%s%q\nwant\n%s", written(t, tk, got...), notes, written(t, tk, kept...))
	}
	if got[0].Cost != -1.0/3 || got[0].Violation != 2 || got[1].Finite() || got[2].Finite() {
		t.Errorf("the outcomes are %+v", got)
	}
}

func TestATableReadsAsPeopleSaveIt(t *testing.T) {
	book := excelize.NewFile()
	for i, row := range [][]any{{"Trials"}, {}, {"rate", "pool", "depth", "objective"}, {3.14159265358979, "true", 0.1 + 0.2, 2.5}, {0.5, "=max", 1, -4}} {
		testkit.Check(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	tk := load(t, mixed)
	for name, file := range map[string]string{
		"rounded":   "rate,pool,depth,objective\n3.141592654,TRUE,0.30000000000000004,2.5\n0.5,=max,1,-4\n",
		"German":    "\ufeffMy trials;;;;\r\n;;;;\r\nObjective;who;Depth;pool;rate\r\n2,5;me;0,3;true;3,14159265358979\r\n;;;;\r\n-4;you;1;'=max;0,5\r\n",
		"with mean": "trial,rate,pool,depth,objective,state\n1,3.14159265358979,true,0.3,2.5,answered\n2,0.5,'=max,1,-4,answered\nMean,1.8,mean,0.6,-0.75,\n",
		"workbook":  testkit.Must(book.WriteToBuffer()).String(),
	} {
		got, _, err := readEarlier(t, tk, file)
		if want := "[3.14159265358979 1 0.3] answered -2.5; [0.5 2 1] answered 4"; err != nil || summary(got) != want {
			t.Errorf("%s: got %s, %v; want %s", name, summary(got), err, want)
		}
	}
}

func TestRowsThatAreLeftOutAreCounted(t *testing.T) {
	got, notes, err := readEarlier(t, load(t, mixed), `rate,pool,depth,objective,failure,speed
1,mean,0,7,,1
4,mean,0,7,,1
1,median,0,7,,1
1,mean,0.25,7,,1
,mean,0,7,,1
2,mean,0,,,1
3,mean,0,,it melted,1
`)
	testkit.Check(t, err)
	want := []string{
		`start_from: the column(s) "speed" were ignored, as this run has no such variable or output`,
		"start_from: 4 row(s) that are not points of this run were left out: lines 3-6; in the first, rate: 4 is outside the bounds [0, 3.14159265358979]",
		"start_from: 1 row(s) that have no answer were left out: line 7; in the first, objective has no value",
	}
	if summary(got) != "[1 0 0] answered -7; [3 0 0] failed +Inf" || got[1].Number != 2 || got[1].Failure != "it melted" || !slices.Equal(notes, want) {
		t.Errorf("got %s\n%s", summary(got), strings.Join(notes, "\n"))
	}
}

func TestARefusalNamesItsCauseAndNoKeyOfData(t *testing.T) {
	tk := load(t, plain)
	for file, want := range map[string]string{
		"x,objective\n1,2\n":                               `trials.csv:1: the earlier trials have no column "y"`,
		"x,y,objectve\n1,2,3\n":                            `no column "objective" (did you mean "objectve"?)`,
		"1,2,3\n4,5,6\n":                                   "if the file has no header, give it one",
		"x,y,objective\n1,2,3\n4,5,broke\n6,7,8\n":         `trials.csv:3: column 3 ("objective"): "broke" is not a number; if it marks a missing value, leave the cell empty`,
		"x;y;objective\n1;2;1.234\n":                       "is 1.234 with a decimal point and 1234 with a decimal comma; write it",
		"x;y;objective;constraints\n1;2;3;[-0,2, 0,1]\n":   "trials.csv:2: the constraints",
		"n,x,y,objective\na,1,2,3\nb,2,1,5\nTotal,7,7,1\n": "may sum up others, though its numbers do not show that; delete it",
	} {
		_, _, err := readEarlier(t, tk, file)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "data.") {
			t.Errorf("%q gives %v, want %s", file, err, want)
		}
	}
	_, _, err := trials.ReadEarlier(t.TempDir(), tk.Run, tk.Problem)
	if err == nil || !strings.Contains(err.Error(), "trials.csv: no such file") {
		t.Errorf("an empty folder gives %v", err)
	}
}

func TestEarlierOutputsAreJudgedByTheNewFormulas(t *testing.T) {
	const simulator = "variables: {x: [0, 10]}\nsimulate: {command: [sh], outputs: [drag, lift]}\n"
	front := load(t, simulator+"objectives: {drag: {minimize: 2*drag}, gain: {maximize: lift - x}}")
	file := written(t, front, answered(front, 1, spec.Evaluation{Outputs: []float64{3, 5}}, 1), answered(front, 2, spec.Evaluation{Outputs: []float64{math.Inf(-1), 5}}, 2))
	want := `trial,x,drag,lift,drag_,gain,feasible,seconds,island,purpose,state,failure
1,1,3,5,6,4,true,1.5,0,search,answered,
2,2,'-Inf,5,NaN,NaN,false,1.5,0,search,answered,
`
	if file != want {
		t.Fatalf("the file is\n%s\nwant\n%s", file, want)
	}
	got, _, err := readEarlier(t, load(t, simulator+"maximize: lift/drag*3\nsubject_to: [lift >= 7]"), file)
	if err != nil || summary(got) != "[1] answered -5; [2] answered +Inf" || got[0].Feasible() {
		t.Errorf("got %+v, %v", got, err)
	}
}
