package formula

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// model is differential equations of the genes a, b, c and u[3], and the time t.
type model struct {
	let    []string // "name = formula"
	states []string // "name; start; rate"
	events []string // "at; name = formula; …"
	times  []float64
	groups []float64 // beside them, the column dose is 1 more than the row
	to     string
	rough  bool
}

var modelGenes = []float64{0.7, 1.9, 0.4, 0.5, 2, 1}

func (m model) bind() (*Scope, error) {
	parse := func(text string) *Formula { return testkit.Must(Parse("", text)) }
	data, rows := slices.Clone(m.times), len(m.times)
	for row := range rows {
		data = append(data, float64(row+1))
	}
	s := NewScope(data...)
	e := Equations{
		From: parse("0"), Times: m.times, Groups: m.groups, PlaceOf: func(row int) string { return fmt.Sprint("row ", row) },
		Least: make([]float64, 6), Most: slices.Repeat([]float64{10}, 6), Rough: m.rough,
	}
	if m.groups != nil {
		e.Labels = []string{"first", "second"}
	}
	if rows > 0 {
		s.Column("t", 0, rows)
		s.Column("dose", rows, rows)
	} else {
		e.To = parse(m.to)
	}
	for i, name := range []string{"a", "b", "c"} {
		s.Gene(name, i)
	}
	s.Genes("u", 3, 3)
	var names []string
	for _, state := range m.states {
		parts := strings.Split(state, "; ")
		names, e.Starts, e.Rates = append(names, parts[0]), append(e.Starts, parse(parts[1])), append(e.Rates, parse(parts[2]))
	}
	s.States("t", names)
	for _, entry := range m.let {
		head, body, _ := strings.Cut(entry, " = ")
		name, f, err := ParseDefinition("", head, body)
		if err == nil {
			err = s.Define(name, f)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, written := range m.events {
		parts := strings.Split(written, "; ")
		event := Event{At: []*Formula{parse(parts[0])}, Set: make([]*Formula, len(names))}
		for _, part := range parts[1:] {
			name, value, _ := strings.Cut(part, " = ")
			event.Set[slices.Index(names, name)] = parse(value)
		}
		e.Events = append(e.Events, event)
	}
	return s, s.Integrate(e)
}

func seriesOf(s *Scope, text string) Series {
	return s.Series(testkit.Must(s.Bind(testkit.Must(Parse("", text)))))
}

var someTimes = []float64{3, 0.5, 0, 2, 1, 2, 6}

// closedForms are models, each with a formula of its states and one of the genes alone that must equal it.
var closedForms = map[string]struct {
	model
	got, want string
}{
	"decay": {model{states: []string{"y; b; -a*y"}, times: someTimes}, "y", "b*exp(-a*t)"},
	"let of states": {model{let: []string{"flow(k) = k*y", "twice = 2*z"}, states: []string{"y; 1; -flow(a)", "z; 0; flow(a) - b*twice/2"}, times: someTimes},
		"twice", "2*a/(b - a)*(exp(-a*t) - exp(-b*t))"},
	"oscillator": {model{states: []string{"x; c; v", "v; 0; -b^2*x"}, times: someTimes}, "x", "c*cos(b*t)"},
	"stiff":      {model{states: []string{"y; 0; -1e7*b*(y - sin(a*t)) + a*cos(a*t)"}, times: someTimes}, "y", "sin(a*t)"},
	"scales apart": {model{states: []string{"big; 1e9; -1e-3*big", "small; 0; 1e-9*b*cos(9*b*t)"}, times: someTimes},
		"small*1e9", "sin(9*b*t)/9"},
	"states at rest": {model{states: []string{"y; a - 0.7; -1e5*(y - (b - 1.9)*sin(9*t)) + (b - 1.9)*9*cos(9*t)"}, times: someTimes},
		"y", "(a - 0.7)*exp(-1e5*t) + (b - 1.9)*sin(9*t)"},
	"root at zero": {model{states: []string{"h; 1; -2*a*sqrt(h)"}, times: someTimes}, "h", "max(0, 1 - a*t)^2"},
	"arrays": {model{let: []string{"k = [u[i]^2 for i in range(3)]", "all = [y, 2*y, 3*y]"}, states: []string{"y; 1; -sum(k[i]*all[i] for i in range(3))/20"}, times: someTimes},
		"y", "exp(-t*(u[0]^2 + 2*u[1]^2 + 3*u[2]^2)/20)"},
	"first rows": {model{states: []string{"y; dose; -a*y/dose"}, times: []float64{2, 1, 0, 3, 1}, groups: []float64{1, 0, 1, 0, 1}},
		"y", "(1 if dose % 2 else 2)*exp(-a*t/(1 if dose % 2 else 2))"},
	"events": {model{states: []string{"y; 0; -a*y"}, events: []string{"[0, 2]; y = y + b", "2; y = 3*y"}, times: someTimes},
		"y", "b*exp(-a*t) if t < 2 else 3*b*(exp(-a*t) + exp(-a*(t - 2)))"},
	"an exchange":     {model{states: []string{"x; a; 0", "y; b; 0"}, events: []string{"1; x = y; y = x"}, times: someTimes}, "x - y", "a - b if t < 1 else b - a"},
	"rounded times":   {model{states: []string{"y; 0; 0"}, events: []string{"[0.1*i for i in range(1, 9)]; y = y + a"}, times: []float64{0.3, 0.7}}, "y", "10*t*a"},
	"a moving event":  {model{states: []string{"y; 1; -a*y"}, events: []string{"b; y = c*y + t"}, times: someTimes}, "y", "exp(-a*t) if t < b else (c*exp(-a*b) + b)*exp(-a*(t - b))"},
	"a short pulse":   {model{states: []string{"y; 0; 1e6*a if 2.5 < t <= 2.500001 else 0"}, times: someTimes}, "y", "a if t > 2.5 else 0"},
	"periodic pulses": {model{states: []string{"y; 0; 1e4*a if t % 0.5 < 1e-4 else 0"}, times: someTimes}, "y", "2*t*a"},
	"a smooth pulse":  {model{states: []string{"y; 0; a*exp(-((t - 4.321)/1e-4)^2)/1e-4"}, times: someTimes}, "y", "a*sqrt(pi) if t > 5 else 0"},
	"a moving pulse":  {model{states: []string{"y; 0; 1e4*a if 0 < t - b < c*1e-4 else 0"}, times: someTimes}, "y", "a*c if t > b else 0"},
	"moving switches": {model{states: []string{"y; 0; sum(i + 1 if t > 1.1*u[i] else 0 for i in range(3))"}, times: someTimes},
		"y", "sum((i + 1)*max(0, t - 1.1*u[i]) for i in range(3))"},
	"a switch by a state": {model{states: []string{"y; 0; a if y < b else c"}, times: someTimes}, "y", "a*t if a*t < b else b + c*(t - b/a)"},
	"interp":              {model{states: []string{"y; 0; interp(t, [1, 1.001, 1.002], u) - u[0]"}, to: "3"}, "y", "0.001*(u[1] - u[0]) + 0.0005*(u[2] - u[0]) + 1.998*(u[2] - u[0])"},
	"a moving end":        {model{states: []string{"y; 1; -a*y"}, events: []string{"[1, 5]; y = 2*y"}, to: "b + c"}, "y + t", "2*exp(-a*(b + c)) + b + c"},
}

func TestStatesAndTheirSlopesMatchClosedForms(t *testing.T) {
	for name, c := range closedForms {
		for _, rough := range []bool{false, true} {
			c.rough = rough
			s := testkit.Must(c.bind())
			var wanted [][]float64
			for value, gradient := range seriesOf(s, c.want).Differentiate(modelGenes) {
				wanted = append(wanted, append([]float64{value}, gradient.Slopes...))
			}
			row := 0
			for value, gradient := range seriesOf(s, c.got).Differentiate(modelGenes) {
				for j, got := range append([]float64{value}, gradient.Slopes...) {
					tolerance := pick(rough, 50*pick(j == 0, roughStates.Tolerance, roughSlopes.Tolerance), pick(j == 0, 1e-8, 2e-6))
					if rough && j > 0 && name == "states at rest" {
						continue // A search's steps answer only for the states.
					}
					if want := wanted[row][j]; !(math.Abs(got-want) <= tolerance*max(1, math.Abs(want))) {
						t.Errorf("%s (rough: %t): number %d of row %d is %v, not %v", name, rough, j, row, got, want)
					}
				}
				row++
			}
			if row != len(wanted) {
				t.Errorf("%s has %d rows, not %d", name, row, len(wanted))
			}
		}
	}
}

func TestALongChainFromZeroIsAccurate(t *testing.T) {
	m := model{states: []string{"y0; 1; -10*b*y0"}, times: []float64{1, 3, 5}}
	for i := 1; i < 60; i++ {
		m.states = append(m.states, fmt.Sprintf("y%d; 0; 10*b*(y%d - y%[1]d)", i, i-1))
	}
	s := testkit.Must(m.bind())
	want := seriesOf(s, "exp(59*log(10*b*t) - 10*b*t - lgamma(60))").All(modelGenes)
	for row, got := range seriesOf(s, "y59").All(modelGenes) {
		if !(math.Abs(got-want[row]) <= 1e-9*want[1]) {
			t.Errorf("row %d is %v, not %v", row, got, want[row])
		}
	}
}

func TestATrajectoryIsDifferentiatedOnlyByItsOwnGenes(t *testing.T) {
	s := testkit.Must(model{states: []string{"y; 1; -u[dose - 1]*y"}, times: []float64{1, 2}, groups: []float64{0, 1}}.bind())
	var genes []int
	for _, gradient := range seriesOf(s, "y").Differentiate(modelGenes) {
		genes = append(genes, gradient.Genes...)
	}
	if !slices.Equal(genes, []int{3, 4}) {
		t.Errorf("the rows depend on the genes %v", genes)
	}
}

func TestAFailureSaysWhenAndWhy(t *testing.T) {
	for state, want := range map[string]string{
		"y; 1; y^2/2.5":                  "at time 2.5, where y or its rate grows without bound",
		"y; 1; log(2.5 - t + 0*y)":       "at time 2.5, where the rate of y is not finite",
		"y; log(-a); 1":                  "at time 0, where y is given a value that is not finite",
		"y; 1; sqrt(-a)":                 "at time 0, where the rate of y is not finite",
		"y; 2.2; -1 if y > 0.1 else 1e3": "used up its steps",
	} {
		s := testkit.Must(model{states: []string{state}, times: someTimes}.bind())
		y := seriesOf(s, "y")
		if got := y.program.Failure(modelGenes); !strings.Contains(got, want) || !math.IsNaN(y.All(modelGenes)[6]) {
			t.Errorf("%s: the failure is %q, and the states are %v", state, got, y.All(modelGenes))
		}
	}
}

func TestEquationsWithNoMeaningAreRefused(t *testing.T) {
	decay := []string{"y; 1; -a*y"}
	for want, m := range map[string]model{
		"the time on row 1 is -1, which is before ode.from": {states: decay, times: []float64{1, -1}},
		"a start cannot use a state":                        {states: []string{"x; 1; 0", "y; x; 0"}, to: "1"},
		"cannot depend on a state":                          {states: decay, events: []string{"y; y = 0"}, to: "1"},
		"before the integration begins":                     {states: decay, events: []string{"-1; y = 0"}, to: "1"},
		"ode.to is -1":                                      {states: decay, to: "-1"},
		"ode.to cannot depend":                              {states: decay, to: "t"},
		"the index of \"u\" reaches 3":                      {states: []string{"y; 1; sum(u[i + 1]*y for i in range(3))"}, to: "1"},
		"cannot depend on the time":                         {states: []string{"y; 1; sum(a for i in range(floor(t)))"}, times: someTimes},
		"at most 64 times":                                  {states: decay, events: []string{"[a*i for i in range(99)]; y = 0"}, to: "1"},
		"the rates switch more than":                        {states: []string{"y; 1; floor(1e9*t)"}, to: "1"},
	} {
		if _, err := m.bind(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
