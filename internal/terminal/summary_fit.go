package terminal

import (
	"fmt"
	"io"
	"strings"

	"github.com/skerry-ea/skerry/spec"
)

// intervalText writes an interval's ends to the decimal place of the value's standard error, or finer if it is narrow.
func intervalText(i spec.Interval, x, standardError float64) string {
	end := func(at float64) string {
		finest := max(at-x, x-at)
		if standardError > 0 {
			finest = min(finest, standardError)
		}
		if finest == 0 || at == 0 {
			return exact(at)
		}
		digits := exponent(at) - exponent(round(finest, errorDigits)) + errorDigits
		if finest < max(x, -x) && max(at, -at) > 100*max(x, -x) {
			digits = 3 // It is so far out that late digits mean nothing.
		}
		return toPlace(at, min(max(digits, errorDigits), trustedDigits))
	}
	switch {
	case i.Low != nil && i.High != nil:
		return fmt.Sprintf("95%%: %s to %s", end(*i.Low), end(*i.High))
	case i.Low != nil:
		return fmt.Sprintf("95%%: %s or more", end(*i.Low))
	case i.High != nil:
		return fmt.Sprintf("95%%: %s or less", end(*i.High))
	default:
		return "95%: anywhere within its bounds"
	}
}

func writeFit(to io.Writer, fit *spec.FitStatistics) {
	if fit == nil {
		return
	}
	fmt.Fprintln(to)
	if fit.Responses != nil {
		fmt.Fprintf(to, "%d values in ", fit.Observations)
	}
	fmt.Fprintf(to, "%d rows, %d degrees of freedom", fit.Rows, fit.DegreesOfFreedom)
	if fit.ChiSquare != nil {
		fmt.Fprintf(to, ", χ² %.5g", *fit.ChiSquare)
	}
	fmt.Fprintln(to, goodnessText(fit.RSquared, fit.ResidualDeviation))
	for _, r := range fit.Responses {
		fmt.Fprintf(to, "  %s\t%d rows%s\n", Printable(r.Response), r.Rows, goodnessText(r.RSquared, r.ResidualDeviation))
	}
	if fit.AIC != nil && fit.BIC != nil {
		fmt.Fprintf(to, "AIC %.2f, BIC %.2f\n", *fit.AIC, *fit.BIC)
	}
	const most, least = 3, 0.9
	var pairs []string
	for _, pair := range fit.Correlations.Strongest(most, least) {
		pairs = append(pairs, fmt.Sprintf("%s and %s %s", Printable(pair.First), Printable(pair.Second), apart(pair.R, 3, -1, 1)))
	}
	if pairs != nil {
		fmt.Fprintf(to, "most correlated: %s\n", strings.Join(pairs, ", "))
	}
}

func goodnessText(rSquared, deviation *float64) (text string) {
	if rSquared != nil {
		text += ", R² " + shareText(*rSquared, 1, 6)
	}
	if deviation != nil {
		text += fmt.Sprintf(", residual deviation %.5g", *deviation)
	}
	return text
}
