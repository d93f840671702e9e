package task_test

import (
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestAPointSaysWhyItsIntegrationFails(t *testing.T) {
	tk := testkit.Must(tasktest.Load(t, "variables: {k: [0, 2]}\node: {to: 1, states: {y: {start: 1, rate: k*y^2}}}\nmaximize: y", nil))
	for assignment, fails := range map[string]bool{"k=2": true, "k=0.5": false} {
		_, notes, err := tk.Point([]string{assignment})
		testkit.Check(t, err)
		if got := strings.Join(notes, "; "); strings.Contains(got, "at this point") != fails {
			t.Errorf("at %s, the notes are %q", assignment, got)
		}
	}
}
