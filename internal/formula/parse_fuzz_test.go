package formula

import (
	"errors"
	"testing"
)

// fuzzScope has a variable a, an array x of two, and a column y of three rows.
func fuzzScope() *Scope {
	s := NewScope(3, 1, 2)
	s.Gene("a", 0)
	s.Genes("x", 1, 2)
	s.Column("y", 0, 3)
	return s
}

func evaluateSum(s *Scope, v Value) error {
	p, err := s.Program(s.Sum(v))
	if err == nil {
		p.Evaluate(genes)
	}
	return err
}

func wantPlaceIn(t *testing.T, text string, err error) {
	if fault := (*Error)(nil); err != nil && (!errors.As(err, &fault) || fault.Offset < 0 || fault.Offset > len(text)) {
		t.Errorf("%#v", err)
	}
}

func FuzzParseComparison(f *testing.F) {
	for _, seed := range []string{"0 <= a <= 1", "x[i] + y >= a for i in range(2) if i", "a == 1 and x[0] <= 2", "a < 1", "a <="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := fuzzScope()
		var links []Link
		c, err := ParseComparison("test", text)
		if err == nil {
			links, err = s.BindComparison(c)
		}
		wantPlaceIn(t, text, err)
		for _, link := range links {
			wantPlaceIn(t, text, evaluateSum(s, s.Derive("a - b + c", link.Low, link.High, link.Largest)))
		}
	})
}

func FuzzParseFit(f *testing.F) {
	for _, seed := range []string{"log(y) ~ a * x[y - 2]", "y ~ sum(x[i] * y^i for i in range(2))", "y = a", "~", "y ~ a ~ a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		response, model, err := ParseFit("test", text)
		if err != nil {
			wantPlaceIn(t, text, err)
			return
		}
		s := fuzzScope()
		for _, side := range []*Formula{response, model} {
			v, err := s.Bind(side)
			if err == nil {
				err = evaluateSum(s, v)
			}
			wantPlaceIn(t, text, err)
		}
	})
}
