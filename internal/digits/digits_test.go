package digits

import (
	"math"
	"testing"

	"github.com/skerry-ea/skerry/spec"
)

func TestAValueHasTheDigitsThatMatter(t *testing.T) {
	none, wide, unit := math.NaN(), spec.Variable{Min: -1e30, Max: 1e30}, spec.Variable{Max: 1}
	for _, c := range []struct {
		x, standardError float64
		variable         spec.Variable
		want             string
	}{
		{1198.7312345678901, 4.5678, wide, "1198.7 ± 4.6"},
		{0.03000412345, 0.000301, wide, "0.03000 ± 0.00030"},
		{-1.23456, 0.0996, wide, "-1.23 ± 0.10"},
		{123456.7, 1234, wide, "123500 ± 1200"},
		{4.70123456e-7, 1.23e-10, wide, "4.7012e-07 ± 1.2e-10"},
		{0.00312, 12, wide, "0.003 ± 12"},
		{2459000.537123456, 0.00021, wide, "2459000.53712 ± 0.00021"},
		{1700000123.456, 2.5, wide, "1700000123.5 ± 2.5"},
		{3.0000000000000004, 2e-16, wide, "3 ± 2.0e-16"},
		{0.96, 1.1, wide, "1.0 ± 1.1"},
		{-9.996, 0.25, wide, "-10.00 ± 0.25"},
		{0.96, 1.1, unit, "0.96 ± 1.1"},
		{2.5, 0, wide, "2.5 ± 0"},

		{57.83190812345, none, wide, "57.83191"},
		{0.24999999993, none, wide, "0.25"},
		{6.02214076e23, none, wide, "6.022141e+23"},
		{2459000.537123456, none, wide, "2459000.5371"},
		{2459000.537123456, none, spec.Variable{Min: 2459000, Max: 2459001}, "2459000.537123"},
		{1700000123.456, none, wide, "1700000123.46"},
		{1700000123456.7, none, wide, "1700000123457"},
		{123456789012345, none, wide, "123456789012345"},
		{math.Copysign(0, -1), none, wide, "0"},
		{0.123456789, none, spec.Variable{Max: 1, Step: 1e-9}, "0.123456789"},
		{1.23456789, none, spec.Variable{Max: 2, Choices: []float64{1.23456789, 2}}, "1.23456789"},

		{0.99999999971, none, unit, "0.9999999997"},
		{0.99962, 0.05, unit, "0.9996 ± 0.050"},
		{math.Nextafter(1, 0), none, unit, "0.9999999999999999"},
		{4e-16, none, unit, "4e-16"},
		{3.14159264, none, spec.Variable{Max: 3.14159265}, "3.1415926"},
		{3.14159265, none, spec.Variable{Max: 3.14159265}, "3.14159265"},
	} {
		if got := WithError(c.x, c.standardError, c.variable); got != c.want {
			t.Errorf("%v ± %v is %q, want %q", c.x, c.standardError, got, c.want)
		}
	}
}

func TestAShareLooksWholeOnlyIfItIs(t *testing.T) {
	for percent, want := range map[float64]string{100: "100", 99.996: "99.996", 97.3333: "97.3", 0.00123: "0.00123", 0: "0"} {
		if got := Share(percent, 100, 3); got != want {
			t.Errorf("%v is %q, want %q", percent, got, want)
		}
	}
}
