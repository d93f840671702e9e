package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/skerry-ea/skerry/internal/suggest"
	"github.com/skerry-ea/skerry/internal/table"
	"github.com/skerry-ea/skerry/spec"
)

// elapsedColumns finds the columns of data.elapsed, by their keys there. A table
// of new rows may lack some.
func elapsedColumns(run *spec.Run, t *table.Table, why purpose) (map[string]*table.Elapsed, error) {
	columns := map[string]*table.Elapsed{}
	for _, name := range slices.Sorted(maps.Keys(run.Data.Elapsed)) {
		at, err := t.Find(cmp.Or(run.Data.Columns[name], name))
		switch {
		case err != nil:
			return nil, err
		case slices.ContainsFunc(slices.Collect(maps.Values(columns)), func(e *table.Elapsed) bool { return e.Column == at }):
			return nil, run.ErrorAt("data.elapsed."+name, 0, fmt.Sprintf("the column %q is named twice", t.Header[at]))
		case at >= 0:
			columns[name] = &table.Elapsed{Column: at, Unit: run.Data.Unit(name), Origin: run.Data.Origin[name], Order: run.Data.Dates}
		case why != predicting:
			return nil, run.ErrorAt("data.elapsed."+name, 0, fmt.Sprintf("the data has no column %q%s%s", name, suggest.HintOrList(name, t.Header), t.Advice()))
		}
	}
	return columns, nil
}

// recordOrigins puts into the run what reading has settled, so that new rows are
// read alike. The order of dates is recorded if all columns agree on it.
func recordOrigins(run *spec.Run, columns map[string]*table.Elapsed) {
	orders := map[string]bool{}
	for name, e := range columns {
		if e.Origin != "" {
			run.Data.Origin = withEntry(run.Data.Origin, name, e.Origin)
		}
		if e.Order != "" {
			run.Data.Dates, orders[e.Order] = e.Order, true
		}
	}
	if len(orders) > 1 {
		run.Data.Dates = ""
	}
}

// withEntry adds to a copy of a map, since a resolved run shares its maps with the caller's.
func withEntry[T any](entries map[string]T, key string, value T) map[string]T {
	added := map[string]T{}
	maps.Copy(added, entries)
	added[key] = value
	return added
}
