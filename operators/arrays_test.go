package operators

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// A sub-group shares a long sum unevenly, over a table and over a range, while each member stores an array.
func TestStoredArraysInSharedSums(t *testing.T) {
	t.Parallel()
	table := filepath.Join(t.TempDir(), "rows.csv")
	testkit.Check(t, os.WriteFile(table, []byte("k,y\n"+strings.Repeat("0,1.5\n2,-1\n1,4\n", 367)), 0o600))
	r := newRig(t, likeGPU, staged, algorithm("name: de"), "population={size: 8, demes: 1}", "variables.x.count=3", "data="+table,
		`let={z: "[x[i] - x[(i + 1) % 3] for i in range(3)]"}`,
		"minimize=sum((y[i] - z[k[i]])^2 for i in range(len(y))) + sum(i*z[i % 3]^2 for i in range(2203, 0, -2))")
	for _, m := range r.advance(2).all() {
		if want := r.problem.Score(m.genes).Cost; !testkit.Near(m.cost, want, 1e-12) {
			t.Fatalf("%v costs %v, not %v", m.genes, m.cost, want)
		}
	}
}
