// Package answer holds what every kind of run gives back: an archive of what is
// worth keeping, and from that the answer.
package answer

import (
	"fmt"
	"io"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// Answer is what a user gets. A kind of run fills in the parts that it has.
type Answer struct {
	core.Fitness
	Variables   spec.Values
	Outputs     spec.Values
	Objectives  spec.Values
	Front       []spec.FrontPoint
	Constraints []spec.ConstraintResult
	Fit         *spec.FitStatistics
	Report      *spec.Report
	Model       *spec.Model
	Discovery   *spec.DiscoveryResult
	Notes       Notes

	// Elsewhere says that a last check found it, in another place than the search's best.
	Elsewhere bool
}

// Notes are what a reader of an answer should know.
type Notes []string

// Add adds a note.
func (n *Notes) Add(format string, args ...any) { *n = append(*n, fmt.Sprintf(format, args...)) }

// File is a file that goes into a run's folder beside its result.
type File struct {
	Name  string
	Write func(io.Writer) error
}
