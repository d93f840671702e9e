package terminal

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// Significant digits, as a person is shown them.
const (
	valueDigits     = 7 // of a value with no standard error
	objectiveDigits = 10
	errorDigits     = 2
	trustedDigits   = 15 // beyond which a float64 shows its binary rounding
)

// valueText writes a variable's value, with its standard error unless that is NaN.
func valueText(x, standardError float64, v spec.Variable) string {
	hasError := standardError > 0 && core.IsFinite(standardError)
	var text string
	switch {
	case v.Step > 0 || v.Choices != nil || isWhole(x) || !core.IsFinite(x):
		text = exact(x)
	case hasError:
		// The value ends at the same decimal place as the rounded error.
		digits := exponent(x) - exponent(round(standardError, errorDigits)) + errorDigits
		text = apart(x, min(max(digits, 1), trustedDigits), v.Min, v.Max)
		if digits > trustedDigits {
			text = trimZeros(text)
		} else if digits > 0 && text == significant(x, digits) {
			text = toPlace(x, digits)
		}
	default:
		digits := digitsOf(x, valueDigits)
		if width := v.Max - v.Min; width > 0 {
			// Narrow bounds far from zero show that the late digits matter.
			digits = max(digits, exponent(x)-exponent(width)+valueDigits)
		}
		text = trimZeros(apart(x, min(digits, trustedDigits), v.Min, v.Max))
	}
	if hasError {
		return text + " ± " + significant(standardError, errorDigits)
	} else if !math.IsNaN(standardError) {
		return text + " ± " + exact(standardError)
	}
	return text
}

func objectiveText(x float64) string {
	if isWhole(x) || !core.IsFinite(x) {
		return exact(x)
	}
	return trimZeros(significant(x, digitsOf(x, objectiveDigits)))
}

// shareText writes a part of a whole, such as R² or a percentage, which looks like none or all only if it is.
func shareText(x, whole float64, digits int) string {
	return trimZeros(apart(x, digits, 0, whole))
}

// digitsOf is how many digits to show of a number with no error: the usual count, but
// more of a large one, which may be a Julian date or a Unix time. That keeps four decimals
// as far as twelve digits allow, and all the digits before the point.
func digitsOf(x float64, usual int) int {
	beforePoint := exponent(x) + 1
	if beforePoint > trustedDigits {
		return usual
	}
	return max(usual, min(beforePoint+4, 12), beforePoint)
}

// apart writes x with at least so many digits, and with as many more as keep it from
// reaching or crossing a limit. If x is on a limit, it is written in full.
func apart(x float64, digits int, limits ...float64) string {
	for ; digits <= trustedDigits; digits++ {
		shown := round(x, digits)
		reached := func(limit float64) bool { return min(x, shown) <= limit && limit <= max(x, shown) }
		if !slices.ContainsFunc(limits, reached) {
			return significant(x, digits)
		}
	}
	return exact(x)
}

// significant writes x to so many digits, with any zeros at their end.
func significant(x float64, digits int) string {
	shown := round(x, digits)
	power := exponent(shown)
	if power < -4 || power >= trustedDigits || power >= digits+4 {
		return strconv.FormatFloat(x, 'e', digits-1, 64)
	}
	return strconv.FormatFloat(shown, 'f', max(0, digits-1-power), 64)
}

// toPlace is significant, but keeps the last digit's decimal place where rounding adds a digit in front: 9.96 to two digits is 10.0.
func toPlace(x float64, digits int) string {
	shown := round(x, digits)
	return significant(shown, digits+exponent(shown)-exponent(x))
}

// exact writes a number with all its digits, and with an exponent only if it is very large or small.
func exact(x float64) string {
	if x == 0 {
		return "0" // whatever its sign
	}
	if size := math.Abs(x); size >= 1e-4 && size <= 1e15 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func trimZeros(number string) string {
	mantissa, power, hasPower := strings.Cut(number, "e")
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	if hasPower {
		return mantissa + "e" + power
	}
	return mantissa
}

func round(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64) // Out of range, it is infinite.
	return rounded
}

// exponent is the power of ten of a number's first digit. Log10 would misjudge it near a power of ten.
func exponent(x float64) int {
	_, text, _ := strings.Cut(strconv.FormatFloat(x, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(text) // It is 0 for what is not finite.
	return power
}

func isWhole(x float64) bool { return x == math.Trunc(x) && math.Abs(x) <= 1e15 }
