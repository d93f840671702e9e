package ode

import (
	"math"
	"slices"
)

const (
	// stepsPerStop is what each call of Advance adds to the steps that are left.
	stepsPerStop = 20
	// Resolution is the part of a time within which another counts as the same.
	Resolution = 4e-15
	// mostForced is how many steps in a row may be too coarse because none can be shorter, as at a jump in a rate.
	mostForced = 20
	// switchAfter is how many steps must speak for the other method.
	switchAfter = 3
)

// Integrator follows one trajectory at a time, from stop to stop. It serves one goroutine.
type Integrator struct {
	Accuracy
	LongestStep float64 // or 0 for no limit
	Effort      Effort  // since it was made

	system        System
	n, parameters int

	time      float64
	z         []float64 // the states, and then a row of sensitivities for each
	step      float64   // to try next
	stepsLeft int
	jumped    bool // the states or the rates have changed since the last step
	method    *tableau
	votes     int // for the other method

	// The rates are asked only for times within these, which lie just inside the stretch
	// between two stops. So a jump at either end is seen from the right side.
	earliest, latest float64

	k                    [stages][]float64 // the rates of z
	next, base, previous []float64         // like z
	entries              []Entry
	newton               newton
	scale                scale
}

// Effort counts the costly parts of integrations.
type Effort struct{ Steps, Rates, Jacobians, Solves int }

// New returns an integrator of a system with so many states.
func New(system System, states int) *Integrator {
	return &Integrator{system: system, n: states, newton: newNewton(states), scale: newScale(states)}
}

// Begin starts a trajectory, with sensitivities to so many parameters. Set the
// States and Sensitivities, which are 0, and then Advance to each stop in turn.
func (in *Integrator) Begin(time float64, parameters int) {
	in.parameters = parameters
	in.scale.begin(parameters)
	in.rewind(time)
}

// Again reports whether a trajectory that has ended must be followed once more, because some state stayed far
// smaller than was expected, and so was not computed accurately. If so, it is as after Begin.
func (in *Integrator) Again(time float64) bool {
	if !in.scale.refine() {
		return false
	}
	in.rewind(time)
	return true
}

// IsSettled reports whether the states so far are accurate, so that a trajectory that ended here would not be followed Again.
func (in *Integrator) IsSettled() bool { return !in.scale.needsPass() }

func (in *Integrator) rewind(time float64) {
	size := in.n * (1 + in.parameters)
	in.z, in.next, in.base, in.previous = zeros(in.z, size), zeros(in.next, size), zeros(in.base, size), zeros(in.previous, size)
	for i := range in.k {
		in.k[i] = zeros(in.k[i], size)
	}
	in.time, in.step, in.stepsLeft, in.jumped, in.method, in.votes = time, math.Inf(1), in.MostSteps, true, explicit, 0
}

func zeros(room []float64, size int) []float64 {
	room = slices.Grow(room[:0], size)[:size]
	clear(room)
	return room
}

// Time is where the trajectory has got to.
func (in *Integrator) Time() float64 { return in.time }

// States are those at the Time. After changing them, call Jump.
func (in *Integrator) States() []float64 { return in.z[:in.n] }

// Sensitivities has a row for each state, with its derivative by each parameter. After changing them, call Jump.
func (in *Integrator) Sensitivities() []float64 { return in.z[in.n:] }

// Jump says that the states, or the rates, change abruptly at the Time.
func (in *Integrator) Jump() { in.jumped = true }

// Rates are those just before the Time or, after a Jump, just after it. The next call of any method overwrites them.
func (in *Integrator) Rates() []float64 {
	if in.jumped {
		in.system.Rates(in.time+2*Resolution*math.Abs(in.time), in.States(), in.k[0][:in.n])
	}
	return in.k[0][:in.n]
}

// Advance integrates up to a time, on which the last step lands. The rates should be smooth until then.
func (in *Integrator) Advance(to float64) *Failure {
	stretch := to - in.time
	if at := firstNotFinite(in.States()); at >= 0 {
		return &Failure{in.time, StateNotFinite, at}
	}
	if stretch <= 0 {
		return nil
	}
	margin := min(stretch/2, 2*Resolution*max(math.Abs(in.time), math.Abs(to)))
	in.earliest, in.latest = in.time+min(margin, max(2*Resolution*math.Abs(in.time), 1e-30*stretch)), to-margin
	in.stepsLeft += stepsPerStop
	if in.jumped {
		in.restart(stretch)
		if at := firstNotFinite(in.k[0][:in.n]); at >= 0 {
			return &Failure{in.time, RateNotFinite, at}
		}
	}
	failure := in.cross(stretch)
	in.time = to
	return failure
}

// restart finds the rates after a jump, and a step in which no state changes much.
func (in *Integrator) restart(stretch float64) {
	in.jumped = false
	in.scale.expect(in.States())
	in.evaluate(0, in.z, in.k[0])
	in.step = min(in.step, stretch)
	part := math.Pow(in.Tolerance, 1./order)
	for i, rate := range in.k[0][:in.n] {
		if peak := in.scale.peaks[i]; peak > 0 && in.step*math.Abs(rate) > part*peak {
			in.step = part * peak / math.Abs(rate)
		}
	}
}

// cross steps through a stretch. It counts from the stretch's start, so that steps can be short however late that is.
func (in *Integrator) cross(stretch float64) *Failure {
	forced, mayGrow := 0, true
	for elapsed := 0.0; ; {
		if in.stepsLeft <= 0 {
			return &Failure{Time: in.time + elapsed, Cause: TooManySteps}
		}
		in.stepsLeft, in.Effort.Steps = in.stepsLeft-1, in.Effort.Steps+1
		left, shortest := stretch-elapsed, max(Resolution*elapsed, 1e-30*stretch)
		if in.LongestStep > 0 {
			in.step = min(in.step, in.LongestStep)
		}
		h := max(in.step, shortest)
		isLast := 1.05*h >= left
		if isLast {
			h = left
		} else if 2*h > left {
			h = left / 2
		}
		excess := in.try(elapsed, h, h > 1e-6*stretch)
		switch {
		case excess <= 1:
			forced = 0
		case h > shortest*1.1:
			in.step, mayGrow = h*max(0.1, growth(excess)), false
			continue
		case forced < mostForced && excess < math.Inf(1):
			forced++
		default:
			return in.diagnose(elapsed)
		}
		factor := min(growth(excess), 10)
		if !mayGrow {
			factor = min(factor, 1)
		}
		if h >= in.step || factor < 1 { // A step that a stop has cut short says nothing against a longer one.
			in.step = h * factor
		} else {
			in.step = max(in.step, h*factor)
		}
		in.chooseMethod(h, stretch)
		in.accept()
		elapsed, mayGrow = elapsed+h, true
		if isLast {
			return nil
		}
	}
}

// growth is the factor by which to change a step whose error was so many times the tolerance.
func growth(excess float64) float64 {
	// The bits of a float are nearly its logarithm, so this is the fifth root to within a few percent, and far quicker.
	const one = 1023 << 52
	return 0.88 * math.Float64frombits(uint64(one-(int64(math.Float64bits(excess))-one)/order))
}

func (in *Integrator) accept() {
	in.z, in.next = in.next, in.z
	in.k[0], in.k[stages-1] = in.k[stages-1], in.k[0]
	in.scale.note(in.States())
	if in.ChecksSensitivities {
		in.scale.noteSensitivities(in.Sensitivities())
	}
}

// chooseMethod looks at a step that has succeeded. The explicit method is stable while the step times the fastest
// decay is below 3.3, and an implicit step costs about as much as three of its own.
func (in *Integrator) chooseMethod(h, stretch float64) {
	other, isBetter := implicit, false
	if in.method == implicit {
		other, isBetter = explicit, min(in.step, stretch)*in.newton.fastestDecay() < 3
	} else {
		isBetter = stretch > 3*h && in.isNearlyUnstable(h)
	}
	if isBetter {
		in.votes += 2
	} else {
		in.votes = max(0, in.votes-1)
	}
	if in.votes >= 2*switchAfter {
		in.method, in.votes = other, 0
	}
}

// diagnose says why even the shortest step has failed.
func (in *Integrator) diagnose(elapsed float64) *Failure {
	failure, fastest := &Failure{Time: in.time + elapsed, Cause: BlowsUp}, 0.0
	for i, y := range in.States() {
		if speed := math.Abs(in.k[0][i]) / in.scale.peaks[i]; speed > fastest && y != 0 {
			failure.State, fastest = i, speed
		}
	}
	if fastest*elapsed > 1e6 || in.scale.largest > 1e100 {
		return failure
	}
	for _, rates := range in.k {
		if at := firstNotFinite(rates[:in.n]); at >= 0 {
			return &Failure{failure.Time, RateNotFinite, at}
		}
	}
	return failure
}

func isFinite(x float64) bool { return x-x == 0 }

func firstNotFinite(numbers []float64) int {
	for i, x := range numbers {
		if !isFinite(x) {
			return i
		}
	}
	return -1
}
