package spec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml/parser"

	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestACommaInsideANumberIsRefused(t *testing.T) {
	for _, text := range []string{
		"variables: {x: {choices: [500, 1,000, 2,500]}}", "variables: {x: {choices: [1,500, 2,500]}}", "variables: {x: {choices: [500,1,000]}}",
		"variables: {x: {choices: [0,5, 1,5]}}", "variables: {x: {choices: [-1,5, 2]}}", "variables: {x: {choices: [1,250,500.5, 7]}}",
		"variables: {x: [1,000]}", "variables: {x: [0, 1,500]}", "variables: {x: [0,05]}", "variables: {x: {min: 0, max: 1,500}}",
		"variables: {x: {min: 0, max: 9, count: 4, start: [0,5, 1,5]}}", "variables:\n  x:\n    max: 1,5",
		"let: {m: [[1, 2], [1.000,5, 3]]}", "let: {a: 1,5}", "data: {file: d.csv, missing: [NA, -9,999]}",
	} {
		if _, err := Parse("test", []byte(text)); err == nil || !strings.Contains(err.Error(), "thousands separator") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestPlainListsNeedNoSpaces(t *testing.T) {
	for text, want := range map[string][]float64{
		"[1,2,3]": {1, 2, 3}, "[100,200,\n  300,400]": {100, 200, 300, 400}, "[0,100]": {0, 100}, "[100,200,300]": {100, 200, 300}, "[ 0,5 ]": {0, 5}, "[-5,5,-3]": {-5, 5, -3},
		"[1,2,3,\n  4,5,6]": {1, 2, 3, 4, 5, 6}, "[0.5,1.5, 2]": {0.5, 1.5, 2}, "[00,06,12]": {0, 6, 12}, "[1,0,0.5]": {1, 0, 0.5},
		"[1, 000]": {1, 0}, "[1,\n  2,\n  3]": {1, 2, 3}, `["1","2", "3"]`: {1, 2, 3}, "[−1, 2×10^3, 1e−3]": {-1, 2000, 1e-3},
	} {
		run := testkit.Must(Parse("test", []byte("variables: {x: {choices: "+text+"}}")))
		if got := run.Variables[0].Choices; !slices.Equal(got, want) {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestMessagesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"minimize: [x, y]":           "one formula, not a list",
		"maximize:\n  - x\n  - y":    "one formula, not a list",
		"variables: {x: [—1, 1]}":    "EM DASH",
		"variables: {x: [“0”, “1”]}": "LEFT DOUBLE QUOTATION MARK",
	} {
		if _, err := Parse("test", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestALongMappingIsReadWhole(t *testing.T) {
	forms := []string{
		"k%d: plain\n", "'k%d': [1,\n  2]\n", "k%d:\n", "k%d: |\n  a: b\n\n  c\n", "k%d:\n- 1\n- a: 2\n  b: 3\n", "# remark\nk%d: {a: 1,\n  b: 2} # more\n",
		"k%d:\n  a: 1\n  b:\n", "k%d: folded\n  on\n", "k%d: &last 7\n", "k%d: *last\n", "\nk%d: >\n  text\n",
	}
	var text strings.Builder
	for i := range (len(forms) + 1) * pieceEntries {
		fmt.Fprintf(&text, forms[i%len(forms)], i)
	}
	long := text.String()
	var plain func(n *node) any
	plain = func(n *node) any {
		values := []any{n.kind, n.text}
		for _, inner := range slices.Concat(n.keys, n.items) {
			values = append(values, plain(inner))
		}
		return values
	}
	for _, whole := range []string{long, "outer:\n  " + strings.ReplaceAll(long, "\n", "\n  ") + "\nafter: 1"} {
		whole = tidy(whole)
		reader := newTreeReader(&source{})
		want := testkit.Must(reader.read(testkit.Must(parser.ParseBytes([]byte(whole), 0)).Docs[0].Body, 0))
		if got := testkit.Must(readTree(&source{}, whole)); !reflect.DeepEqual(plain(got), plain(want)) {
			t.Errorf("%.20q… is read otherwise in pieces", whole)
		}
	}
	for faulty, want := range map[string]string{
		long + "k5: again\n": `"k5" already defined`, "k5: early\n" + long: `"k5" already defined`,
		"a: 1\n---\n" + long: "a second starts here", "a: 1\nb: ]\n" + long: "not valid YAML",
	} {
		if _, err := readTree(&source{}, faulty); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q… gave %v, want %s", faulty, err, want)
		}
	}
}

func TestAnAliasMeansTheLastAnchorAboveIt(t *testing.T) {
	for text, want := range map[string]string{
		"a: &x 1\nb: &x 2\nlast: *x":                     "2",
		"a: &x 1\nb: &list [*x]\nc: &x 2\nlast: *list":   "[1]",
		"a: &list [&x 1]\nb: &x 2\nc: *list\nlast: [*x]": "[2]",
	} {
		tree := testkit.Must(readTree(&source{}, text))
		if got := tree.valueOf("last").formula(); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
