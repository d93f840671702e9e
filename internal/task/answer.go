package task

import (
	"fmt"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/fit"
	"github.com/skerry-ea/skerry/internal/front"
	"github.com/skerry-ea/skerry/spec"
)

// Notes is what a reader of any answer should know about the task.
func (t *Task) Notes() []string {
	if t.Sweep != nil {
		return t.Data.Notes()
	}
	notes, method := t.Data.Notes(), t.Run.Algorithm.Name
	isGrouped := t.Multistart != nil && t.Multistart.IsGrouped() // The host then does the search.
	if t.Genome == Reals && t.HasEngines() && t.Objectives == 0 && !isGrouped && t.Bounds.Genes() > core.MaxFullCovariance && (method == "cmaes" || method == "auto" && t.Problem.HasRanges()) {
		notes = append(notes, fmt.Sprintf("with more than %d genes CMA-ES keeps a diagonal matrix, which learns their scales but not how they depend on each other",
			core.MaxFullCovariance))
	}
	return notes
}

// FileNames are those that Files may give, for a run of any kind.
func FileNames() []string { return []string{fit.ResidualsFile, front.File} }

// Files are those that go beside a result in the run's folder.
func (t *Task) Files(result spec.Result) []answer.File {
	if f, ok := t.kind.(*fit.Fit); ok && result.Variables != nil {
		return f.Files(result.Variables)
	}
	if result.Front != nil {
		return front.Files(result.Front)
	}
	return nil
}
