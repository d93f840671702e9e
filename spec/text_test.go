package spec

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

func resolveVariable(variable string) (*Run, error) {
	run, err := Parse("test", []byte("minimize: 1\nvariables:\n  s: "+variable))
	if err != nil {
		return nil, err
	}
	return run.Resolve()
}

func TestChoicesAreTextAsTypedAndReadBackTheSame(t *testing.T) {
	for variable, want := range map[string][]string{
		"{choices: [sgd, adam], start: adam}":           {"sgd", "adam"},
		"{choices: [a, b], count: 3, start: [b, a, b]}": {"a", "b"},
		"{choices: only}":                               {"only"},
		"{choices: [yes, no, on, off, none, inf, nan]}": {"yes", "no", "on", "off", "none", "inf", "nan"},
		"{choices: [d, e, pi, E]}":                      {"d", "e", "pi", "E"},
		`{choices: ["1", '1e3', "true", "null", auto]}`: {"1", "1e3", "true", "null", "auto"},
		"{choices: [3x3, 10%, Nelder-Mead]}":            {"3x3", "10%", "Nelder-Mead"},
		"{type: Text, choices: [007, 1e3, pi, null]}":   {"007", "1e3", "pi", "null"},
		`{choices: ["a, b", 'say "x"', 'C:\new', "#1", "- x", "k: v", " é\u00a0😀", "می\u200cرود", "it's", "{s}"]}`: {
			"a, b", `say "x"`, `C:\new`, "#1", "- x", "k: v", " é\u00a0😀", "می\u200cرود", "it's", "{s}",
		},
	} {
		run, err := resolveVariable(variable)
		if err != nil {
			t.Errorf("%s: %v", variable, err)
			continue
		}
		stored := testkit.Must(testkit.Must(Parse("stored", run.YAML())).Resolve())
		if got := run.Variables; !slices.Equal(got[0].Texts, want) || !reflect.DeepEqual(stored.Variables, got) {
			t.Errorf("%s gives %+v, and is stored as %+v", variable, got, stored.Variables)
		}
	}
}

func TestConstantsAmongChoicesStayNumbers(t *testing.T) {
	v := testkit.Must(resolveVariable(`{choices: [e, pi, 2*pi, "7"]}`)).Variables[0]
	if v.IsText() || !slices.Equal(v.Choices, []float64{math.E, math.Pi, 2 * math.Pi, 7}) {
		t.Errorf("got %+v", v)
	}
}

func TestDoubtfulTextChoicesAreRefused(t *testing.T) {
	for variable, want := range map[string]string{
		"{choices: [0.1, O.2]}":                   `3:17: variables.s.choices mixes the number 0.1 with the text "O.2"`,
		"{choices: [auto, 2*pi]}":                 `add "type: text"`,
		"{choices: [1e999]}":                      "must be a finite number",
		"\n    choices:\n    - 1,5\n    - 2,5":    "its decimal mark is a point",
		"{choices: [True, False]}":                `as the text "True"; if that is meant, put it in quotes`,
		"{choices: [l1, null]}":                   `as the text "null"`,
		`{choices: [a, ""]}`:                      "has an empty text",
		`{choices: [a, "\u200b"]}`:                "has an empty text",
		"\n    choices:\n    - a\n    -\n    - b": "variables.s.choices",
		"{choices: [a, b, a]}":                    `has "a" twice`,
		`{choices: ["\u00e9", "e\u0301"]}`:        `both "\u00e9" and "e\u0301"`,
		`{choices: ["a\0"]}`:                      "a control character",
		"{choices: [a, [b]]}":                     "a list of single values",
		"{choices: [adam, sgd], start: adan}":     `"adan" is not among the choices (did you mean "adam"?)`,
		"{choices: [adam, sgd], start: 1}":        `"1" is not among the choices`,
		"{choices: [a, b], type: integer}":        "cannot stand beside type: integer",
		"{choices: [a, b], scale: log}":           "cannot stand beside choices",
		"{choices: [a, b], max: 5}":               "cannot stand beside choices",
		"{type: text}":                            "needs choices",
	} {
		if _, err := resolveVariable(variable); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", variable, err, want)
		}
	}
}

func TestTextValuesSurviveJSON(t *testing.T) {
	texts := []string{"adam", `"sgd"`, "1"}
	variables := []Variable{{Name: "one", Texts: texts}, {Name: "many", Texts: texts, Count: 2}, {Name: "each", Texts: texts, Labels: []string{"p", "q"}}}
	point := Values{variables[0].Value([]float64{2}), variables[1].Value([]float64{1, 0}), variables[2].Value([]float64{2, 1})}
	text := testkit.Must(json.Marshal(point))
	if want := `{"one":"1","many":["\"sgd\"","adam"],"each":{"p":"1","q":"\"sgd\""}}`; string(text) != want {
		t.Errorf("got %s, want %s", text, want)
	}
	var read Values
	testkit.Check(t, json.Unmarshal(text, &read))
	for _, v := range variables {
		if got := testkit.Must(v.NumbersIn(read)); !slices.Equal(got, point.Array(v.Name)) {
			t.Errorf("%s comes back as %v", v.Name, got)
		}
	}
	for _, p := range []Values{point, read} {
		if p.Text("one") != "1" || p.Per("each").Text("q") != `"sgd"` || p.Texts("many")[1] != "adam" || p.Text("many") != "" || !math.IsNaN(p.Number("one")) {
			t.Errorf("%+v is misread", p)
		}
	}
	if err := json.Unmarshal([]byte(`{"x": [1, "a"]}`), &read); err == nil {
		t.Error("a mix of numbers and text was read")
	}
}
