package problem

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/suggest"
)

// Point reads values from assignments such as "a=1.5" and "x=1,2,3". One number
// fills a whole array, and a fixed variable may be left out.
func (p *Problem) Point(assignments []string) (values []float64, err error) {
	var names []string
	given := map[string][]float64{}
	for _, v := range p.Variables {
		names, given[v.Name] = append(names, v.Name), nil
	}
	spellings := formula.NewSpellings(names)
	for _, assignment := range assignments {
		name, text, ok := strings.Cut(assignment, "=")
		name = spellings.Of(name)
		_, isVariable := given[name]
		switch {
		case !ok:
			return nil, fmt.Errorf("%q is not name=value", assignment)
		case !isVariable:
			return nil, fmt.Errorf("unknown variable %q%s", name, suggest.HintOrList(name, names))
		case given[name] != nil:
			return nil, fmt.Errorf("%s is given twice", name)
		}
		fields := strings.Split(strings.Trim(text, "[] "), ",")
		if _, err := formula.CheckCommas(fields, true); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, field := range fields {
			x, ok := formula.Constant(field)
			if !ok {
				return nil, fmt.Errorf("%s: %q is not a number", name, field)
			}
			given[name] = append(given[name], x)
		}
	}
	for _, v := range p.Variables {
		numbers := given[v.Name]
		if numbers == nil && v.Min == v.Max {
			numbers = []float64{v.Min}
		}
		if len(numbers) == 1 {
			numbers = slices.Repeat(numbers, v.Genes())
		}
		if len(numbers) > v.Genes() {
			return nil, fmt.Errorf("%s needs %d number(s), and has %d; %s", v.Name, v.Genes(), len(numbers), formula.CommaAdvice)
		}
		if len(numbers) < v.Genes() {
			return nil, fmt.Errorf("%s needs %d number(s), and has %d", v.Name, v.Genes(), len(numbers))
		}
		values = append(values, numbers...)
	}
	return values, nil
}
