package runfolder

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

const format1, format2 = "../../e2e/testdata/format-1/interrupted/", "../../e2e/testdata/format-2/"

func asJSON(text []byte) (value map[string]any) {
	if err := json.Unmarshal(text, &value); err != nil {
		panic(err)
	}
	return value
}

func TestNoFieldOfAReleasedStateOrResultIsLost(t *testing.T) {
	for _, kind := range []string{
		format1 + "formula", format1 + "fit", format1 + "program", format1 + "discovery",
		format2 + "lockstep", format2 + "discovery", format2 + "front", format2 + "ordering", format2 + "fit", format2 + "program", format2 + "each",
	} {
		p := testkit.Must(task.New(testkit.Must(spec.Load(kind + "/problem.yaml"))))
		out := &Folder{Path: kind + "/out"}
		s := testkit.Must(out.findState(p, false))
		tracker, outdated := convergence.Resume(p, s.Tracker)
		if s.Tracker.Islands[0].Generation > 0 { // Otherwise a resume counts the evaluations as earlier ones.
			s.Tracker = tracker.Stored()
		}
		got, want := asJSON(testkit.Must(s.Encode()))["state"], asJSON(testkit.Must(os.ReadFile(out.file(stateFile(s.Serial)))))["state"]
		if outdated || !reflect.DeepEqual(got, want) {
			t.Errorf("the state of the %s\nwas %v\nis  %v", kind, want, got)
		}
		got, want = asJSON(testkit.Must(json.Marshal(testkit.Must(ReadResult(out.Path))))), asJSON(testkit.Must(os.ReadFile(out.file(resultFile))))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("the result of the %s\nwas %v\nis  %v", kind, want, got)
		}
	}
}

func TestOnlyWhatSkerryWroteIsTouched(t *testing.T) {
	out := &Folder{Path: t.TempDir()}
	run := testkit.Must(testkit.Must(spec.Parse("test", []byte("{variables: {x: [0, 1]}, minimize: x}"))).Resolve())
	testkit.Check(t, out.prepareState())
	read := func(name string) string { return string(testkit.Must(os.ReadFile(out.file(name)))) }
	testkit.Check(t, os.WriteFile(out.file(stateFolder, ".gitignore"), []byte("*"), 0o600))
	testkit.Check(t, out.prepareState())
	if read(filepath.Join(stateFolder, ".gitignore")) != "*" {
		t.Error("a dot-file has changed")
	}

	for name, old := range map[string][]byte{"format 1": run.YAML(), "its own": nil} {
		if old != nil {
			testkit.Check(t, os.WriteFile(out.file(runFile), old, 0o600))
		}
		testkit.Check(t, out.saveRunFile(run, spec.Result{Version: name}))
		if !strings.Contains(read(runFile), name) {
			t.Errorf("a run file of %s was not brought up to date", name)
		}
	}
	own := read(runFile)
	for _, edited := range []string{own + "# mine\n", "# mine\n" + string(run.YAML()), strings.Replace(own, "max: 1", "max: 1.0", 1)} {
		testkit.Check(t, os.WriteFile(out.file(runFile), []byte(edited), 0o600))
		testkit.Check(t, out.saveRunFile(run, spec.Result{Version: "later"}))
		if read(runFile) != edited || !strings.Contains(read(resolvedRunFile), "later") {
			t.Errorf("%s\nbecame\n%s", edited, read(runFile))
		}
	}
}
