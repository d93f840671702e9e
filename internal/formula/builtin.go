package formula

import (
	"maps"
	"slices"

	"github.com/skerry-ea/skerry/internal/suggest"
)

// composites are the built-in functions that are no single operation or fold.
var composites = []string{"len", "range", "clip", "mean", "voigt", "interp"}

func builtins() []string {
	all := slices.AppendSeq(slices.Clone(composites), maps.Keys(functions))
	all = slices.AppendSeq(all, maps.Keys(folds))
	slices.Sort(all)
	return all
}

func (s *Scope) call(e *expr, in *names) value {
	named, isNamed := in.find(e.text)
	if f, ok := named.(*function); ok {
		return s.inline(f, e, in)
	}
	if o, ok := functions[e.text]; ok {
		args := s.scalarArguments(e, o.arity, in)
		return s.apply(o, args[0], args[o.arity-1])
	}
	if f, ok := folds[e.text]; ok {
		return s.reduce(f, e, in)
	}
	switch {
	case e.text == "len":
		e.wantArguments(1)
		return s.array(e.args[0], in).length(&s.graph)
	case e.text == "clip":
		args := s.scalarArguments(e, 3, in)
		return s.apply(atMost, s.apply(atLeast, args[0], args[1]), args[2])
	case e.text == "mean":
		return s.mean(e, in)
	case e.text == "voigt":
		args := s.scalarArguments(e, 3, in)
		return s.voigt(args[0], args[1], args[2])
	case e.text == "interp":
		return s.interpolate(e, in)
	case e.text == "range":
		e.fail(`range belongs after "for … in"`)
	case isNamed:
		e.fail(`%q is not a function; an index takes square brackets, and a product needs its "*"`, e.text)
	case substitutes[e.text] != "":
		e.fail("unknown function %q (write %q)", e.text, substitutes[e.text])
	}
	e.fail("unknown function %q%s", e.text, suggest.Hint(e.text, append(builtins(), in.functions()...)))
	return nil
}

func (s *Scope) scalarArguments(e *expr, count int, in *names) (args []*node) {
	e.wantArguments(count)
	for _, arg := range e.args {
		args = append(args, s.scalar(arg, in))
	}
	return args
}

// mean divides the sum of an array or a generator by the number of its terms.
func (s *Scope) mean(e *expr, in *names) *node {
	total, series := s.reduce(folds["sum"], e, in), e.args[0]
	if series.form != generatorForm {
		return s.apply(division, total, s.array(series, in).length(&s.graph))
	}
	ones := *series
	ones.args = []*expr{{place: series.place, form: numberForm, number: 1}}
	return s.apply(division, total, s.generate(folds["sum"], &ones, in))
}

// expand binds a formula of Skerry's own. It sees only the given names, so none of the user's can hide a function.
func (s *Scope) expand(text string, operands map[string]*node) *node {
	var in *names
	for name, operand := range operands {
		in = in.with(name, operand)
	}
	return s.scalar(newParser("", text).expression(), in)
}

// substitutes say how to write functions of other languages, for which the
// nearest name would often be a different function.
var substitutes = map[string]string{
	"ln": "log(x)", "pow": "a^b", "power": "a^b", "mod": "a % b", "exp2": "2^x", "cot": "1/tan(x)",
	"avg": "mean(x)", "average": "mean(x)", "clamp": "clip(x, lo, hi)", "rint": "round(x)",
	"tgamma": "gamma(x)", "gammaln": "lgamma(x)", "factorial": "gamma(n + 1)", "voigt_profile": "voigt(x, sigma, gamma)",
	"asinh": "log(x + hypot(x, 1))", "acosh": "log(x + sqrt(x^2 - 1))", "atanh": "log((1 + x)/(1 - x))/2",
}

// IsBuiltin reports whether name is a function even if the user defines none.
func IsBuiltin(name string) bool {
	return functions[name] != nil || folds[name] != nil || slices.Contains(composites, name)
}

func (e *expr) wantArguments(n int) {
	if len(e.args) != n {
		e.fail("%s takes %d argument(s), not %d", e.text, n, len(e.args))
	}
}
