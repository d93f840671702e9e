package core

import (
	"math"
	"testing"
)

func TestPhiloxKnownAnswers(t *testing.T) {
	const ones = 0xffffffff
	for _, c := range []struct {
		counter, want [4]uint32
		key           [2]uint32
	}{
		{want: [4]uint32{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
		{[4]uint32{ones, ones, ones, ones}, [4]uint32{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}, [2]uint32{ones, ones}},
		{
			[4]uint32{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, [4]uint32{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1},
			[2]uint32{0xa4093822, 0x299f31d0},
		},
	} {
		if got := Philox(c.counter, c.key); got != c.want {
			t.Errorf("Philox(%x, %x) = %x, want %x", c.counter, c.key, got, c.want)
		}
	}
}

func TestBetter(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	// Each class beats all later ones; the members of a class tie.
	classes := [][]Fitness{
		{{0, -5}}, {{0, 0}, {0, math.Copysign(0, -1)}}, {{0, 1e308}}, {{1e-9, -1e308}}, {{2, -3}}, {{2, 3}},
		{{0, nan}, {0, inf}, {0, -inf}, {nan, 0}, {inf, 0}, Worst()},
	}
	for i, upper := range classes {
		for j, lower := range classes {
			for _, a := range upper {
				for _, b := range lower {
					if a.Better(b) != (i < j) {
						t.Errorf("%v.Better(%v) = %v", a, b, a.Better(b))
					}
				}
			}
		}
	}
}

func TestGainsIgnoresTheUnitOfCost(t *testing.T) {
	for _, unit := range []float64{1e-200, 1, -1, 1e200} {
		record, step := Fitness{Cost: unit}, math.Abs(unit)
		if !(Fitness{Cost: unit - 1e-6*step}).Gains(record) || (Fitness{Cost: unit - 1e-8*step}).Gains(record) {
			t.Errorf("the margin is not relative at %v", unit)
		}
		if !record.Gains(Worst()) || Worst().Gains(record) {
			t.Errorf("a finite cost of %v is no gain on none", unit)
		}
	}
}
