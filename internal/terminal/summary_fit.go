package terminal

import (
	"fmt"
	"io"
	"strings"

	"github.com/skerry-ea/skerry/internal/digits"
	"github.com/skerry-ea/skerry/spec"
)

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
		pairs = append(pairs, fmt.Sprintf("%s and %s %s", Printable(pair.First), Printable(pair.Second), digits.Apart(pair.R, 3, -1, 1)))
	}
	if pairs != nil {
		fmt.Fprintf(to, "most correlated: %s\n", strings.Join(pairs, ", "))
	}
}

func goodnessText(rSquared, deviation *float64) (text string) {
	if rSquared != nil {
		text += ", R² " + digits.Share(*rSquared, 1, 6)
	}
	if deviation != nil {
		text += fmt.Sprintf(", residual deviation %.5g", *deviation)
	}
	return text
}
