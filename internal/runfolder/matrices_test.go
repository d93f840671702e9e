package runfolder

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestAFolderOutlivesItsMatrixFiles(t *testing.T) {
	original, out := filepath.Join(t.TempDir(), "m.csv"), &Folder{Path: t.TempDir()}
	testkit.Check(t, out.prepareState())
	testkit.Check(t, os.WriteFile(original, []byte("a;b\n0;1\n0,1;1e-300\n2,5;3\n"), 0o600))
	first := testkit.Must(task.New(&spec.Run{
		Variables: []spec.Variable{{Name: "a", Max: 1}}, Minimize: spec.Objective{Formula: "a*D[1][0] + v[1]"},
		Let: []spec.Definition{
			{Name: "D", Matrix: &spec.Matrix{File: original, Header: new(true)}}, {Name: "v", Matrix: &spec.Matrix{Numbers: []float64{1.25, 1.0 / 3}}},
		},
	}))
	testkit.Check(t, out.saveRun(first, spec.Result{}))
	testkit.Check(t, os.Remove(original))
	if again := testkit.Must(task.New(testkit.Must(ReadRun(out.Path)))); again.Digest != first.Digest {
		t.Errorf("the folder holds another problem:\n%s", again.Run.YAML())
	}
}
