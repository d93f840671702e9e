package dataset

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/internal/table"
	"github.com/skerry-ea/skerry/spec"
)

// meansConstant reports whether e or pi means the number, and not a column. It
// refuses a name that could mean either.
func meansConstant(run *spec.Run, t *table.Table, cells cells, use formula.Use) (bool, error) {
	if !formula.IsConstant(use.Name) || run.Data.Columns[use.Name] != "" || run.Discovers() {
		return false, nil
	}
	uses, err := allUses(run)
	used := symbols.Used(uses)
	if err != nil || !used[use.Name] { // OpenCL C asks for it.
		return false, symbols.Locate(run, err)
	}
	at, err := t.Find(use.Name)
	if err != nil || at < 0 {
		return true, err
	}
	header := t.Header[at]
	if isRenamed(run, t, at) || header != use.Name && used[header] {
		return true, nil
	}
	contents, err := cells.Contents(table.Options{Missing: run.Data.Missing})
	if err != nil {
		return false, err
	}
	if contents[at] != table.Numeric && header != use.Name {
		return true, nil // Such as a column PI of people's names.
	}
	isResponse := slices.ContainsFunc(run.Responses(), func(r spec.Response) bool { return r.Name() == use.Name })
	count := len(slices.DeleteFunc(uses, func(other formula.Use) bool { return other.Name != use.Name }))
	powers := 0
	if use.Name == "e" {
		powers = exponentials(run)
	}
	switch {
	case powers == 0 && (header == "e" || isResponse):
		return false, nil
	case powers >= count && header != "e":
		return true, nil
	}
	number := map[string]string{"e": "exp(x) for e^x, and exp(1) for e", "pi": "acos(-1), or rename the column under data.columns"}[use.Name]
	return false, symbols.Locate(run, use.Errorf("%q could be the number or the column %q; for the column, add %s to data.columns; for the number, write %s",
		use.Name, header, fmt.Sprintf("{%s: %s}", use.Name, header), number))
}

func isRenamed(run *spec.Run, t *table.Table, column int) bool {
	for _, header := range run.Data.Columns {
		if at, _ := t.Find(header); at == column { // checkHeader refuses one that is ambiguous.
			return true
		}
	}
	return false
}

// powerOfE has a group if the exponent is a plain number.
var powerOfE = regexp.MustCompile(`(?:^|[^\pL\p{Nd}\pM_])e\s*(?:\^|\*\*)\s*(-?[\d.]+|\(\s*-?[\d.]+\s*\))?`)

// exponentials counts the uses of e such as e^x, as against e^2.
func exponentials(run *spec.Run) (count int) {
	texts := append([]string{run.Objective().Formula, run.Data.Where}, run.SubjectTo...)
	for _, g := range run.Objectives {
		texts = append(texts, g.Formula())
	}
	for _, r := range run.Responses() {
		texts = append(texts, r.Model, r.Sigma, r.Weight)
	}
	for _, d := range slices.Concat(run.Let, run.Report) {
		texts = append(texts, d.Formula)
	}
	for _, s := range run.ODE.States {
		texts = append(texts, s.Start, s.Rate)
	}
	for _, e := range run.ODE.Events {
		texts = slices.AppendSeq(append(texts, e.At...), maps.Values(e.Set))
	}
	for _, match := range powerOfE.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		if match[1] == "" {
			count++
		}
	}
	return count
}
