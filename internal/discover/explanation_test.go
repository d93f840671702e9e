package discover_test

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover/genome"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// lastBit is a circuit's task with so many inputs. Its output is the last of them, but for in some rows.
func lastBit(t *testing.T, inputs int, flipped map[int]int) *task.Task {
	var table strings.Builder
	for i := range inputs {
		fmt.Fprintf(&table, "x%d,", i)
	}
	table.WriteString("y\n")
	for row := range 1 << inputs {
		fmt.Fprintf(&table, "%s,%d\n", strings.Join(strings.Split(fmt.Sprintf("%0*b", inputs, row), ""), ","), row&1^flipped[row])
	}
	return testkit.Must(discoveryOf(t, table.String(), "{target: y, kind: circuit}"))
}

func TestATruthTableIsInOrderUnlessThatWouldHideAWrongRow(t *testing.T) {
	tableOf := func(tk *task.Task, formula string) *answer.TruthTable {
		return tk.Discovery.Explain(&answer.Answer{Model: &spec.Model{Outputs: spec.Definitions{{Name: "y", Formula: formula}}}}, nil).TruthTable
	}
	if got := fmt.Sprint(*tableOf(lastBit(t, 2, map[int]int{2: 1}), "x1")); got != "{[x0 x1] [y] 4 1 1 [{00 0 0} {01 1 1} {10 1 0} {11 1 1}]}" {
		t.Error(got)
	}
	long := lastBit(t, 16, map[int]int{65535: 1, 32768: 1})
	got := tableOf(long, "x15")
	if first := fmt.Sprint(got.Shown[:4]); got.Rows != 65536 || got.WrongRows != 2 || len(got.Shown) != answer.TruthTableRows ||
		first != "[{1000000000000000 1 0} {1111111111111111 0 1} {0000000000000000 0 0} {0000000000000001 1 1}]" {
		t.Errorf("%+v", got)
	}
	if got := tableOf(long, "not x15"); got.WrongBits != 65534 || len(got.Shown) != answer.TruthTableRows || got.Shown[63].Inputs != "0000000000111111" {
		t.Errorf("%+v", got)
	}
}

func TestGatesAreCountedByTheirFunction(t *testing.T) {
	tk := lastBit(t, 2, nil)
	nodes := []genome.Node{{Function: genome.And, A: 0, B: 1}, {Function: genome.Not, A: 2}, {Function: genome.Nand, A: 2, B: 3}, {Function: genome.Nand, A: 4, B: 0}}
	d := tk.Conclude(graphFinds(tk, tk.Discovery.Layout.Encode(genome.Graph{Inputs: 2, Nodes: nodes, Outputs: []int{5}}))).Discovery
	if d.Size != 4 || !reflect.DeepEqual(d.Gates, map[string]int{"and": 1, "not": 1, "nand": 2}) {
		t.Errorf("%+v", d)
	}
}

func TestTheReasonIsTheRuleThatChose(t *testing.T) {
	for _, c := range []struct {
		y                func(x float64) any
		settings, reason string
	}{
		{func(x float64) any { return 3*x + math.Sin(x) }, "", "least error over all rows, if each operation adds"},
		{func(x float64) any { return 3*x + math.Sin(x) }, ", holdout: 0", "least error over all rows"},
		{func(x float64) any { return 3*x + 1e-8*math.Sin(x) }, "", "error is no more than rounding"},
		{func(x float64) any { return x+20*math.Sin(x) < 150 }, "", "held-out log loss"},
		{func(x float64) any { return x < 100 }, "", "right in every row"},
	} {
		table := "x,y\n"
		for i := range 100 {
			x := float64(i + i/50*100)
			table += fmt.Sprintf("%v,%v\n", x, c.y(x))
		}
		tk := testkit.Must(discoveryOf(t, table, "{target: y"+c.settings+"}"))
		best, a := firstInput(tk)
		if !strings.Contains(a.Discovery.Reason, c.reason) {
			t.Errorf("%q lacks %q", a.Discovery.Reason, c.reason)
		}
		if a.Discovery.Kind != spec.Regression {
			continue
		}
		if score := a.Discovery.Training; *score.Error == 0 || *score.RSquared >= 1 {
			t.Errorf("an error of %v has the R² %v", *score.Error, *score.RSquared)
		}
		_, entry := tk.Discovery.Assess(best.Genes)
		soFar := tk.Describe(graphFinds(tk, best.Genes))
		if live := tk.Discovery.Explain(soFar, core.Front{entry}).Front; len(live) != 1 || !reflect.DeepEqual(live[0].Model, soFar.Model) {
			t.Errorf("during the run, the front of %+v is %+v", soFar.Model, live)
		}
	}
}
