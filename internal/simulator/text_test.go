package simulator

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestRepliesAreReadAsLanguagesPrintThem(t *testing.T) {
	for line, want := range map[string]string{
		" 1.5\r": "{1.5 []}", "1.5D+03": "{1500 []}", "-.25e1": "{-2.5 []}", "0.1-100": "{1e-101 []}",
		"-nan": "{NaN []}", "nan(ind)": "{NaN []}", "-Infinity": "{-Inf []}", "inf": "{+Inf []}", "1e999": "{+Inf []}",
		`{"cost": 1.5, "constraints": [-0.2, 0.1]}`: "{1.5 [-0.2 0.1]}",
		`{"cost": NaN, "constraints": [-Infinity]}`: "{NaN [-Inf]}",
		`{"cost": 2, "constraints": null}`:          "{2 []}",
		`{"cost": 2, "ok": true, "mesh": {"cells": [1, 2]}, "log": "a: {b}", "consumption": 4, "constants": 1}`: "{2 []}",
		`{"cost": 2, "constants": [1], "constraints": [3]}`:                                                     "{2 [3]}",
	} {
		if reply, err := parseReply(line); err != nil || fmt.Sprintf("{%v %v}", reply.Cost, reply.Constraints) != want {
			t.Errorf("%q gave %v, %v; want %s", line, reply, err, want)
		}
	}
}

func TestGarbledRepliesAreRefused(t *testing.T) {
	for line, want := range map[string]string{
		"1,5": "decimal point", "1 2": "one number", "1_0": "one number", "12-100": "one number",
		`{"cost": 1,5}`: "one number", `{"cost": null}`: "one number", `{"cost": 1} 2`: "one number",
		`{"cost": 1, "constraints": [null]}`:   "one number",
		`{"constraints": [1]}`:                 `no "cost"`,
		`{"cost": 1, "constraint": [1]}`:       `did you mean "constraints"`,
		`{"cost": 1, "Constraint": 1}`:         `did you mean "constraints"`,
		`{"cost": 1, "cons": [1]}`:             `did you mean "constraints"`,
		`{"cost": 1, "ineq_constraints": [1]}`: `did you mean "constraints"`,
		`{"Cost": 1}`:                          `did you mean "Cost"`,
	} {
		_, err := parseReply(line)
		wantError(t, err, "garbled", want)
	}
}

func TestPlaceholdersAreFilled(t *testing.T) {
	names := []string{"n", "x"}
	point := spec.Values{
		{Name: "n", Numbers: []float64{1e21}},
		{Name: "x", Numbers: []float64{1.0 / 3, math.Copysign(0, -1), -2.5e-9}, IsArray: true},
	}
	got := testkit.Must(fill([]string{"--n={n}", "{x}", `{"a": {x[2]}}`, "{other} {}"}, names, point))
	want := []string{"--n=1000000000000000000000", "0.3333333333333333,0,-2.5e-09", `{"a": -2.5e-09}`, "{other} {}"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, argument := range []string{"{x[3]}", "{x[-1]}"} {
		_, err := fill([]string{argument, "{n}"}, names, point)
		wantError(t, err, argument, "from 0 to 2")
	}
}

func TestATextFillsItsPlaceholderAsItIs(t *testing.T) {
	texts := []string{`a b; "$1" {s}`, "c,d", "e"}
	one, many := spec.Variable{Name: "s", Texts: texts}, spec.Variable{Name: "u", Texts: texts, Count: 2}
	point := spec.Values{one.Value([]float64{0}), many.Value([]float64{1, 2})}
	got := testkit.Must(fill([]string{"--s={s}", "{u}", "{u[0]}"}, []string{"s", "u"}, point))
	if want := []string{"--s=" + texts[0], `"c,d",e`, "c,d"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFindSaysWhatToMend(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{"good": "#!/bin/sh\n", "bare": "echo 1\n", "crlf": "#!/bin/sh\r\n", "lost": "#!/no/such\n"} {
		testkit.Check(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o700))
	}
	testkit.Check(t, os.WriteFile(filepath.Join(folder, "plain"), nil, 0o600))
	check := func(command ...string) error {
		return Find(Config{Command: command, Folder: folder, Names: []string{"rate"}})
	}
	testkit.Check(t, check("./good", "{rate}", "{print}", "${date}"))
	wantError(t, check(), "names no program")
	wantError(t, check("./good", "{rates}"), `did you mean "rate"`)
	wantError(t, check("./good", "--speed={velocity}"), "{velocity}", "no argument holds {rate}")
	testkit.Check(t, check("./good", "BEGIN { n = 1 } {print}"))
	for program, want := range map[string]string{
		"good": "write ./good", "absent-program": "not on PATH", "./absent": "no file", "./plain": "chmod +x", "./": "is a folder",
		"sh good": "each argument", "./bare": "#!/bin/sh", "./crlf": "line endings", "./lost": "/no/such",
	} {
		wantError(t, check(program), want)
	}
}

func TestAShellsOwnBracesStay(t *testing.T) {
	got := testkit.Must(fill([]string{"x={x}; echo ${x}"}, []string{"x"}, spec.Values{{Name: "x", Numbers: []float64{1.5}}}))
	if got[0] != "x=1.5; echo ${x}" {
		t.Errorf("got %q", got)
	}
}
