package task

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// bitsTable writes a table of so many rows, whose columns a to h are the bits of the row's number.
func bitsTable(t *testing.T, rows int) string {
	text := "a,b,c,d,e,f,g,h\n"
	for row := range rows {
		text += strings.Join(strings.Split(fmt.Sprintf("%08b", row), ""), ",") + "\n"
	}
	path := filepath.Join(t.TempDir(), "bits.csv")
	testkit.Check(t, os.WriteFile(path, []byte(text), 0o600))
	return "data: " + path + "\n"
}

func TestWhichRunsPreferTheCPU(t *testing.T) {
	const (
		variables = "variables: {x: {min: -5, max: 5, count: 20}}\n"
		formula   = variables + "minimize: sum(c^2 - cos(9*c) for c in x)\n"
	)
	discover := func(rows int, kind string) string {
		return bitsTable(t, rows) + "discover: {target: h, inputs: [f, g], kind: " + kind + "}"
	}
	for text, want := range map[string]bool{
		formula:                                 false,
		formula + "stop: {evaluations: 1000}":   false,
		variables + "minimize: {command: [sh]}": true,
		discover(8, "circuit"):                  true,
		discover(64, "circuit"):                 false,
		discover(60, "regression"):              true,
		discover(250, "regression"):             false,
		discover(60, "classification"):          false,
	} {
		task := testkit.Must(New(testkit.Must(spec.Parse("run.yaml", []byte(text)))))
		if reason := task.PrefersCPU(); (reason != "") != want {
			t.Errorf("the reason is %q for\n%s", reason, text)
		}
	}
}
