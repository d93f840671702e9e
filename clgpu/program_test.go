package clgpu

import (
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestPoCLNeedsClangsHeaderOnlyForOtherBuiltins(t *testing.T) {
	q := open(t)
	out := NewBuffer[uint32](q, 1)
	for _, c := range []struct {
		dialect  Dialect
		call     string
		declared bool
	}{
		{Dialect{Bits: 32, Lanes: 1}, "mul_hi(28u, 1u << 30)", true},
		{Dialect{Bits: 32, Lanes: 8}, "popcount(127u)", true},
		{Dialect{Bits: 32, Lanes: 16}, "hadd(6u, 8u)", false},
	} {
		p := q.Build("test", c.dialect, "kernel void set(global uint *to) {\n#ifdef DECLARE_BUILTINS\n*to = 100;\n#endif\n*to += "+c.call+"; }")
		out.Write(0, []uint32{0})
		p.Kernel("set").Launch(1, 1, out)
		want := uint32(7)
		if c.declared && q.device.Platform == poclPlatform {
			want += 100
		}
		if got := out.Read(0, 1)[0]; got != want {
			t.Errorf("%s gave %d, want %d", c.call, got, want)
		}
	}
	testkit.Check(t, q.Err())
}
