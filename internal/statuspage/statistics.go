package statuspage

import "github.com/skerry-ea/skerry/spec"

// statistics is what the page shows of a fit beside its values.
type statistics struct {
	spec.FitStatistics
	Pairs []spec.CorrelatedPair `json:"pairs,omitempty"`
}

// statisticsOf leaves out the parts that may be large.
func statisticsOf(fit *spec.FitStatistics) *statistics {
	const mostPairs, leastCorrelation = 20, 0.1
	if fit == nil {
		return nil
	}
	s := &statistics{*fit, fit.Correlations.Strongest(mostPairs, leastCorrelation)}
	s.StandardErrors, s.Intervals, s.Correlations, s.Covariance = nil, nil, nil, nil
	return s
}
