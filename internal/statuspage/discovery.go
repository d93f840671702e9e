package statuspage

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/digits"
	"github.com/skerry-ea/skerry/spec"
)

// frontLetters is as much of a model as its row in the front has room for.
const frontLetters = 3000

// discovery is a discovered model, and the front that it is on.
type discovery struct {
	Kind       string             `json:"kind"`
	Model      string             `json:"model"`
	Classes    []string           `json:"classes"`
	Front      []frontRow         `json:"front"`
	TruthTable *answer.TruthTable `json:"truth_table,omitempty"`
}

// frontRow is a model on the front. One that has not been printed and scored has only its size, and an error that is relative.
type frontRow struct {
	Size     int         `json:"size"`
	Training spec.Score  `json:"training"`
	Holdout  *spec.Score `json:"holdout,omitempty"`
	Formula  string      `json:"formula,omitempty"`
	IsCut    bool        `json:"is_cut,omitempty"`
	IsAnswer bool        `json:"is_answer,omitempty"`
}

func discoveryOf(s Snapshot) *discovery {
	m := s.Result.Model
	if m == nil {
		return nil
	}
	shown := &discovery{Model: modelText(m), Classes: mapped(m.Outputs, func(d spec.Definition) string { return d.Name }), Front: []frontRow{}}
	var front []spec.Candidate
	if s.Explanation != nil {
		e := s.Explanation()
		shown.Kind, shown.TruthTable, front = e.Kind, e.TruthTable, e.Front
	}
	if d := s.Result.Discovery; d != nil {
		shown.Kind, front = d.Kind, d.Front
	} else if front == nil {
		for _, entry := range s.Front {
			shown.Front = append(shown.Front, frontRow{Size: entry.Size, Training: spec.Score{Error: &entry.Error}})
		}
	}
	for _, c := range front {
		whole := modelText(c.Model)
		formula := shortened(whole, frontLetters)
		shown.Front = append(shown.Front, frontRow{c.Size, c.Training, c.Holdout, formula, formula != whole, reflect.DeepEqual(c.Model, m)})
	}
	return shown
}

// modelText has a line for each definition.
func modelText(m *spec.Model) string {
	return strings.Join(mapped(slices.Concat(m.Let, m.Outputs), func(d spec.Definition) string { return fmt.Sprintf("%s = %s", d.Name, d.Formula) }), "\n")
}

// scoreRows is a discovery's R² or accuracy, for its run's tile.
func scoreRows(d *spec.DiscoveryResult) (rows []estimate) {
	if d == nil {
		return nil
	}
	score, which := d.Training, ""
	if d.Holdout != nil {
		score, which = *d.Holdout, ", held out"
	}
	if score.RSquared != nil {
		rows = append(rows, estimate{Name: "R²" + which, Text: digits.Share(*score.RSquared, 1, 4)})
	}
	if score.Accuracy != nil {
		rows = append(rows, estimate{Name: "accuracy" + which, Text: digits.Share(100**score.Accuracy, 100, 3) + "%"})
	}
	return rows
}
