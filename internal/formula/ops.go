package formula

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// op is an operation on one or two numbers, as Go and as OpenCL C. In the C
// text $a and $b are the operands and $T is their type.
type op struct {
	arity int
	eval  func(a, b float64) float64
	c     string
	cost  int // roughly, in additions

	// source defines what c calls, if neither OpenCL nor support.cl does.
	source string

	// slopes gives the derivatives by a and by b, where the result is y. It is nil
	// for an operation that changes only in jumps. At a corner it gives one side's, or 0.
	slopes func(a, b, y float64) (byA, byB float64)

	// An operation that keeps whole numbers whole can run on ints: span gives
	// the range of its result, and wholeC its text where that differs from c.
	span   func(a, b span) span
	wholeC string
}

// span is the range of a whole number.
type span struct{ lo, hi float64 }

func unbounded() span { return span{math.Inf(-1), math.Inf(1)} }

// operators are the operations that are written as symbols or keywords.
var operators = map[string]*op{
	"+": {arity: 2, c: "$a + $b", cost: 1,
		eval:   func(a, b float64) float64 { return a + b },
		slopes: func(_, _, _ float64) (float64, float64) { return 1, 1 },
		span:   func(a, b span) span { return span{a.lo + b.lo, a.hi + b.hi} }},
	"-": {arity: 2, c: "$a - $b", cost: 1,
		eval:   func(a, b float64) float64 { return a - b },
		slopes: func(_, _, _ float64) (float64, float64) { return 1, -1 },
		span:   func(a, b span) span { return span{a.lo - b.hi, a.hi - b.lo} }},
	"*": {arity: 2, c: "$a * $b", cost: 1,
		eval:   func(a, b float64) float64 { return a * b },
		slopes: func(a, b, _ float64) (float64, float64) { return b, a },
		span: func(a, b span) span {
			p, q, r, s := a.lo*b.lo, a.lo*b.hi, a.hi*b.lo, a.hi*b.hi
			return span{min(p, q, r, s), max(p, q, r, s)}
		}},
	"/": {arity: 2, c: "$a / $b", cost: 8,
		eval:   func(a, b float64) float64 { return a / b },
		slopes: func(_, b, y float64) (float64, float64) { return 1 / b, -y / b }},
	"//": {arity: 2, c: "rint(($a - modulo_$T($a, $b)) / $b)", wholeC: "$a / $b - ($a % $b < 0)", cost: 60,
		eval: func(a, b float64) float64 { return math.RoundToEven((a - modulo(a, b)) / b) },
		span: byPositive(func(a, _ span) span { return span{min(a.lo, 0), max(a.hi, 0)} })},
	"%": {arity: 2, c: "modulo_$T($a, $b)", wholeC: "$a % $b + ($a % $b < 0 ? $b : 0)", cost: 50,
		eval:   modulo,
		slopes: func(a, b, y float64) (float64, float64) { return 1, -math.RoundToEven((a - y) / b) },
		span:   byPositive(func(_, b span) span { return span{0, b.hi - 1} })},
	"^": {arity: 2, c: "pow_$T($a, $b)", cost: 100, eval: pow,
		slopes: func(a, b, y float64) (float64, float64) { return chain(b, pow(a, b-1)), chain(y, log(a)) }},
	"negate": {arity: 1, c: "-$a", cost: 1,
		eval:   func(a, _ float64) float64 { return -a },
		slopes: func(_, _, _ float64) (float64, float64) { return -1, 0 },
		span:   func(a, _ span) span { return span{-a.hi, -a.lo} }},

	"<":   test(2, "$a < $b", func(a, b float64) bool { return a < b }),
	"<=":  test(2, "$a <= $b", func(a, b float64) bool { return a <= b }),
	">":   test(2, "$a > $b", func(a, b float64) bool { return a > b }),
	">=":  test(2, "$a >= $b", func(a, b float64) bool { return a >= b }),
	"==":  test(2, "$a == $b", func(a, b float64) bool { return a == b }),
	"!=":  test(2, "$a != $b", func(a, b float64) bool { return a != b }),
	"not": test(1, "$a == ($T)0", func(a, _ float64) bool { return a == 0 }),
}

// functions are the operations that are called by name.
var functions = map[string]*op{
	"abs": {arity: 1, c: "fabs($a)", wholeC: "max($a, -$a)", cost: 1,
		eval:   func(a, _ float64) float64 { return math.Abs(a) },
		slopes: func(a, _, _ float64) (float64, float64) { return pick(a == 0, 0, math.Copysign(1, a)), 0 },
		span:   func(a, _ span) span { return span{0, max(-a.lo, a.hi)} }},
	"floor": unary("floor($a)", 1, math.Floor, nil),
	"ceil":  unary("ceil($a)", 1, math.Ceil, nil),
	"round": unary("rint($a)", 1, math.RoundToEven, nil),
	"sign": {arity: 1, c: "$a > ($T)0 ? ($T)1 : $a < ($T)0 ? ($T)-1 : fabs($a)", wholeC: "($a > 0) - ($a < 0)", cost: 4,
		eval: func(a, _ float64) float64 { return pick(a > 0, 1, pick(a < 0, -1, math.Abs(a))) },
		span: func(_, _ span) span { return span{-1, 1} }},
	"sqrt":   unary("sqrt($a)", 10, math.Sqrt, func(_, y float64) float64 { return 0.5 / y }),
	"exp":    unary("exp_$T($a)", 30, math.Exp, func(_, y float64) float64 { return y }),
	"log":    unary("log_$T($a)", 40, log, func(a, _ float64) float64 { return 1 / a }),
	"expm1":  unary("expm1($a)", 60, math.Expm1, func(a, _ float64) float64 { return math.Exp(a) }),
	"log1p":  unary("log1p($a)", 60, math.Log1p, func(a, _ float64) float64 { return 1 / (1 + a) }),
	"log10":  unary("log10($a)", 40, log10, func(a, _ float64) float64 { return math.Log10E / a }),
	"log2":   unary("log2($a)", 40, math.Log2, func(a, _ float64) float64 { return math.Log2E / a }),
	"sin":    unary("sin_$T($a)", 40, math.Sin, func(a, _ float64) float64 { return math.Cos(a) }),
	"cos":    unary("cos_$T($a)", 40, math.Cos, func(a, _ float64) float64 { return -math.Sin(a) }),
	"tan":    unary("tan_$T($a)", 60, math.Tan, func(_, y float64) float64 { return 1 + y*y }),
	"asin":   unary("asin($a)", 60, math.Asin, func(a, _ float64) float64 { return 1 / math.Sqrt((1-a)*(1+a)) }),
	"acos":   unary("acos($a)", 60, math.Acos, func(a, _ float64) float64 { return -1 / math.Sqrt((1-a)*(1+a)) }),
	"atan":   unary("atan($a)", 60, math.Atan, func(a, _ float64) float64 { return 1 / (1 + a*a) }),
	"sinh":   unary("sinh($a)", 80, math.Sinh, func(a, _ float64) float64 { return math.Cosh(a) }),
	"cosh":   unary("cosh($a)", 80, math.Cosh, func(a, _ float64) float64 { return math.Sinh(a) }),
	"tanh":   unary("tanh($a)", 80, math.Tanh, func(a, _ float64) float64 { return math.Pow(math.Cosh(a), -2) }),
	"erf":    unary("erf($a)", 80, math.Erf, func(a, _ float64) float64 { return 2 / math.SqrtPi * math.Exp(-a*a) }),
	"erfc":   unary("erfc($a)", 100, math.Erfc, func(a, _ float64) float64 { return -2 / math.SqrtPi * math.Exp(-a*a) }),
	"gamma":  unary("tgamma($a)", 200, math.Gamma, func(a, y float64) float64 { return y * mathext.Digamma(a) }),
	"lgamma": unary("$a == ($T)-INFINITY ? $a : lgamma($a)", 150, logGamma, func(a, _ float64) float64 { return mathext.Digamma(a) }),
	"sinc":   unary("$a == ($T)0 ? ($T)1 : sin_$T(BY_BITS(M_PI_F, M_PI) * $a) / (BY_BITS(M_PI_F, M_PI) * $a)", 50, sinc, sincSlope),
	"j0":     unary("bessel_$T(0, $a)", 400, j0, func(a, _ float64) float64 { return -j1(a) }).with(besselSource),
	"j1":     unary("bessel_$T(1, $a)", 400, j1, func(a, _ float64) float64 { return (j0(a) - math.Jn(2, a)) / 2 }).with(besselSource),
	"atan2": {arity: 2, c: "atan2($a, $b)", cost: 80, eval: math.Atan2,
		slopes: func(a, b, _ float64) (float64, float64) {
			r := math.Hypot(a, b)
			return chain(chain(b, 1/r), 1/r), chain(chain(-a, 1/r), 1/r)
		}},
	"hypot": {arity: 2, c: "hypot($a, $b)", cost: 40, eval: math.Hypot,
		slopes: func(a, b, y float64) (float64, float64) { return chain(a, 1/y), chain(b, 1/y) }},
}

// The operations that this package often builds or looks for.
var (
	addition, subtraction, negation = operators["+"], operators["-"], operators["negate"]
	multiplication, division        = operators["*"], operators["/"]
	exponential                     = functions["exp"]
)

// As in NumPy, and unlike max and min, these give NaN if either number is NaN.
var (
	atLeast = &op{arity: 2, c: "($b > $a) | ($b != $b) ? $b : $a", cost: 3,
		eval:   func(a, b float64) float64 { return pick(b > a || math.IsNaN(b), b, a) },
		slopes: folds["max"].step.slopes, span: folds["max"].step.span}
	atMost = &op{arity: 2, c: "($b < $a) | ($b != $b) ? $b : $a", cost: 3,
		eval:   func(a, b float64) float64 { return pick(b < a || math.IsNaN(b), b, a) },
		slopes: folds["min"].step.slopes, span: folds["min"].step.span}
)

// fold combines a series of numbers into one.
type fold struct {
	step  *op
	empty float64 // the result for no numbers
}

// As in Python, min and max keep the earlier number unless the later one
// beats it, so the order decides whether a NaN comes through.
var folds = map[string]*fold{
	"sum":  {addition, 0},
	"prod": {multiplication, 1},
	"min": {empty: math.NaN(), step: &op{arity: 2, c: "$b < $a ? $b : $a", cost: 2,
		eval:   func(a, b float64) float64 { return pick(b < a, b, a) },
		slopes: func(a, b, _ float64) (float64, float64) { return pick(b < a, 0, 1), pick(b < a, 1, 0) },
		span:   func(a, b span) span { return span{min(a.lo, b.lo), min(a.hi, b.hi)} }}},
	"max": {empty: math.NaN(), step: &op{arity: 2, c: "$b > $a ? $b : $a", cost: 2,
		eval:   func(a, b float64) float64 { return pick(b > a, b, a) },
		slopes: func(a, b, _ float64) (float64, float64) { return pick(b > a, 0, 1), pick(b > a, 1, 0) },
		span:   func(a, b span) span { return span{max(a.lo, b.lo), max(a.hi, b.hi)} }}},
}

// startsFromFirst reports whether the fold has no neutral number to start from.
func (f *fold) startsFromFirst() bool { return math.IsNaN(f.empty) }

var constants = map[string]float64{"pi": math.Pi, "e": math.E}

// IsConstant reports whether name has a value even if the user gives it none.
func IsConstant(name string) bool {
	_, ok := constants[name]
	return ok
}

// unary is y = f(a). Its slope is nil if it changes only in jumps.
func unary(c string, cost int, f func(float64) float64, slope func(a, y float64) float64) *op {
	o := &op{arity: 1, c: c, cost: cost, eval: func(a, _ float64) float64 { return f(a) }}
	if slope != nil {
		o.slopes = func(a, _, y float64) (float64, float64) { return slope(a, y), 0 }
	}
	return o
}

func (o *op) with(source string) *op {
	o.source = source
	return o
}

func test(arity int, c string, holds func(a, b float64) bool) *op {
	return &op{arity: arity, c: c + " ? ($T)1 : ($T)0", cost: 2,
		eval: func(a, b float64) float64 { return pick(holds(a, b), 1, 0) },
		span: func(_, _ span) span { return span{0, 1} }}
}

// byPositive keeps a division off ints unless its divisor is surely positive.
func byPositive(result func(a, b span) span) func(a, b span) span {
	return func(a, b span) span {
		if b.lo < 1 {
			return unbounded()
		}
		return result(a, b)
	}
}

func pick(condition bool, yes, no float64) float64 {
	if condition {
		return yes
	}
	return no
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// modulo has the sign of its divisor.
func modulo(a, b float64) float64 {
	r := math.Mod(a, b)
	if r != 0 && (r < 0) != (b < 0) {
		r += b
	}
	return math.Copysign(r, b)
}

// pow is exact where square roots are, as C's is: math.Pow(4096, 0.25) is short of 8.
func pow(x, y float64) float64 {
	for root := math.Sqrt(x); x > 0 && x != 1 && y != math.Trunc(y) && math.FMA(root, root, -x) == 0; root = math.Sqrt(x) {
		x, y = root, 2*y
	}
	return math.Pow(x, y)
}

// log scales a subnormal number first: on amd64, math.Log takes each for the least normal one.
func log(x float64) float64 {
	if x < 0x1p-1022 {
		return math.Log(x*0x1p64) - 64*math.Ln2
	}
	return math.Log(x)
}

// log10 is exact at powers of ten, as C's is: math.Log10(1000) is short of 3.
func log10(x float64) float64 {
	y := log(x) / math.Ln10
	if whole := math.Round(y); math.Abs(whole) < 300 && math.Pow10(int(whole)) == x {
		return whole
	}
	return y
}
