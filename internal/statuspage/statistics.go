package statuspage

import (
	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/spec"
)

// statistics is what the page shows of a fit beside its values.
type statistics struct {
	spec.FitStatistics

	// Few variables have a matrix of correlations, and many only their strongest pairs.
	Matrix     []correlated          `json:"matrix,omitempty"`
	Pairs      []spec.CorrelatedPair `json:"pairs,omitempty"`
	Correlated int                   `json:"correlated"` // how many variables have correlations
}

// correlated is a row of the matrix, up to its diagonal.
type correlated struct {
	Name string          `json:"name"`
	With []answer.Number `json:"with"`
}

// statisticsOf leaves out the parts that may be large.
func statisticsOf(fit *spec.FitStatistics) *statistics {
	const mostInMatrix, mostPairs = 8, 12
	if fit == nil {
		return nil
	}
	s := &statistics{FitStatistics: *fit, Correlated: len(fit.Correlations)}
	if len(fit.Correlations) > mostInMatrix {
		s.Pairs = fit.Correlations.Strongest(mostPairs, 0)
	} else {
		for i, c := range fit.Correlations {
			s.Matrix = append(s.Matrix, correlated{c.Name, answer.Numbers(c.With[:min(i, len(c.With))].Numbers())})
		}
	}
	s.StandardErrors, s.Intervals, s.Correlations, s.Covariance = nil, nil, nil, nil
	return s
}
