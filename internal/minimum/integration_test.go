package minimum_test

import (
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

// runaway has a pole at the time 1/k.
const runaway = "\node: {to: 1, states: {y: {start: 1, rate: k*y^2}}}\nmaximize: y"

func TestAnIntegrationThatFailsEverywhereGetsItsCause(t *testing.T) {
	for bounds, fails := range map[string]bool{"[2, 3]": true, "[0, 3]": false} {
		doubt := testkit.Must(tasktest.Load(t, "variables: {k: "+bounds+"}"+runaway, nil)).Doubt()
		if strings.Contains(doubt, "y or its rate grows without bound") != fails {
			t.Errorf("within %s the doubt is %q", bounds, doubt)
		}
	}
}

func TestAnAnswerBesideAFailingIntegrationGetsANote(t *testing.T) {
	for bounds, isAtEdge := range map[string]bool{"[0, 2]": true, "[0, 0.9]": false} {
		p := testkit.Must(tasktest.Load(t, "variables: {k: "+bounds+"}"+runaway, nil))
		notes := p.Conclude(core.Finds{Best: new(p.Problem.Score([]float64{0.8}))}).Notes
		if strings.Contains(strings.Join(notes, "\n"), "with k at 1.001, the integration fails at time 0.999") != isAtEdge {
			t.Errorf("within %s the notes are %q", bounds, notes)
		}
	}
}
