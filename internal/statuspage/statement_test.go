package statuspage

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func stated(example string, overrides ...string) (text string) {
	for _, c := range StatementOf(testkit.Must(task.New(testkit.Must(spec.Load("../../examples/"+example+".yaml", overrides...))))) {
		text += fmt.Sprintf("%s: %s (cut: %v)\n", c.Title, strings.Join(c.Lines, " | "), c.Cut)
	}
	return text
}

func TestEveryKindOfProblemIsStated(t *testing.T) {
	for example, phrases := range map[string][]string{
		"beam":      {"Minimise: ", "Subject to: stress <= 160", "Where: load = 20e3", "plate: one of 2, 3, 4"},
		"tradeoff":  {"Minimise: mass = ", "Maximise: stiffness = "},
		"enzyme":    {"K, for each inhibitor: from 0.01 to 100, on a logarithmic scale", "enzyme.csv: 42 row(s)", "Reported: efficiency = top/K"},
		"epidemic":  {"d susceptible/d day = -infections, starting at 1000 - first", "from day = 0"},
		"drill":     {"tour: an ordering of 0 to 119"},
		"pendulum":  {"a formula for period, from length, mass, gravity, by least squares", "20% of the rows"},
		"adder":     {"a circuit for total, carry"},
		"river":     {"the OpenCL C in river.cl", "real cost(variables v, table data)"},
		"spring":    {"mass, stress, travel, from the program spring.sh"},
		"doses":     {"A run for each: compound in the data"},
		"rastrigin": {"x, 32 values: from -5.12 to 5.12"},
	} {
		text := stated(example)
		for _, phrase := range phrases {
			if !strings.Contains(text, phrase) {
				t.Errorf("%s lacks %q:\n%s", example, phrase, text)
			}
		}
	}
	text := stated("decay", "data={file: counts.csv, where: seconds > 20}", "sigma=sqrt(counts)")
	if !strings.Contains(text, "35 row(s) | those where seconds > 20, which leaves out 5") || !strings.Contains(text, "standard deviation is sqrt(counts)") {
		t.Error(text)
	}
}

func TestAStatementKeepsAProgramsArgumentsToItself(t *testing.T) {
	for command, want := range map[string]string{
		"/home/ada/bin/python /home/ada/sim.py --key=hunter2": "the program python",
		"./sim hunter.two":                "the program sim",
		"./sim hunter2":                   "the program sim",
		"./sim --key=hunter.2":            "the program sim",
		"env KEY=hunter.two ./sim":        "the program env",
		"curl https://ada:pw@example.com": "the program curl",
	} {
		if got := simulatorName(spec.Objective{Command: strings.Fields(command)}); got != want {
			t.Errorf("%s is %q", command, got)
		}
	}
}

func TestAHugeFormulaIsCut(t *testing.T) {
	text := stated("rastrigin", "minimize="+strings.Repeat("x[0] + ", 3000)+"x[1]")
	if len(text) > clauseLetters+200 || !strings.Contains(text, "… (cut: true)") {
		t.Errorf("%d letters, ending %q", len(text), text[len(text)-120:])
	}
}
