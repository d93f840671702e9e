package task_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

const errorAndSize = `
variables: {a: {min: 0, max: 5, start: 1}}
objectives:
  error: {minimize: "sum((y[i] - a*x[i])^2 for i in range(2))"}
  size: {maximize: -a}
`

var twoRows = []string{"x,y", "1,2", "2,4"}

func TestSeveralObjectivesUseDataAndAStart(t *testing.T) {
	tk := testkit.Must(tasktest.Load(t, errorAndSize, twoRows))
	if a := testkit.Must(tk.At(t.Context(), []float64{3})); !slices.Equal(a.Objectives.Numbers(), []float64{5, -3}) {
		t.Errorf("at 3 the objectives are %v", a.Objectives)
	}
	_, known := tk.Start()
	archive := tk.NewArchive()
	archive.Merge(known)
	front := tk.Conclude(archive.Finds()).Front
	if len(front) != 100 || !testkit.Near(front[0].Variables.Number("a"), 2, 1e-6) || front[99].Variables.Number("a") != 0 {
		t.Errorf("from the start alone, the front is %v", front)
	}
}

func TestTheDigestHasTheObjectivesButNotTheSizeOfTheFront(t *testing.T) {
	digest := testkit.Must(tasktest.Load(t, errorAndSize, twoRows)).Digest
	for override, same := range map[string]bool{"front.size=7": true, "objectives.size={minimize: -a}": false, "objectives.size.maximize=-2*a": false} {
		if other := testkit.Must(tasktest.Load(t, errorAndSize, twoRows, override)).Digest; (other == digest) != same {
			t.Errorf("%s gives the digest %s, for %s", override, other, digest)
		}
	}
}

func TestTheNameOfAnObjectiveIsExplainedWhereAFormulaUsesIt(t *testing.T) {
	_, err := tasktest.Load(t, errorAndSize, nil, "objectives.error.minimize=a", "subject_to=[size <= 1]")
	if err == nil || !strings.Contains(err.Error(), "define it in let") {
		t.Errorf("got %v", err)
	}
}
