package core

import "strconv"

// ToDigits rounds a number to so many significant digits. Out of range, it is infinite.
func ToDigits(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return rounded
}
