package task_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func manyStates(count int, rate string) (states, total string) {
	var names, entries []string
	for i := range count {
		names, entries = append(names, fmt.Sprint("y", i)), append(entries, fmt.Sprintf("y%d: {start: 1, rate: %s}", i, rate))
	}
	return "states: {" + strings.Join(entries, ", ") + "}", strings.Join(names, " + ")
}

func TestANoteNamesAColumnWhoseChangesTheEquationsMiss(t *testing.T) {
	const text = "variables: {k: [0, 1]}\nlet: {loss: k*heat*t}\nfit: seen ~ y\node: {time: t, states: {y: {start: dose, rate: -loss*y}}"
	rows := []string{"id,t,heat,dose,seen", "a,0,20,5,5", "a,1,20,,3", "b,0,30,5,5", "b,1,30,5,2"}
	notes := testkit.Must(tasktest.Load(t, text+"}", rows)).Notes()
	if len(notes) != 1 || !strings.Contains(notes[0], `"heat"`) || !strings.Contains(notes[0], "changes (line 4") {
		t.Errorf("with one trajectory, the notes are %q", notes)
	}
	if notes := testkit.Must(tasktest.Load(t, text+", by: id}", rows)).Notes(); len(notes) > 0 {
		t.Errorf("with one for each heat, the notes are %q", notes)
	}
}

func TestBadEquationsGetTheirCause(t *testing.T) {
	const k, decay, fit = "variables: {k: [0, 1]}\n", "states: {y: {start: 1, rate: -k*y}}", "\nfit: seen ~ y"
	rows := []string{"t,seen", "2,0.5", "1,0.7", "3,0.3"}
	tooMany, _ := manyStates(201, "-k")
	dense, total := manyStates(65, "-k*total")
	for _, c := range []struct {
		text string
		rows []string
		want string
	}{
		{k + "ode: {time: t, states: {y: {start: 1}}}" + fit, rows, "ode.states.y has no rate"},
		{k + "ode: {time: t, states: {y: {rate: k}}}" + fit, rows, "ode.states.y has no start"},
		{k + "ode: {time: t, from: 1.5, " + decay + "}" + fit, rows, "is 1, which is before ode.from (1.5)"},
		{k + "ode: {" + decay + "}" + fit, rows, "needs the column of times"},
		{k + "ode: {time: t, to: 3, " + decay + "}" + fit, rows, "ode.to has no meaning under fit"},
		{k + "ode: {time: t, events: [{at: 2, set: {z: 1}}], " + decay + "}" + fit, rows, "set.z is no state"},
		{k + "ode: {time: t, states: {k: {start: 1, rate: 0}}}\nfit: seen ~ k", rows, "names both a state and a variable"},
		{"ode: {time: t, states: {y: {start: 1, rate: -y}}}\ndiscover: {target: seen}", rows, "cannot stand beside discover"},
		{k + "ode: {to: 1, " + decay + "}\nminimize: {command: [cat]}", nil, "cannot see them"},
		{k + "ode: {" + decay + "}\nminimize: y", nil, "needs the time at which minimize takes the states"},
		{k + "ode: {to: 1, " + tooMany + "}\nminimize: y0", nil, "has 201 states, and the most is 200"},
		{k + "let: {total: " + total + "}\node: {to: 1, " + dense + "}\nminimize: y0", nil, "enough for any 64 states"},
		{k + "ode: {to: 1, events: [{at: '[i/2e5 for i in range(100001)]', set: {y: 1}}], " + decay + "}\nminimize: y", nil, "at most 100000 events"},
	} {
		if _, err := tasktest.Load(t, c.text, c.rows); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
