package operators

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// strategy is what a deme has learnt.
type strategy struct {
	sigma      float64
	mean, path *mat.VecDense
	matrix     *mat.Dense
}

func (r rig) strategy(deme int) strategy {
	demeState := r.device.readStates()[deme]
	state := demeState[headerReals:]
	return strategy{demeState[0], mat.NewVecDense(genes, state[:genes]), mat.NewVecDense(genes, state[genes:2*genes]), mat.NewDense(genes, genes, state[3*genes:])}
}

// learn is the update, with the constants of Hansen's tutorial, in plain matrices. The members are one of so many batches.
func (s strategy) learn(members []member, batches float64) strategy {
	slices.SortFunc(members, func(a, b member) int { return int(math.Copysign(1, a.cost-b.cost)) })
	raw := weights(size, func(rank float64) float64 { return math.Log((size + 1) / 2 / (rank + 1)) })
	good, bad := raw[:size/2], raw[size/2:]
	n, mu, muBad := float64(genes), batches*math.Pow(floats.Sum(good), 2)/floats.Dot(good, good), batches*math.Pow(floats.Sum(bad), 2)/floats.Dot(bad, bad)
	cs, c1, cmu := (mu+2)/(n+mu+5), 2/((n+1.3)*(n+1.3)+mu), 2*(mu-1.75+1/mu)/((n+2)*(n+2)+mu)
	negativeWeight := min(1+c1/cmu, 1+2*muBad/(mu+2), (1-c1-cmu)/(n*cmu))
	damping, expected := 1+2*max(0, math.Sqrt((mu-1)/(n+1))-1)+cs, math.Sqrt(n)*(1-1/(4*n)+1/(21*n*n))
	mu, cs, c1, cmu = mu/batches, cs/batches, c1/batches, cmu/batches

	next := strategy{mean: mat.VecDenseCopyOf(s.mean), path: &mat.VecDense{}, matrix: &mat.Dense{}}
	next.path.ScaleVec(1-cs, s.path)
	var factor mat.Dense
	factor.CloneFrom(mat.NewDiagDense(genes, filled(1-c1/2-cmu/2*(1-negativeWeight))))
	for rank, m := range members {
		z, w := mat.NewVecDense(genes, m.strategyParams[:genes]), raw[rank]/floats.Sum(good)
		if w > 0 {
			var step mat.VecDense
			step.MulVec(s.matrix, z)
			next.mean.AddScaledVec(next.mean, w*s.sigma*2000/batches, &step)
			next.path.AddScaledVec(next.path, w*math.Sqrt(mu*cs*(2-cs)), z)
		} else {
			w = -negativeWeight * raw[rank] / floats.Sum(bad) * n / mat.Dot(z, z)
		}
		factor.RankOne(&factor, cmu/2*w, z, z)
	}
	factor.RankOne(&factor, c1/2, next.path, next.path)
	next.matrix.Mul(s.matrix, &factor)
	next.sigma = s.sigma * math.Exp(cs/damping*(mat.Norm(next.path, 2)/expected-1))
	return next
}

func TestCMAESLearnsAsTheReferenceDoes(t *testing.T) {
	each(t, forms, func(t *testing.T, _ string, f form) {
		r := newRig(t, f, algorithm("name: cmaes, sigma: 0.01"), bowl, "population.demes=2").advance(12)
		for _, batches := range []int{1, 4} {
			r.searches.demes[1].batches = batches
			r.device.seed(nil, r.searches.demes)
			want := r.strategy(1).learn(r.deme(1), float64(batches))
			got := r.advance(1).strategy(1)
			if !testkit.Near(got.sigma, want.sigma, 1e-5) || !mat.EqualApprox(got.mean, want.mean, 1e-3) ||
				!mat.EqualApprox(got.path, want.path, 1e-5) || !mat.EqualApprox(got.matrix, want.matrix, 1e-5) {
				t.Errorf("in %d batches:\ngot  %v\nwant %v", batches, got, want)
			}
		}
	})
}

func TestCMAESSamplesRoundItsBestSeed(t *testing.T) {
	t.Parallel()
	r := newRig(t, native, algorithm("name: cmaes, sigma: 0.001"), bowl).advance(1).set(ranked).advance(1)
	var sample []float64
	for _, m := range r.all() {
		sample = append(sample, m.genes[0], m.genes[genes-1])
	}
	testkit.HasDistribution(t, sample, distuv.Normal{Sigma: 2}.CDF)
}

func TestCMAESRestartsAtGrowingSizes(t *testing.T) {
	t.Parallel()
	r := newRig(t, native, "algorithm=cmaes", "population={demes: 1}") // On a plateau each search is as short as can be.
	var sizes []int
	for range 16 {
		sizes = append(sizes, r.searches.demes[0].size*r.searches.demes[0].batches)
		r.advance(32)
	}
	if !slices.Equal(sizes, []int{16, 32, 16, 64, 16, 32, 16, 128, 16, 32, 16, 64, 16, 32, 16, 256}) || len(r.TakeEndings()) > 0 {
		t.Errorf("the sizes are %v", sizes)
	}
}

func TestCMAESTakesUpALargerDemeInBatches(t *testing.T) {
	t.Parallel()
	old := newRig(t, native, "algorithm=cmaes", bowl, "population={size: 256, demes: 1}").advance(20)
	r := newRig(t, native, "algorithm=cmaes", bowl, "population={demes: 1}")
	testkit.Check(t, r.Restore(testkit.Must(testkit.Must(old.Snapshot()).MarshalBinary()), false))
	if s := r.searches.demes[0]; s.size != 128 || s.batches != 2 || !reflect.DeepEqual(r.strategy(0), old.strategy(0)) || r.Best() != old.Best() {
		t.Errorf("got %+v, which has learnt %v", s, r.strategy(0))
	}
	if best := r.advance(400).Best(); best.Cost > 1e-6 {
		t.Errorf("it goes on only to %v", best)
	}
}

func TestCMAESStaysInBoundsWhenItDiverges(t *testing.T) {
	t.Parallel()
	r := newRig(t, native, algorithm("name: cmaes, restarts: false"), "population.demes=2", "variables.x.min=-1e300", "variables.x.max=1e300").advance(2)
	state := r.device.readStates()[0]
	state[0] = 1e30 // sigma
	r.device.writeState(0, state)
	for _, m := range r.advance(50).all() {
		if !r.problem.Bounds.Contains(m.genes) {
			t.Fatal(m.genes)
		}
	}
}
