package core

import "math/bits"

// Bit is 1 for true and 0 for false, as a kernel's macros and arguments take them.
func Bit(holds bool) uint32 {
	if holds {
		return 1
	}
	return 0
}

// CeilDiv is how many units it takes to hold n.
func CeilDiv(n, unit int) int { return (n + unit - 1) / unit }

// RoundUp is the smallest multiple of a unit from n up.
func RoundUp(n, unit int) int { return CeilDiv(n, unit) * unit }

// PowerOfTwoAbove is the smallest power of two from n up.
func PowerOfTwoAbove(n int) int { return PowerOfTwoBelow(2*n - 1) }

// PowerOfTwoBelow is the largest power of two up to n, or 1.
func PowerOfTwoBelow(n int) int { return 1 << (bits.Len(uint(max(1, n))) - 1) }
