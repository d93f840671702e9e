package stored

import (
	"archive/zip"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

var writeFixtures = flag.Bool("write-fixtures", false, "write the fixtures of format 2 again, as scripts/fixtures does")

func fieldsOfEngine[T Population | Graphs | Orderings | Fronts](name string, snapshot []byte) []string {
	return testkit.Fields(name, testkit.Must(ReadSnapshot[T](snapshot)))
}

// Each .fields file lists what the release read from the checkpoint beside it.
func TestNoFieldOfAReleasedCheckpointIsLost(t *testing.T) {
	for fixture, engineFields := range map[string]func(string, []byte) []string{
		"format-1/formula": fieldsOfEngine[Population], "format-1/fit": fieldsOfEngine[Population],
		"format-1/program": fieldsOfEngine[Population], "format-1/discovery": fieldsOfEngine[Graphs],
		"format-2/lockstep": fieldsOfEngine[Population], "format-2/discovery": fieldsOfEngine[Graphs],
		"format-2/front": fieldsOfEngine[Fronts], "format-2/ordering": fieldsOfEngine[Orderings],
	} {
		path, isWritten := "testdata/"+fixture, *writeFixtures && strings.HasPrefix(fixture, "format-2")
		if isWritten {
			testkit.Check(t, os.WriteFile(path+".checkpoint", checkpointOf(fixture), 0o600))
		}
		island, snapshots, err := ReadCheckpoint(testkit.Must(os.ReadFile(path + ".checkpoint")))
		testkit.Check(t, err)
		got := testkit.Fields("island", island)
		for k, snapshot := range snapshots {
			got = append(got, engineFields(fmt.Sprintf("engines[%d]", k), snapshot)...)
		}
		if isWritten {
			testkit.Check(t, os.WriteFile(path+".fields", []byte(strings.Join(got, "\n")+"\n"), 0o600))
		}
		for want := range strings.Lines(string(testkit.Must(os.ReadFile(path + ".fields")))) {
			if !slices.Contains(got, strings.TrimSuffix(want, "\n")) {
				t.Errorf("%s has lost %s", fixture, want)
			}
		}
	}
}

// checkpointOf returns the newest checkpoint of the first island in one of the stored runs.
func checkpointOf(run string) []byte {
	archive := testkit.Must(zip.OpenReader("../../e2e/testdata/" + run + "/out/checkpoints.zip"))
	defer archive.Close()
	return testkit.Must(fs.ReadFile(archive, archive.File[0].Name))
}
