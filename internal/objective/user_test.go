package objective

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestOpenCLRunsOnVectorsWhereTheDriverReadsItAlike(t *testing.T) {
	const kernel = `kernel void is_on_vectors(global uint *out) {
		#ifdef USER_ON_VECTORS
		*out = 1;
		#else
		*out = 0;
		#endif
	}`
	for before, want := range map[string]uint32{
		"#ifndef M_PI\n#define M_PI 3\n#endif\n#ifdef VERBOSE\n#endif\n": 1,
		"#define NEW (__OPENCL_VERSION__ > 100)\n#if NEW\n#endif\n":      0,
		"#undef SKERRY_VECTORISE\n":                                      0,
		"real unknown_to_the_parser(float2 point) { return point.x; }\n": 0,
	} {
		path := filepath.Join(t.TempDir(), "cost.cl")
		testkit.Check(t, os.WriteFile(path, []byte(before+userCode), 0o600))
		e := For(testkit.Must(tasktest.Load(t, "variables: {a: [0, 1]}\nminimize:\n  opencl: "+path, []string{"t,y", "1,2", "3,4"})), 32)
		q := clgpu.Open(testkit.Must(clgpu.Fastest("cpu")))
		out := clgpu.NewBuffer[uint32](q, 1)
		q.Build("user", clgpu.Dialect{Bits: 32, Lanes: 8, Preface: e.Preface}, "#define GENES 1\n#define CODED 0\n"+e.Source+kernel).
			Kernel("is_on_vectors").Launch(1, 1, out)
		if got := out.Read(0, 1)[0]; q.Err() != nil || got != want {
			t.Errorf("%q: on vectors is %d, with the error %v", before, got, q.Err())
		}
		q.Close()
	}
}
