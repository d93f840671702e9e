package trials

import (
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/suggest"
	"github.com/skerry-ea/skerry/internal/table"
)

// cells are the columns of an earlier table that a run has a use for, by the run's own headings.
type cells struct {
	table.Layout
	lines   table.Lines
	numbers map[string][]float64 // NaN where there is no finite number
	texts   map[string][]string
	notes   []string

	// hasStates says that a run wrote the table, so that each row says what became of its call.
	hasStates bool
}

func (c *cells) number(heading string, row int) float64 {
	if c.numbers[heading] == nil {
		return math.NaN()
	}
	return c.numbers[heading][row]
}

func (c *cells) text(heading string, row int) string {
	if c.texts[heading] == nil {
		return ""
	}
	return c.texts[heading][row]
}

// notFinite are the cells that a Writer makes of infinities. A spreadsheet may drop the apostrophe.
var notFinite = []string{"Inf", "-Inf", "'-Inf"}

func readCells(path string, names columns, p *problem.Problem) (*cells, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	t, err := table.Open(io.NewSectionReader(file, 0, info.Size()), slices.Concat(names.variables, names.answers()), table.Format{NoKeys: true})
	if err != nil {
		return nil, err
	}
	defer t.Close()
	places, unknown, err := placesIn(t, names)
	if err != nil {
		return nil, err
	}
	c := &cells{Layout: t.Layout, numbers: map[string][]float64{}, texts: map[string][]string{}}
	if len(unknown) > 0 {
		c.notes = []string{fmt.Sprintf("the column(s) %s were ignored, as this run has no such variable or output", suggest.Few(unknown))}
	}
	return c, c.read(t, places, names, p)
}

// placesIn finds the column of each heading that the table has, and lists the table's other headings.
func placesIn(t *table.Table, names columns) (places map[string]int, unknown []string, err error) {
	places, others := map[string]int{}, slices.Clone(t.Header)
	needed := slices.Concat(names.variables, names.answers())
	for i, name := range slices.Concat(needed, names.all()) {
		at, err := t.Find(name)
		switch {
		case err != nil:
			return nil, nil, err
		case at >= 0 && others[at] != "":
			places[name], others[at] = at, ""
		case i < len(needed):
			return nil, nil, &table.Error{Line: t.HeaderLine, Message: fmt.Sprintf(
				"the earlier trials have no column %q%s%s", name, suggest.HintOrFew(name, t.Header), t.Advice())}
		}
	}
	return places, slices.DeleteFunc(others, func(name string) bool { return name == "" || name == objectiveHeading }), nil
}

func (c *cells) read(t *table.Table, places map[string]int, names columns, p *problem.Problem) error {
	var numeric, textual []string
	for j, name := range names.variables {
		if p.Codings[j].Unordered {
			textual = append(textual, name)
		} else {
			numeric = append(numeric, name)
		}
	}
	_, isNumbered := places[names.trial]
	_, hasState := places[names.state]
	c.hasStates = isNumbered && hasState

	options := table.Options{Missing: notFinite, Gaps: true}
	if c.hasStates || textual != nil {
		options.Totals = "keep" // A choice or a failure may say "mean", and a true mean has no state and no choice.
	}
	numeric, textual = append(numeric, names.answers()...), append(textual, names.constraints, names.failure)
	if c.hasStates {
		numeric, textual = append(numeric, names.seconds), append(textual, names.state)
	}
	numeric, numericPlaces := present(numeric, places)
	textual, options.Texts = present(textual, places)
	found, err := t.Numbers(numericPlaces, options)
	if err != nil {
		return err
	}
	for i, name := range numeric {
		c.numbers[name] = found.Columns[i]
	}
	for i, name := range textual {
		c.texts[name] = found.Texts[i]
	}
	c.lines, c.notes = found.Lines, append(c.notes, found.Notes...)
	return nil
}

// present returns the headings that have places, and those.
func present(headings []string, places map[string]int) (kept []string, at []int) {
	for _, name := range headings {
		if place, found := places[name]; found {
			kept, at = append(kept, name), append(at, place)
		}
	}
	return kept, at
}
