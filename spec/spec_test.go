package spec

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/skerry-ea/skerry/internal/testkit"
)

const minimal = "variables:\n  x: [0, 1]\nminimize: x\n"

func resolve(text string, overrides ...string) (*Run, error) {
	run, err := Parse("/dir/test.yaml", []byte(text), overrides...)
	if err != nil {
		return nil, err
	}
	return run.Resolve()
}

func sameRun(t interface{ Errorf(string, ...any) }, got, want *Run) {
	a, b := *got, *want
	a.origin, b.origin = nil, nil
	if !reflect.DeepEqual(a, b) {
		t.Errorf("got\n%s\nwant\n%s", a.YAML(), b.YAML())
	}
}

const full = `# A comment
data: {file: t.csv, columns: {m: Mass (g)}, missing: ["***", -999]}
variables:
  y: &unit [1e-6, 2*pi]
  N: *unit
  on: {min: -1, max: 1, count: 3}
let:
  w:
    - [1, 2]
    - [3, y]
  r(i, j): >
    w[i][j]
    + 1
maximize: -y^2
algorithm: {name: DE, f: adaptive, cr: 0}
stop: {evaluations: 1e6, time: 90 s, stall: 2m, target: 0, converged: yes}
seed: 18446744073709551615
`

func TestParse(t *testing.T) {
	want := &Run{
		Name: "test", Data: Data{File: "/dir/t.csv", Columns: map[string]string{"m": "Mass (g)"}, Missing: []string{"***", "-999"}},
		Variables: []Variable{{Name: "y", Min: 1e-6, Max: 2 * math.Pi}, {Name: "N", Min: 1e-6, Max: 2 * math.Pi}, {Name: "on", Min: -1, Max: 1, Count: 3}},
		Let:       []Definition{{Name: "w", Formula: "[[1, 2], [3, y]]"}, {Name: "r(i, j)", Formula: "w[i][j] + 1"}},
		Maximize:  Objective{Formula: "-y^2"}, Algorithm: Algorithm{Name: "de", CR: new(0.0)}, Seed: new(uint64(math.MaxUint64)),
		Stop: Stop{Evaluations: 1e6, Time: 90 * time.Second, Stall: Stall{Time: 2 * time.Minute}, Target: new(0.0), Converged: new(true)},
	}
	utf16 := testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(full))
	for _, text := range []string{full, "\ufeff" + strings.ReplaceAll(full, "\n", "\r\n"), utf16, strings.ReplaceAll(full, "  ", "\u00a0 "), "---\n" + full, string(want.YAML())} {
		sameRun(t, testkit.Must(Parse("/dir/test.yaml", []byte(text))), want)
	}
}

func TestJSONIsARunFile(t *testing.T) {
	sameRun(t, testkit.Must(resolve(`{"variables":{"x":[0,1]},"minimize":"x","seed":1}`)), testkit.Must(resolve(minimal, "seed=1")))
}

func TestOverrides(t *testing.T) {
	got := testkit.Must(resolve(minimal+"algorithm: ga\nstop: {target: 1}\nlet: {a: 1, b: 2}",
		"algorithm.elites=0", "variables.x.max=5", "variables.z=[1, 2]", "stop.target=null", "let.a=null", "migration.every=1s", "seed=1", "seed=2"))
	sameRun(t, got, testkit.Must(resolve(
		"{variables: {x: [0, 5], z: [1, 2]}, let: {b: 2}, minimize: x, algorithm: {name: ga, elites: 0}, migration: {every: 1s}, seed: 2}")))
}

func TestAnotherDataFileIsReadInTheSameWay(t *testing.T) {
	got := testkit.Must(resolve(minimal+"data: {file: a.csv, missing: [-999]}", "data=b.csv")).Data
	if want := (Data{File: "/dir/b.csv", Missing: []string{"-999"}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestATabInAValueIsASpace(t *testing.T) {
	if got := testkit.Must(resolve(minimal + "let:\n  c: [12\t15]")).Let[0].Formula; got != "[12 15]" {
		t.Errorf("got %q", got)
	}
}

func TestResolvedRunsResolveToThemselves(t *testing.T) {
	for _, algorithm := range []string{"auto", "de", "ga", "es", "cmaes", "pso", "{name: es, selection: plus, mu: 5, lambda: 20}", "{name: ga, selection: roulette}"} {
		run := testkit.Must(resolve(minimal, "algorithm="+algorithm, "stop.stall=40"))
		sameRun(t, testkit.Must(resolve(string(run.YAML()))), run)
	}
}

func TestAnyTextSurvivesWriting(t *testing.T) {
	text := rapid.OneOf(rapid.StringN(1, 20, -1), rapid.StringMatching(`[-a1 :#'"\[\]{},~*&!|>%@.\\\n]{1,6}`), rapid.SampledFrom([]string{"null", "~", "true"}))
	rapid.Check(t, func(t *rapid.T) {
		run := &Run{Name: text.Draw(t, "name"), Let: []Definition{{Name: text.Draw(t, "head"), Formula: text.Draw(t, "body")}}}
		read, err := Parse("test", run.YAML())
		if err != nil {
			t.Fatal(err)
		}
		sameRun(t, read, run)
	})
}

func TestRefusals(t *testing.T) {
	bomb := "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n"
	for i := range 9 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8))
	}
	for text, want := range map[string]string{
		"":                                                            "test.yaml: the run needs one of",
		"variables:\n\tx: [0, 1]":                                     "not tabs",
		minimal + "let: {c: [1, - 3]}":                                "minus sign",
		minimal + "algorithm: {name: de, p: 0}":                       "above 0",
		minimal + "stop:\n  time: 5   \n":                             ":5:9: stop.time",
		"just words":                                                  "a run file must be a mapping",
		minimal + "algorihtm: ga":                                     `:4:1: unknown key "algorihtm" (did you mean "algorithm"?)`,
		minimal + "stop: {tmie: 1s}":                                  `:4:8: unknown key "stop.tmie" (did you mean "time"?)`,
		minimal + "stop: {time: 60}":                                  ":4:14: stop.time must be a time above zero with its unit",
		minimal + "stop: {generations: 0}":                            "from 1 up",
		minimal + "stop: {target: '0,5'}":                             "must be a finite number",
		minimal + "stop: {evaluations: 50}":                           "less than one generation",
		minimal + "maximize: x":                                       "one objective",
		minimal + "minimize: x":                                       ":4:1: not valid YAML",
		minimal + "---\n" + minimal:                                   "a second starts here",
		minimal + "precision: float16":                                `:4:12: precision cannot be "float16"`,
		minimal + "algorithm: {f: 0.5}":                               "algorithm.f is a setting of de, but the algorithm is auto",
		minimal + "algorithm: {name: de, cr: 2}":                      ":4:27: algorithm.cr must be from 0 to 1",
		minimal + "algorithm: {name: es, mu: 9, lambda: 9}":           "less than lambda",
		minimal + "algorithm: {name: es, selection: roulette}":        "comma or plus",
		minimal + "algorithm: {name: ga, crossover: uniform, eta: 2}": "no effect",
		minimal + "population: {size: 3}":                             "from 4 to",
		minimal + "migration: {every: 1s, generations: 5}":            "choose one",
		minimal + "migration: {migrants: 17}":                         "half of a deme",
		minimal + "let:\n  a:\n    - 1,5":                             ":6:7: \"1,5\" is not one number",
		minimal + "let: {a: }":                                        "let.a must be a number",
		"minimize: x\nvariables: {x: [1, 0]}":                         "variables.x has its min (1) above its max (0)",
		"minimize: x\nvariables: {x: [0, 5, 1]}":                      "must be [min, max]",
		"minimize: x\nvariables: {x: {min: 0, max: 9, type: int}}":    `:2:39: variables.x.type cannot be "int"`,
		"minimize: x\nvariables: {x: {min: 1, max: 9, scale: log10}}": `(did you mean "log"?)`,
		"minimize: x\nvariables: {x: {min: 0}}":                       "variables.x needs a max",
		"minimize: x\nvariables: {x: [0, .inf]}":                      "variables.x.max must be a finite number",
		"minimize: x\nvariables: {my x: [0, 1]}":                      "no name",
		"minimize: x\nvariables: {x: [0, 1e39]}\nprecision: float32":  "within ±1e+36",
		"minimize: x\nvariables: {x: {min: 0, max: 1, count: 40000}}": "from 1 to 32768",
		"fit: y ~ x\nvariables: {x: [0, 1]}":                          "needs a file",
		"a: " + strings.Repeat("[", 100_000):                          "nested",
		strings.Repeat("- ", 100_000):                                 "nested",
		bomb:                                                          "aliases",
		"a: &a [*a]":                                                  "aliases",
		minimal + strings.Repeat("# padding\n", 420_000):              "4 MiB",
	} {
		var fault *Error
		if _, err := resolve(text); !errors.As(err, &fault) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s\ngot  %.300v\nwant %s", text, err, want)
		}
	}
	for override, want := range map[string]string{"seed": "key.path=value", "stop.tme=1s": `--set stop.tme=1s: unknown key`, "seed=x": "--set seed=x"} {
		if _, err := resolve(minimal, override); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", override, err, want)
		}
	}
}

func TestVariablesFromGoAreCheckedToo(t *testing.T) {
	for want, v := range map[string]Variable{"x.type": {Type: "Integer"}, "x.scale": {Scale: "ln"}, "x.count cannot be negative": {Count: -1}} {
		v.Name, v.Max = "x", 1
		if _, err := (&Run{Variables: []Variable{v}, Minimize: Objective{Formula: "x"}}).Resolve(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// The fixture is never rewritten: what a release stored must open in every later one.
func TestResultFormat1(t *testing.T) {
	stored := testkit.Must(os.ReadFile("testdata/result-1.json"))
	var r Result
	testkit.Check(t, json.Unmarshal(stored, &r))
	if r.Variables.Number("z") != 0.5 || len(r.Variables.Array("a")) != 1 || r.Islands[0].Received != 20 || r.Stop != StopConverged {
		t.Errorf("read %+v", r)
	}
	if again := string(testkit.Must(json.MarshalIndent(r, "", "  "))) + "\n"; again != string(stored) {
		t.Errorf("written back as\n%s", again)
	}
	if err := json.Unmarshal([]byte(`{"format": 2}`), &r); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("a later format gave %v", err)
	}
}

func TestNoObjectiveIsNull(t *testing.T) {
	text := testkit.Must(json.Marshal(Result{Format: ResultFormat, Objective: math.NaN()}))
	var r Result
	if err := json.Unmarshal(text, &r); err != nil || !strings.Contains(string(text), `"objective":null`) || !math.IsNaN(r.Objective) {
		t.Errorf("%s came back as %v, %v", text, r.Objective, err)
	}
}
