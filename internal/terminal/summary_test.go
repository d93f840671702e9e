package terminal

import (
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/skerry-ea/skerry/spec"
)

func wantPhrases(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("no %q in\n%s", phrase, text)
		}
	}
}

func TestLongArraysAreWrappedAndVeryLongOnesCut(t *testing.T) {
	numbers := make([]float64, 1000)
	for i := range numbers {
		numbers[i] = math.Pi * float64(i)
	}
	text := Answer(&spec.Result{Feasible: true, Variables: spec.Values{
		{Name: "short", Numbers: numbers[:3], IsArray: true}, {Name: "long", Numbers: numbers, IsArray: true},
	}}, nil)
	wantPhrases(t, text, "short      [0, 3.141593, 6.283185]\n", ",\n            2", "311.0177", "and 900 more in result.json]\n")
	for line := range strings.Lines(text) {
		if utf8.RuneCountInString(line) > 80 {
			t.Errorf("too long: %s", line)
		}
	}
}

func TestAnEqualityIsMetRatherThanSlack(t *testing.T) {
	var text strings.Builder
	WriteConstraints(&text, []spec.ConstraintResult{
		{Constraint: "a == 1", Equality: true, Satisfied: true}, {Constraint: "b == 1", Equality: true, Satisfied: true, Slack: -0.001},
		{Constraint: "c == 1", Equality: true, Slack: -2}, {Constraint: "d <= 1", Satisfied: true, Slack: -1e-17},
	})
	wantPhrases(t, text.String(), "met\ta == 1", "met within 0.001\tb == 1", "BROKEN by 2\tc == 1", "slack 0\td <= 1")
}

func TestEachModelOfAFrontShowsAFormula(t *testing.T) {
	long := &spec.Model{Outputs: spec.Definitions{{Name: "y", Formula: strings.Repeat("µ + ", 40) + "1"}}}
	r := &spec.Result{Model: long, Discovery: &spec.DiscoveryResult{Front: []spec.Candidate{
		{Model: &spec.Model{Let: spec.Definitions{{Name: "t", Formula: "sin(x)"}}, Outputs: spec.Definitions{{Name: "y", Formula: "t*t"}}}},
		{Model: &spec.Model{Outputs: spec.Definitions{{Name: "cat", Formula: "x"}, {Name: "dog", Formula: "-x"}}}},
		{Model: long},
	}}}
	wantPhrases(t, Answer(r, nil), "t*t where t = sin(x)\n", "cat = x; dog = -x\n", "µ + µ…\n", "result.json has each formula in full")
}

func TestUsersTextDoesNotActOnTheTerminal(t *testing.T) {
	const text = "a\x1b[2J\r\u009b\u202eb"
	r := spec.Result{
		Name: text, Notes: []string{text + "\nobjective 0"}, Variables: spec.Values{}, Stop: spec.StopTime,
		Constraints: []spec.ConstraintResult{{Constraint: text}}, Islands: []spec.IslandResult{{Device: text, Layout: text}},
		Model: &spec.Model{Outputs: spec.Definitions{{Name: text, Formula: text}}},
	}
	var progress strings.Builder
	NewDisplay(&progress).Progress(r)
	for _, printed := range []string{Status(&r, nil), progress.String()} {
		wantPhrases(t, printed, `note: a\x1b[2J\r\u009b\u202eb`+"\n      objective 0\n")
		if strings.ContainsAny(printed, "\x1b\r\u009b\u202e") {
			t.Errorf("%q", printed)
		}
	}
}

func TestAWaitForKernelsIsNamed(t *testing.T) {
	r := spec.Result{State: spec.Running, Feasible: true, Objective: 2.5, Evaluations: 9, WaitsFor: "the kernels to compile"}
	wantPhrases(t, progressLine(r), "best 2.5", "waiting for the kernels to compile")
}
