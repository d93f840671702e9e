package formula

import (
	"maps"
	"slices"

	"github.com/skerry-ea/skerry/internal/suggest"
)

func builtins() []string {
	all := slices.AppendSeq([]string{"len", "range"}, maps.Keys(functions))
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
		e.wantArguments(o.arity)
		args := s.bindAll(e.args, in)
		return s.apply(o, asScalar(e.args[0], args[0]), asScalar(e.args[o.arity-1], args[o.arity-1]))
	}
	if f, ok := folds[e.text]; ok {
		return s.reduce(f, e, in)
	}
	switch {
	case e.text == "len":
		e.wantArguments(1)
		return s.array(e.args[0], in).length(&s.graph)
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

// substitutes say how to write functions of other languages, for which the
// nearest name would often be a different function.
var substitutes = map[string]string{
	"ln": "log(x)", "pow": "a^b", "power": "a^b", "mod": "a % b",
	"mean": "sum(x)/len(x)", "avg": "sum(x)/len(x)", "average": "sum(x)/len(x)",
	"sign": "(x > 0) - (x < 0)", "round": "floor(x + 0.5)", "clip": "min(max(x, lo), hi)",
	"log1p": "log(1 + x)", "expm1": "exp(x) - 1", "exp2": "2^x", "erfc": "1 - erf(x)", "sinc": "sin(pi*x)/(pi*x) if x else 1",
	"asinh": "log(x + hypot(x, 1))", "acosh": "log(x + sqrt(x^2 - 1))", "atanh": "log((1 + x)/(1 - x))/2", "cot": "1/tan(x)",
}

// IsBuiltin reports whether name is a function even if the user defines none.
func IsBuiltin(name string) bool { return slices.Contains(builtins(), name) }

func (e *expr) wantArguments(n int) {
	if len(e.args) != n {
		e.fail("%s takes %d argument(s), not %d", e.text, n, len(e.args))
	}
}
