package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/table"
	"github.com/skerry-ea/skerry/spec"
)

const maxInputs = 1000

// ReadForDiscovery reads the inputs and then the targets. It first settles, in
// the run, what the table decides: the kind, and which columns are inputs.
func ReadForDiscovery(run *spec.Run) (Data, error) {
	var skipped []string
	d := &run.Discover
	err := withTable(run, append(slices.Clone(d.Target), d.Inputs...), func(t *table.Table, cells cells) (err error) {
		skipped, err = chooseColumns(run, t, cells)
		return err
	})
	if err != nil {
		return Data{}, err
	}
	uses := discoveryUses(run)
	data, err := readData(run, uses, needs{always: uses})
	data.Skipped = skipped
	return data, err
}

func discoveryUses(run *spec.Run) (uses []formula.Use) {
	for i, name := range run.Discover.Inputs {
		uses = append(uses, formula.UseAt(fmt.Sprint("discover.inputs.", i), name))
	}
	for i, name := range run.Discover.Target {
		uses = append(uses, formula.UseAt(fmt.Sprint("discover.target.", i), name))
	}
	return uses
}

var notInName = regexp.MustCompile(`[^\pL\p{Nd}_]+`)

// chooseColumns gives each input a name that formulas can use. It returns the
// headers of the columns that are passed over because they hold text.
func chooseColumns(run *spec.Run, t *table.Table, cells cells) (skipped []string, err error) {
	d := &run.Discover
	elapsed, err := elapsedColumns(run, t, searching)
	if err != nil {
		return nil, err
	}
	contents, err := cells.Contents(table.Options{Missing: run.Data.Missing, Elapsed: slices.Collect(maps.Values(elapsed))})
	if err != nil {
		return nil, err
	}
	var taken []int
	for i, name := range slices.Concat(d.Target, d.Inputs) {
		key := fmt.Sprint("discover.target.", i)
		if i >= len(d.Target) {
			key = fmt.Sprint("discover.inputs.", i-len(d.Target))
		}
		at, err := t.Find(cmp.Or(run.Data.Columns[name], name))
		switch {
		case err != nil:
			return nil, err
		case at < 0:
			return nil, unknownName(run, formula.UseAt(key, name), t)
		case slices.Contains(taken, at):
			return nil, run.ErrorAt(key, 0, fmt.Sprintf("the column %q is named twice", t.Header[at]))
		}
		taken = append(taken, at)
	}
	for _, use := range eachColumns(run) {
		at, _ := t.Find(cmp.Or(run.Data.Columns[use.Name], use.Name)) // Reading the data reports one that is missing.
		taken = append(taken, at)
	}
	if contents[taken[0]] == table.Numeric {
		d.Kind = cmp.Or(d.Kind, spec.Regression)
	}
	d.Kind = cmp.Or(d.Kind, spec.Classification)
	if len(d.Inputs) == 0 {
		for at, header := range t.Header {
			if unnamed := header == ""; !slices.Contains(taken, at) && !unnamed && contents[at] == table.Numeric {
				d.Inputs = append(d.Inputs, header)
			} else if !slices.Contains(taken, at) {
				skipped = append(skipped, header)
			}
		}
	}
	if len(d.Inputs) == 0 || len(d.Inputs) > maxInputs {
		return nil, run.ErrorAt("discover", 0, fmt.Sprintf("discover needs 1 to %d columns of numbers beside the target, and there are %d", maxInputs, len(d.Inputs)))
	}
	d.Inputs = nameColumns(run, t, d.Inputs)
	if d.Kind == spec.Regression {
		d.Target = nameColumns(run, t, d.Target)
	}
	return skipped, nil
}

// nameColumns returns names in place of headers, and notes new ones under data.columns.
func nameColumns(run *spec.Run, t *table.Table, headers []string) []string {
	names, renamed := slices.Clone(headers), map[string]string{}
	maps.Copy(renamed, run.Data.Columns)
	place := func(header string) int {
		at, _ := t.Find(header) // Reading the data reports a header that is ambiguous.
		return at
	}
	for i, header := range headers {
		if renamed[header] != "" {
			continue
		}
		at := place(header)
		given := slices.DeleteFunc(slices.Sorted(maps.Keys(run.Data.Columns)), func(name string) bool { return place(renamed[name]) != at })
		if len(given) > 0 {
			names[i] = given[0]
		} else if !formula.IsName(header) {
			name := strings.Trim(notInName.ReplaceAllString(norm.NFKC.String(header), "_"), "_")
			for !formula.IsName(name) || renamed[name] != "" || slices.Contains(run.Discover.Inputs, name) || slices.Contains(run.Discover.Target, name) {
				name = "c_" + name
			}
			names[i], renamed[name] = name, header
		}
	}
	if len(renamed) > 0 {
		run.Data.Columns = renamed
	}
	return names
}
