package formula

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/skerry-ea/skerry/internal/ode"
)

// The accuracies of the host's integrations. A slope's error moves a minimum by
// as much, and so its cost by only the square of that.
var (
	exactStates = ode.Accuracy{Tolerance: 1e-10, MostSteps: 200_000}
	exactSlopes = ode.Accuracy{Tolerance: 1e-7, MostSteps: 200_000, ChecksSensitivities: true}
	roughSlopes = ode.Accuracy{Tolerance: 1e-3, MostSteps: 5000}
	roughStates = ode.Accuracy{Tolerance: 1e-4, MostSteps: 5000}
)

// trajectory is a scope's differential equations: one trajectory, or one for each label. All of the
// scope's programs share it, and it remembers its last few solutions, so that each is integrated once.
type trajectory struct {
	*system
	equations *equations
	timetable []stop
	onDevice  *deviceSystem

	names   []string
	outside []*node // the states and the time, as formulas outside the integration have them
	rows    int     // 1 if there are none

	labels  []string
	labelOf []int     // for each trajectory, if there are labels
	spans   []float64 // the time that each lasts

	isRough        bool
	hasHiddenJumps bool      // so sensitivities would miss a part of the slopes
	least, most    []float64 // of the genes
	work           float64   // of integrating all once, on the host
	slopesWork     float64   // of that, and of differentiating all

	slopes  slopePlan
	runners sync.Pool

	mutex  sync.Mutex
	recent []*solution // the latest last
}

// solution is the states of every row at some genes. Each part is computed when it is first wanted.
type solution struct {
	genes []float64

	integrated sync.Once
	states     []float64 // for each row, its states and its time; NaN from a failure on
	failure    string

	differentiated sync.Once
	slopes         []rowSlopes
}

// rowSlopes are the derivatives of one row's states and time, by the genes that its trajectory uses.
type rowSlopes struct {
	genes  []int
	slopes []float64 // state by state
}

// prepare completes a trajectory whose timetable is known.
func (t *trajectory) prepare() {
	t.slopes = t.planSlopes()
	t.work = t.workOf(ode.Effort{Steps: 100, Rates: 600}) * float64(len(t.spans))
}

func (t *trajectory) accuracy() ode.Accuracy {
	if t.isRough {
		return roughStates
	}
	return exactStates
}

// solutionAt returns the solution, of which no part may have been computed yet.
func (t *trajectory) solutionAt(genes []float64) *solution {
	const mostRecent, mostNumbers = 32, 1 << 20
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, s := range slices.Backward(t.recent) {
		if slices.Equal(s.genes, genes) {
			return s
		}
	}
	if len(t.recent) >= min(mostRecent, 2+mostNumbers/(t.rows*len(t.outside)*len(genes))) {
		t.recent = slices.Delete(t.recent, 0, 1)
	}
	t.recent = append(t.recent, &solution{genes: slices.Clone(genes)})
	return t.recent[len(t.recent)-1]
}

// integrated returns the solution with its states.
func (t *trajectory) integrated(genes []float64) *solution {
	s := t.solutionAt(genes)
	s.integrated.Do(func() {
		r := t.runner()
		defer t.runners.Put(r)
		s.states, s.failure = r.states(genes, t.accuracy())
	})
	return s
}

// state is the value of a stateNode.
func (m *machine) state(ins *instruction) float64 {
	if m.solution == nil {
		m.solution = m.trajectory.integrated(m.genes)
	}
	return m.solution.states[int(m.r[ins.in[0]])*len(m.trajectory.outside)+ins.state()]
}

// passState reverses a stateNode.
func (r *reversal) passState(ins *instruction, adjoint float64) {
	s, t := r.solution, r.trajectory
	s.differentiated.Do(func() {
		runner := t.runner()
		defer t.runners.Put(runner)
		s.slopes = runner.slopes(s.genes)
	})
	row := s.slopes[int(r.r[ins.in[0]])]
	for j, gene := range row.genes {
		r.gradient.add(gene, chain(adjoint, row.slopes[ins.state()*len(row.genes)+j]))
	}
}

// forLabel names a trajectory in a message, if there are several.
func (t *trajectory) forLabel(trajectory int) string {
	if trajectory >= len(t.labelOf) {
		return ""
	}
	return fmt.Sprintf(" for %q", t.labels[t.labelOf[trajectory]])
}

// workOf is what some effort takes, in additions.
func (t *trajectory) workOf(e ode.Effort) float64 {
	n := float64(len(t.states))
	rates := 5 + t.costOf(t.rates.body)
	return float64(e.Steps)*(20+12*n) + float64(e.Rates)*rates + float64(e.Jacobians)*(4*rates+n*n) + float64(e.Solves)*(10+4*n+n*n/3)
}

// costOf is the work of running a body.
func (p *Program) costOf(body []instruction) (cost float64) {
	for i := range body {
		ins, trips := &body[i], 1.0
		cost++
		if ins.kind == applyNode {
			cost += float64(ins.op.cost-1) / 3 // The costs are a device's, which adds far quicker than the machine does.
		}
		for _, n := range ins.nests {
			trips *= float64(axisLength(n.loop.counter))
			cost += trips * p.costOf(n.body)
		}
	}
	return cost
}

// MeasureIntegration finds how much work the differential equations take, if there are any, at some
// points of the box. The Work of its programs includes that.
func (s *Scope) MeasureIntegration(points func() [][]float64) {
	const enough = 1e7
	t := s.trajectory
	if t == nil {
		return
	}
	r, count := t.newRunner(), 0.0
	for _, genes := range points() {
		r.states(genes, roughStates)
		count++
		if t.workOf(r.Effort) > enough {
			break
		}
	}
	t.work = t.workOf(r.Effort) / count
	if !t.isRough { // Many steps are set by the stops, or by stability, and not by the tolerance.
		t.work *= math.Pow(roughStates.Tolerance/exactStates.Tolerance, 0.2) / 2
	}
	r.chooseColumns(true)
	t.slopesWork = t.work * (2.5 + float64(len(r.columns))/3)
	if t.hasHiddenJumps {
		t.slopesWork = t.work * 6 * float64(len(t.least))
	}
}

// SumUpTo adds up a series that integrates, and has one number for each row, none below 0. It takes the rows as the
// integration reaches them, and returns infinity as soon as they pass a bar. It also returns the work that it did.
func (s Series) SumUpTo(genes []float64, bar float64) (sum, work float64) {
	const mostExcess = 1e4 // that a further pass may yet remove. A state that runs away makes all others seem tiny.
	t := s.program.trajectory
	m, fold := s.open(genes)
	defer s.program.release(m)
	r := t.runner()
	defer t.runners.Put(r)
	r.Effort, m.solution = ode.Effort{}, &solution{states: make([]float64, t.rows*len(t.outside))}
	terms, rows, count := make([]float64, t.rows), &fold.nests[0], 0
	failure := r.followAll(genes, t.accuracy(), false, func(row int) bool {
		r.record(m.solution.states, row)
		m.count(rows, row)
		m.run(rows.body)
		term := m.r[fold.in[0]]
		sum, terms[row], count = sum+term-terms[row], term, count+1 // A further pass replaces the row's term.
		return sum <= bar || !r.IsSettled() && sum <= mostExcess*bar
	})
	if failure != "" || !(sum <= bar) {
		sum = math.Inf(1)
	}
	return sum, t.workOf(r.Effort) + float64(count)*s.program.costOf(rows.body)
}

// Integrates reports whether the scope has differential equations. Then a value for one row costs as much as those for all.
func (s *Scope) Integrates() bool { return s.trajectory != nil }

// Integrates reports whether the program uses the states of differential equations.
func (p *Program) Integrates() bool { return p.trajectory != nil }

// Accuracy is about the relative error that integration leaves in the program's values: 0 if it has none.
func (p *Program) Accuracy() float64 {
	if p.trajectory == nil {
		return 0
	}
	return p.trajectory.accuracy().Tolerance
}

// Failure says when and why the program's integration fails at some genes. It is empty if that succeeds, or there is none.
func (p *Program) Failure(genes []float64) string { return p.trajectory.failureAt(genes) }

// Failure is that of the scope's programs that integrate.
func (s *Scope) Failure(genes []float64) string { return s.trajectory.failureAt(genes) }

func (t *trajectory) failureAt(genes []float64) string {
	if t == nil {
		return ""
	}
	return t.integrated(genes).failure
}
