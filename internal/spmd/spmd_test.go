package spmd

import (
	"strings"
	"testing"
)

// internal/verify runs translations on a device, beside their scalar sources.

func translate(before, body string) (Translation, error) {
	return Translate(before+"\ndouble f(double x, global const double *data, int rows) {"+body+"}", "f", []Argument{{Varying: true}, {Space: global}, {}}, 64)
}

func TestWhatCannotBeVectorisedIsRefused(t *testing.T) {
	for _, c := range []struct{ before, body, reason string }{
		{"", "double a[4] = {0}; a[(int)x] = 1; return a[0];", "an assignment at an index"},
		{"", "global const double *p = data; if (x > 0) p++; return *p;", "a pointer that depends"},
		{"", "return *(data + (int)x);", "no number"},
		{"", "return *(long *)&x;", "a conversion"},
		{"", "switch (rows) { case 1: return x; } return 0;", "switch"},
		{"", "if (x > 0) goto end; x++; end: return x;", "goto"},
		{"", "return length(x);", "the function length"},
		{"", "double a[10000]; for (int i = 0; i < rows; i++) a[i] = x; return a[1];", "bytes"},
		{"", "double2 v = x; return v.x;", "source:2"},
		{"typedef union { double a; long b; } both;", "both u; u.a = x; return u.b;", "the type"},
		{"double g(double x) { return x > 0 ? g(x - 1) : x; }", "return g(x);", "recursion"},
		{"#include \"spmd.go\"", "return x;", "not found"},
	} {
		if _, err := translate(c.before, c.body); err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%s: got the error %v, want %q", c.body, err, c.reason)
		}
	}
}

func TestACounterVariesOnlyIfALaneThatHasLeftItsLoopCanSeeIt(t *testing.T) {
	for body, varies := range map[string]bool{
		"for (int i = 0; i < rows; i++) { if (x > data[i]) break; x *= 2; } return x;":    false,
		"int i; for (i = 0; i < rows; i++) if (x > data[i]) return i; return i;":          false,
		"int i; for (i = 0; i < rows; i++) { if (x > data[i]) continue; x++; } return i;": false,
		"int i; for (i = 0; i < rows; i++) if (x > data[i]) break; return i;":             true,
		"int i = 0; while (i < x) i++; return i;":                                         true,
	} {
		translation, err := translate("", body)
		if got := strings.Contains(translation.Source, "VEC(int) spmd_i_"); err != nil || got != varies {
			t.Errorf("%s: varies is %v, with the error %v", body, got, err)
		}
	}
}
