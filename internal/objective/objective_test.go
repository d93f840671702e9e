package objective

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

const userCode = "real cost(variables v, table d) { return v.a * d.t[d.rows - 1] + d.y[0]; }"

// evaluatorOf loads a run file beside a table of so many rows, with the numbers in the places of P, Q and R.
func evaluatorOf(t *testing.T, text string, rows int, numbers ...string) Evaluator {
	folder, table := t.TempDir(), []string{"t,y"}
	for i := range rows {
		table = append(table, fmt.Sprintf("%d,%d", i+1, 1+i*rows%7))
	}
	testkit.Check(t, os.WriteFile(filepath.Join(folder, "d.csv"), []byte(strings.Join(table, "\n")), 0o600))
	testkit.Check(t, os.WriteFile(filepath.Join(folder, "cost.cl"), []byte(userCode), 0o600))
	text = strings.NewReplacer("P", numbers[0], "Q", numbers[1], "R", numbers[2]).Replace(text)
	text = "variables: {a: [0, 5], k: {choices: [1, 3]}, x: {min: 0, max: 1, count: 4}}\n" + text
	return For(testkit.Must(task.New(testkit.Must(spec.Parse(filepath.Join(folder, "run.yaml"), []byte(text))))), 32)
}

func TestOtherRowsAndNumbersAreNoNewKernel(t *testing.T) {
	for _, text := range []string{
		"data: d.csv\nfit: y ~ a*exp(-k*t)",
		"data: d.csv\nlet: {p: P, w: [P, Q, R, 1]}\nfit: y ~ a*log(t + p) + sum(w[i]*x[i]*sqrt(t + i) for i in range(4))\nweight: 1/y",
		"data: d.csv\nlet: {z: '[sum(x)*i + P for i in range(3)]'}\nfit: y ~ z[t % 3]\nsubject_to: [a*t <= 1000*y]",
		"data: d.csv\nlet: {n: len(t), m: mean(y)}\nminimize: sum((y[i + 1] - a*t[i] - m)^2 for i in range(n - 1))/n + y[-1] + y[0]*a",
		"data: d.csv\nlet: {r: '[y[i] - a*t[i] for i in range(len(t))]', l: '[log(c) for c in t]'}\nminimize: sum(r[i]^2*l[i] for i in range(len(r)))",
		"data: d.csv\nminimize: {opencl: cost.cl}\nlet: {p: P}\nsubject_to: ['a*c <= 1000*p for c in t']",
		"let: {p: P, q: Q, r: p*q + R}\nminimize: a*p + a*q + a/r + (p if q > 2 else r) + sum(i*p*x[i] for i in range(4))",
		"let: {m: [[P, Q], [R, 1]], o: [P, Q, R, 4], f(v): P*v + Q}\nminimize: sum(m[i][j]*x[j] for i in range(2) for j in range(2)) + f(o[1]*a) + sum(o) + o[k]",
		"let: {limit: P, area: Q*a*k}\nminimize: a\nsubject_to: [area >= limit, 'x[1] <= 1e4*limit^8', a + k == limit + 1]",
		"let: {hertz: Q}\nminimize: cos(2*pi*hertz*a)",
	} {
		first := evaluatorOf(t, text, 5, "1", "2", "3")
		for _, other := range []Evaluator{evaluatorOf(t, text, 40, "2", "2", "2"), evaluatorOf(t, text, 5000, "0.25", "50", "1e-3")} {
			if other.Preface+other.Source != first.Preface+first.Source {
				t.Errorf("%s\nhas the kernel\n%s\nand then\n%s", text, first.Source, other.Source)
			}
			if strings.Contains(text, "d.csv") && slices.Equal(slices.Concat(other.Data...), slices.Concat(first.Data...)) {
				t.Errorf("%s has the same data for another table", text)
			}
		}
	}
}
