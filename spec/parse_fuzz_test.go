package spec

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// FuzzParse wants an Error, or a run that islands can read as it is written out.
func FuzzParse(f *testing.F) {
	for _, example := range testkit.Must(filepath.Glob("../examples/*.yaml")) {
		f.Add(testkit.Must(os.ReadFile(example)))
	}
	f.Add([]byte(`{"variables": {"x": [0, 1]}, "minimize": "x"}`))
	f.Add([]byte("variables:\n  x: &b {min: 0, max: 2*pi}\n  y: {<<: *b, count: 2}\nlet: {m: [[1], [2]]}\nminimize: >\n  x"))
	f.Fuzz(func(t *testing.T, text []byte) {
		run, err := Parse("run.yaml", text)
		if err == nil {
			run, err = run.Resolve()
		}
		if err != nil {
			if fault := (*Error)(nil); !errors.As(err, &fault) || fault.Error() == "" {
				t.Fatalf("%#v", err)
			}
			return
		}
		if again, err := Parse("run.yaml", run.YAML()); err != nil {
			t.Errorf("%v, in\n%s", err, run.YAML())
		} else if !bytes.Equal(again.YAML(), run.YAML()) {
			t.Errorf("%s\nis read back as\n%s", run.YAML(), again.YAML())
		}
	})
}
