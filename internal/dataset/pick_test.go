package dataset

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func readText(t *testing.T, text, csv string) (*spec.Run, symbols.Formulas, Data, error) {
	folder := t.TempDir()
	testkit.Check(t, os.WriteFile(filepath.Join(folder, "d.csv"), []byte(csv), 0o600))
	run := testkit.Must(testkit.Must(spec.Parse(filepath.Join(folder, "run.yaml"), []byte(text+"\ndata: d.csv"))).Resolve())
	f := testkit.Must(symbols.Parse(run))
	data, err := Read(run, f)
	return run, f, data, err
}

func TestARowCountsForTheResponsesThatItHas(t *testing.T) {
	const text = "variables: {k: [0, 9], V: {min: 0, max: 9, per: g}}\nlet: {m: V*u}\nfit: [p ~ k*t, q ~ m]"
	run, f, data, err := readText(t, text, "t,p,q,u,g\n1,2,3,1,a\n2,,3,1,a\n3,6,3,1,\n,8,,1,z\n5,10,3,,a")
	testkit.Check(t, err)
	if got := fmt.Sprint(data.Columns); got != "[{g [0 0 NaN 0] [a]} {u [1 1 1 NaN] []} {p [2 NaN 6 10] []} {t [1 2 3 5] []} {q [3 3 3 3] []}]" {
		t.Error(got)
	}
	for _, want := range []string{"were left out (line 5)", "fit of p, and count only for the others (line 3)", "fit of q, and count only for the others (lines 4, 6)"} {
		if notes := strings.Join(data.Notes(), "\n"); !strings.Contains(notes, want) {
			t.Errorf("the notes lack %q: %s", want, notes)
		}
	}
	scope := testkit.Must(data.RowScope(variablesWithLabels(run, data), f.Let))
	for i, want := range []string{"[1 0 1 1]", "[1 1 0 0]"} {
		if got := fmt.Sprint(scope.Series(data.Complete(scope, f.Let, run.Variables, f.Responses[i].Roots()...)).All(nil)); got != want {
			t.Errorf("response %d counts in %s, want %s", i, got, want)
		}
	}
	_, _, _, err = readText(t, text, "t,p,q,u,g\n1,2,,1,a\n2,3,,1,a")
	if err == nil || !strings.Contains(err.Error(), "no row of the data has every value that the fit of q needs") {
		t.Error(err)
	}
}
