package simulator

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/skerry-ea/skerry/internal/suggest"
	"github.com/skerry-ea/skerry/spec"
)

var (
	// Fortran may write D for the E of an exponent, and omits it before three digits.
	decimal      = regexp.MustCompile(`(?i)^([-+]?(?:\d+\.?\d*|\.\d+))(?:[ed]([-+]?\d+)|([-+]\d{3}))?$`)
	notANumber   = regexp.MustCompile(`(?i)^[-+]?nan(?:\(\w*\))?$`)
	infinity     = regexp.MustCompile(`(?i)^[-+]?inf(?:inity)?$`)
	decimalComma = regexp.MustCompile(`(?i)^[-+]?\d+,\d+(?:[ed][-+]?\d+)?$`)

	// jsonWord matches a string, or a value that is written without quotes.
	jsonWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[^\s"{}\[\]:,]+`)

	errShape = errors.New(`it must be one number, or an object such as {"cost": 1.5, "constraints": [-0.2, 0.1]}`)
)

// parseReply reads a number, or an object with a cost and perhaps constraints.
// Other keys are ignored.
func parseReply(line string) (reply spec.Evaluation, err error) {
	line = strings.TrimSpace(line)
	switch {
	case line == "":
		return spec.Evaluation{}, errSilent
	case line[0] == '{':
		reply, err = parseObject(line)
	case decimalComma.MatchString(line):
		err = errors.New("it must be one number, with a decimal point and no comma")
	default:
		reply.Cost, err = parseNumber(line)
	}
	if err != nil {
		return spec.Evaluation{}, fmt.Errorf("the program's reply %s is garbled: %w", excerpt(line), err)
	}
	return reply, nil
}

// parse reads a line as the program is meant to write it.
func (p *process) parse(line string) (spec.Evaluation, error) {
	if p.outputs == nil {
		return parseReply(line)
	}
	return parseOutputs(line, p.outputs)
}

// parseOutputs reads an object that has a number for each of the names. Other keys are ignored.
func parseOutputs(line string, names []string) (reply spec.Evaluation, err error) {
	line = strings.TrimSpace(line)
	if line == "" {
		return spec.Evaluation{}, errSilent
	}
	object, ok := readObject(line)
	if !ok {
		return spec.Evaluation{}, fmt.Errorf(`the program's reply %s is garbled: it must be a JSON object on one line, such as {%q: 1.5}, with each output`, excerpt(line), names[0])
	}
	for _, name := range names {
		x, err := outputIn(object, name, names)
		if err != nil {
			return spec.Evaluation{}, fmt.Errorf("the program's reply %s %w", excerpt(line), err)
		}
		reply.Outputs = append(reply.Outputs, x)
	}
	return reply, nil
}

// outputIn reads null as NaN, which is how JavaScript and pandas write that.
func outputIn(object map[string]json.RawMessage, name string, all []string) (float64, error) {
	raw := object[name]
	switch {
	case raw == nil:
		others := slices.DeleteFunc(slices.Sorted(maps.Keys(object)), func(key string) bool { return slices.Contains(all, key) })
		return 0, fmt.Errorf("has no output %q%s", name, suggest.Hint(name, others))
	case raw[0] == '[':
		return 0, fmt.Errorf("has an array for the output %q, which must be one number", name)
	case string(raw) == "null":
		return math.NaN(), nil
	}
	x, err := parseNumber(strings.Trim(string(raw), `"`))
	if err != nil {
		return 0, fmt.Errorf("has no number for the output %q", name)
	}
	return x, nil
}

// readObject gives every number as a string, since JSON has no NaN or Infinity.
func readObject(line string) (object map[string]json.RawMessage, ok bool) {
	line = jsonWord.ReplaceAllStringFunc(line, func(word string) string {
		if word[0] == '"' || word == "null" {
			return word
		}
		return `"` + word + `"`
	})
	err := json.Unmarshal([]byte(line), &object)
	return object, err == nil && object != nil
}

func parseObject(line string) (reply spec.Evaluation, err error) {
	object, ok := readObject(line)
	if !ok {
		return spec.Evaluation{}, errShape
	}
	keys := slices.Sorted(maps.Keys(object))
	if object["cost"] == nil {
		return spec.Evaluation{}, fmt.Errorf(`it has no "cost"%s`, suggest.Hint("cost", keys))
	}
	if object["constraints"] == nil {
		for _, key := range keys {
			if resemblesConstraints(key, object[key]) {
				return spec.Evaluation{}, fmt.Errorf(`unknown key %s (did you mean "constraints"? If not, add "constraints": [])`, excerpt(key))
			}
		}
	}
	var cost string
	var constraints []string
	if json.Unmarshal(object["cost"], &cost) != nil ||
		object["constraints"] != nil && json.Unmarshal(object["constraints"], &constraints) != nil {
		return spec.Evaluation{}, errShape
	}
	for _, text := range constraints {
		x, err := parseNumber(text)
		if err != nil {
			return spec.Evaluation{}, err
		}
		reply.Constraints = append(reply.Constraints, x)
	}
	reply.Cost, err = parseNumber(cost)
	return reply, err
}

// resemblesConstraints reports whether a key may be "constraints" misspelt, in
// which case ignoring it would lose them. A list needs less of a likeness.
func resemblesConstraints(key string, value json.RawMessage) bool {
	key = strings.ToLower(key)
	distance := levenshtein.ComputeDistance(key, "constraints")
	if value[0] != '[' {
		return distance <= 1
	}
	return distance <= 3 || strings.Contains(key, "constr") || key == "con" || key == "cons"
}

// parseNumber reads a number as C, Python or Fortran prints it.
func parseNumber(text string) (float64, error) {
	switch m := decimal.FindStringSubmatch(text); {
	case m != nil && (m[3] == "" || strings.Contains(m[1], ".")):
		if exponent := m[2] + m[3]; exponent != "" {
			text = m[1] + "e" + exponent
		}
		x, _ := strconv.ParseFloat(text, 64) // One that is too large is infinite.
		return x, nil
	case notANumber.MatchString(text):
		return math.NaN(), nil
	case infinity.MatchString(text):
		return strconv.ParseFloat(text, 64)
	}
	return 0, errShape
}
