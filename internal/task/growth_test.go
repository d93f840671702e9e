package task

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// repeated joins n copies of a text, in which # is the copy's number and @ the next.
func repeated(n int, text, between string) string {
	copies := make([]string, n)
	for i := range copies {
		copies[i] = strings.ReplaceAll(strings.ReplaceAll(text, "#", strconv.Itoa(i)), "@", strconv.Itoa(i+1))
	}
	return strings.Join(copies, between)
}

// largeRuns are run files with n of something, by its name, and their tables.
func largeRuns(n int) (runs, tables map[string]string) {
	table := func(rows, columns int) string {
		return repeated(columns, "k#", ",") + strings.Repeat("\n"+repeated(columns, "@.5", ","), rows)
	}
	const one = "variables: {a: [0, 1]}\n"
	variables := func(n int, name string) string { return "variables:\n" + repeated(n, "  "+name+"#: [0, 1]\n", "") }
	return map[string]string{
		"variables":   variables(n, "x") + "minimize: " + repeated(n, "x#", "+"),
		"greek":       variables(n, "µ") + "minimize: " + repeated(n, "μ#", "+"),
		"braces":      "variables: {" + repeated(n, "x#: [0, 1]", ", ") + "}\nminimize: x0",
		"let":         one + "let:\n  v0: a\n" + repeated(n, "  v@: v#*a + 1\n", "") + fmt.Sprint("minimize: v", n),
		"functions":   one + "let:\n" + repeated(n, "  f#(v): v*#\n", "") + "minimize: " + repeated(n, "f#(a)", "+"),
		"list":        one + "let:\n  v:\n" + repeated(n, "    - #\n", "") + "minimize: sum(a*c for c in v)",
		"fit":         one + "data: {file: d.csv, where: k0 > v0}\nlet:\n  v0: 0\n" + repeated(n, "  v@: v#*a + 1\n", "") + fmt.Sprint("fit: k0 ~ v", n),
		"program":     one + "let:\n" + repeated(n, "  v#: #\n", "") + "minimize: {command: [echo]}",
		"constraints": variables(n/15+1, "x") + "minimize: x0\nsubject_to:\n" + repeated(n/15, "  - x# + x@ <= 1.5\n", ""),
		"wide":        one + "data: tall.csv\nfit: k0 ~ a*(" + repeated(n/30, "k#", "+") + ")",
		"columns":     one + "data: d.csv\nfit: k0 ~ a*(" + repeated(n/2, "k#", "+") + ")",
		"renamed":     one + "data:\n  file: d.csv\n  where: q0 > 0\n  columns:\n" + repeated(n/2, "    q#: K#\n", "") + "fit: q0 ~ a*(" + repeated(n/2, "q#", "+") + ")",
	}, map[string]string{"d.csv": table(3, n/2), "tall.csv": table(300, n/30)}
}

// BenchmarkGrowth goes from a run file to the files of an answer. The time for each item should not grow with their number.
func BenchmarkGrowth(b *testing.B) {
	for _, n := range []int{3000, 30_000} {
		folder := b.TempDir()
		runs, tables := largeRuns(n)
		for name, table := range tables {
			testkit.Check(b, os.WriteFile(filepath.Join(folder, name), []byte(table), 0o600))
		}
		for _, name := range slices.Sorted(maps.Keys(runs)) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					t := testkit.Must(New(testkit.Must(spec.Parse(filepath.Join(folder, "run.yaml"), []byte(runs[name])))))
					t.Run.YAML()
					a := t.Describe(core.Finds{Best: new(t.Problem.Score(t.Bounds.Lower))})
					testkit.Must(a.Variables.MarshalJSON())
					for _, file := range t.Files(spec.Result{Variables: a.Variables}) {
						testkit.Check(b, file.Write(io.Discard))
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/item")
			})
		}
	}
}
