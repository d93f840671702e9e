package problem

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/suggest"
	"github.com/skerry-ea/skerry/spec"
)

// Point reads values from assignments such as "a=1.5", "x=1,2,3", "solver=sgd" and "V[treated]=200". One value
// fills a whole array, but for the labels that have their own. A fixed variable may be left out.
func (p *Problem) Point(assignments []string) (values []float64, err error) {
	var names []string
	given, variables := map[string][]float64{}, map[string]*spec.Variable{}
	for i, v := range p.Variables {
		names, variables[v.Name] = append(names, v.Name), &p.Variables[i]
		for _, label := range v.Labels {
			name := v.Name + "[" + label + "]"
			names, variables[name] = append(names, name), &p.Variables[i]
		}
	}
	spellings := formula.NewSpellings(names)
	for _, assignment := range assignments {
		at := strings.Index(assignment, "=")
		if end := strings.Index(assignment, "]="); end >= 0 && strings.Contains(assignment[:at], "[") { // A label may have one too.
			at = end + 1
		}
		if at < 0 {
			return nil, fmt.Errorf("%q is not name=value", assignment)
		}
		switch name := spellings.Of(assignment[:at]); {
		case variables[name] == nil:
			return nil, fmt.Errorf("unknown variable %q%s", name, suggest.HintOrFew(name, names))
		case given[name] != nil:
			return nil, fmt.Errorf("%s is given twice", name)
		default:
			if given[name], err = parseValue(*variables[name], assignment[at+1:]); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	for _, v := range p.Variables {
		numbers, err := numbersFor(v, given)
		if err != nil {
			return nil, err
		}
		values = append(values, numbers...)
	}
	return values, p.checkPermutations(values)
}

// parseValue reads one or several numbers or texts of a variable.
func parseValue(v spec.Variable, text string) (numbers []float64, err error) {
	if !v.IsText() {
		return parseNumbers(text)
	}
	index, err := v.IndexOf(text)
	if err == nil || v.Genes() == 1 {
		return []float64{index}, err
	}
	list := csv.NewReader(strings.NewReader(strings.Trim(text, "[] ")))
	list.TrimLeadingSpace = true
	fields, err := list.Read()
	if err != nil {
		return nil, fmt.Errorf("%q is not a list of texts with commas between them", text)
	}
	for _, field := range fields {
		index, err := v.IndexOf(field)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, index)
	}
	return numbers, nil
}

func parseNumbers(text string) (numbers []float64, err error) {
	fields := strings.Split(strings.Trim(text, "[] "), ",")
	if _, err := formula.CheckCommas(fields, true); err != nil {
		return nil, err
	}
	for _, field := range fields {
		x, ok := formula.Constant(field)
		if !ok {
			return nil, fmt.Errorf("%q is not a number", field)
		}
		numbers = append(numbers, x)
	}
	return numbers, nil
}

// numbersFor returns all the numbers of a variable, from those that are given by name.
func numbersFor(v spec.Variable, given map[string][]float64) (all []float64, err error) {
	common := given[v.Name]
	if common == nil && v.Min == v.Max {
		common = []float64{v.Min}
	}
	if common != nil || v.Labels == nil {
		if common, err = filled(v, v.Name, common, v.Genes()); err != nil || v.Labels == nil {
			return common, err
		}
	}
	each := max(1, v.Count)
	for i, label := range v.Labels {
		name := v.Name + "[" + label + "]"
		numbers := given[name]
		if numbers == nil && common != nil {
			numbers = common[i*each:][:each]
		}
		if numbers, err = filled(v, name, numbers, each); err != nil {
			return nil, err
		}
		all = append(all, numbers...)
	}
	return all, nil
}

// filled returns count numbers of a variable, from one or from so many.
func filled(v spec.Variable, name string, numbers []float64, count int) ([]float64, error) {
	switch {
	case len(numbers) == 1:
		return slices.Repeat(numbers, count), nil
	case len(numbers) == 0:
		return nil, fmt.Errorf("%s has no value; add %s=VALUE", name, name)
	case len(numbers) != count && v.IsText():
		return nil, fmt.Errorf("%s needs %d text(s), such as %q, and has %d", name, count, v.Texts[0], len(numbers))
	case len(numbers) > count:
		return nil, fmt.Errorf("%s needs %d number(s), and has %d; %s", name, count, len(numbers), formula.CommaAdvice)
	case len(numbers) < count:
		return nil, fmt.Errorf("%s needs %d number(s), and has %d", name, count, len(numbers))
	}
	return numbers, nil
}
