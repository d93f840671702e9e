// Package digits rounds numbers for a person to read. The terminal and the page share it, so they show the same.
package digits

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

// WithError writes a variable's value, with its standard error unless that is NaN.
func WithError(x, standardError float64, v spec.Variable) string {
	if math.IsNaN(standardError) {
		return Value(x, standardError, v)
	}
	return Value(x, standardError, v) + " ± " + Error(standardError)
}

// Error writes a standard error.
func Error(standardError float64) string {
	if !isUsable(standardError) {
		return Exact(standardError)
	}
	return significant(standardError, errorDigits)
}

func isUsable(standardError float64) bool { return standardError > 0 && core.IsFinite(standardError) }

// Value writes a variable's value as far as its standard error, which may be NaN, warrants. It is on a bound only if x is.
func Value(x, standardError float64, v spec.Variable) string {
	var text string
	switch {
	case v.Step > 0 || v.Choices != nil || isWhole(x) || !core.IsFinite(x):
		text = Exact(x)
	case isUsable(standardError):
		// The value ends at the same decimal place as the rounded error.
		digits := exponent(x) - exponent(core.ToDigits(standardError, errorDigits)) + errorDigits
		text = Apart(x, min(max(digits, 1), trustedDigits), v.Min, v.Max)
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
		text = trimZeros(Apart(x, min(digits, trustedDigits), v.Min, v.Max))
	}
	return text
}

// Objective writes an objective.
func Objective(x float64) string {
	if isWhole(x) || !core.IsFinite(x) {
		return Exact(x)
	}
	return trimZeros(significant(x, digitsOf(x, objectiveDigits)))
}

// Interval writes an interval's ends to the decimal place of the value's standard error, or finer if it is narrow.
func Interval(i spec.Interval, x, standardError float64) string {
	end := func(at float64) string {
		finest := max(at-x, x-at)
		if standardError > 0 {
			finest = min(finest, standardError)
		}
		if finest == 0 || at == 0 {
			return Exact(at)
		}
		digits := exponent(at) - exponent(core.ToDigits(finest, errorDigits)) + errorDigits
		if finest < max(x, -x) && max(at, -at) > 100*max(x, -x) {
			digits = 3 // It is so far out that late digits mean nothing.
		}
		return toPlace(at, min(max(digits, errorDigits), trustedDigits))
	}
	switch {
	case i.Low != nil && i.High != nil:
		return end(*i.Low) + " to " + end(*i.High)
	case i.Low != nil:
		return end(*i.Low) + " or more"
	case i.High != nil:
		return end(*i.High) + " or less"
	default:
		return "anywhere within its bounds"
	}
}

// InRange writes one of several numbers that lie within some width: to so many digits, or more if that is narrow and far from zero.
func InRange(x, width float64, digits int) string {
	if isWhole(x) {
		return Exact(x)
	}
	if width > 0 {
		digits = min(max(digits, exponent(x)-exponent(width)+3), trustedDigits)
	}
	return trimZeros(significant(x, digits))
}

// Share writes a part of a whole, such as R² or a percentage, which looks like none or all only if it is.
func Share(x, whole float64, digits int) string {
	return trimZeros(Apart(x, digits, 0, whole))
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

// Apart writes x with at least so many digits, and with as many more as keep it from
// reaching or crossing a limit. If x is on a limit, it is written in full.
func Apart(x float64, digits int, limits ...float64) string {
	for ; digits <= trustedDigits; digits++ {
		shown := core.ToDigits(x, digits)
		reached := func(limit float64) bool { return min(x, shown) <= limit && limit <= max(x, shown) }
		if !slices.ContainsFunc(limits, reached) {
			return significant(x, digits)
		}
	}
	return Exact(x)
}

// significant writes x to so many digits, with any zeros at their end.
func significant(x float64, digits int) string {
	shown := core.ToDigits(x, digits)
	power := exponent(shown)
	if power < -4 || power >= trustedDigits || power >= digits+4 {
		return strconv.FormatFloat(x, 'e', digits-1, 64)
	}
	return strconv.FormatFloat(shown, 'f', max(0, digits-1-power), 64)
}

// toPlace is significant, but keeps the last digit's decimal place where rounding adds a digit in front: 9.96 to two digits is 10.0.
func toPlace(x float64, digits int) string {
	shown := core.ToDigits(x, digits)
	return significant(shown, digits+exponent(shown)-exponent(x))
}

// Exact writes a number with all its digits, and with an exponent only if it is very large or small.
func Exact(x float64) string {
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

// exponent is the power of ten of a number's first digit. Log10 would misjudge it near a power of ten.
func exponent(x float64) int {
	_, text, _ := strings.Cut(strconv.FormatFloat(x, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(text) // It is 0 for what is not finite.
	return power
}

func isWhole(x float64) bool { return x == math.Trunc(x) && math.Abs(x) <= 1e15 }
