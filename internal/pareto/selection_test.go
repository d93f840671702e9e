package pareto

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/testkit"
)

// crowdedOrder sorts a pool as NSGA-II does. Only feasible points have crowding distances, and ties go to the later.
func crowdedOrder(pool []core.Individual) (sorted []core.Individual) {
	left := make([]int, len(pool))
	for i := range left {
		left[i] = i
	}
	for len(left) > 0 {
		front := slices.DeleteFunc(slices.Clone(left), func(i int) bool {
			return slices.ContainsFunc(left, func(j int) bool {
				return pool[j].Violation < pool[i].Violation || pool[i].Violation+pool[j].Violation == 0 && dominates(pool[j].Costs, pool[i].Costs)
			})
		})
		distances := make([]float32, len(pool))
		if pool[front[0]].Violation == 0 {
			addCrowding(distances, pool, front)
		}
		slices.SortFunc(front, func(i, j int) int { return cmp.Or(cmp.Compare(distances[j], distances[i]), j-i) })
		for _, i := range front {
			sorted = append(sorted, pool[i])
		}
		left = slices.DeleteFunc(left, func(i int) bool { return slices.Contains(front, i) })
	}
	return sorted
}

func addCrowding(distances []float32, pool []core.Individual, front []int) {
	for k := range pool[0].Costs {
		order := slices.SortedStableFunc(slices.Values(front), func(i, j int) int { return cmp.Compare(pool[i].Costs[k], pool[j].Costs[k]) })
		cost := func(place int) float64 { return pool[order[place]].Costs[k] }
		for place, i := range order {
			last := len(order) - 1
			if place == 0 || place == last {
				distances[i] = float32(math.Inf(1))
			} else if cost(last) > cost(0) {
				distances[i] += float32((cost(place+1) - cost(place-1)) / (cost(last) - cost(0)))
			}
		}
	}
}

func TestNSGA2KeepsWhatTheReferenceDoes(t *testing.T) {
	eachForm(t, func(t *testing.T, f form) {
		r := newRig(t, f, mixed, "algorithm=nsga2")
		for generation := range 60 {
			parents := r.members(1)
			want := crowdedOrder(append(parents, r.advance(1).children(1)...))[:r.size]
			if got := r.members(1); !reflect.DeepEqual(got, want) {
				t.Fatalf("generation %d keeps\n%v, not\n%v", generation, got, want)
			}
		}
	})
}

// The parents lie far from their bounds. Half of them have 0.499 in their first gene and half 0.501, and all have 0.5 in the second.
func TestNSGA2VariesAsPublished(t *testing.T) {
	t.Parallel()
	const order = 20 + 1
	firstChildren := func(rates string) (children []core.Individual) {
		r := newRig(t, likeCPU, mixed, "algorithm={name: nsga2, "+rates+"}", "population.demes=1").advance(1)
		parents := r.emptyTable()
		for i := range r.size {
			parents.setColumn(i, []float64{0.499 + 0.002*float64(i%2), 0.5, 0.5})
		}
		for range 4400 {
			r.writeTable(0, parents)
			children = append(children, r.advance(1).children(0)[0])
		}
		return children
	}
	var spreads, steps []float64
	for _, child := range firstChildren("crossover_rate: 1, mutation_rate: 0") {
		if spread := math.Abs(child.Genes[0]-0.5) / 0.001; math.Abs(spread-1) > 1e-9 {
			spreads = append(spreads, spread)
		}
	}
	testkit.HasFrequencies(t, []float64{float64(len(spreads)), float64(4400 - len(spreads))}, []float64{1, 3}) // The parents differ, and the gene is crossed.
	testkit.HasDistribution(t, spreads, func(x float64) float64 { return min(math.Pow(x, order), 1)/2 + max(1-math.Pow(x, -order), 0)/2 })
	for _, child := range firstChildren("crossover_rate: 0, mutation_rate: 1") {
		steps = append(steps, child.Genes[1]-0.5)
	}
	testkit.HasDistribution(t, steps, func(x float64) float64 { return 0.5 + math.Copysign(1-math.Pow(1-math.Abs(x), order), x)/2 })
}

// aims is what the first deme's notebook says.
type aims struct {
	low, perRange []float64
	weights       [][]float64 // for each column
}

func (r rig) aims() (a aims) {
	words := r.notes.Read(0, r.method.noteWords(r.shape))
	reals, _ := r.method.notebook(r.shape)
	for n := range 2 * r.objectives {
		a.low = append(a.low, math.Float64frombits(uint64(words[2*n+1])<<32|uint64(words[2*n])))
	}
	a.low, a.perRange, a.weights = a.low[:r.objectives], a.low[r.objectives:], make([][]float64, r.size)
	for i := range a.weights {
		for k := range r.objectives {
			a.weights[i] = append(a.weights[i], float64(math.Float32frombits(words[2*reals+k*r.capacity()+i])))
		}
	}
	return a
}

// excess is that of kernels/aims.cl, in powers of two.
func (a aims) excess(column int, i core.Individual, isSharp bool) float64 {
	if i.Violation > 0 {
		return math.Inf(1)
	}
	terms := floats.SubTo(make([]float64, len(i.Costs)), i.Costs, a.low)
	floats.Mul(terms, a.perRange)
	floats.AddConst(1e-4*floats.Sum(terms), terms)
	for k, y := range terms {
		terms[k] = a.weights[column][k] * math.Exp2(56*y)
	}
	if isSharp {
		return math.Log2(slices.Max(terms))
	}
	return math.Log2(floats.Sum(terms))
}

func TestEachColumnKeepsWhatBestMeetsItsAim(t *testing.T) {
	eachForm(t, func(t *testing.T, f form) {
		r, taken := newRig(t, f, mixed).advance(17), 0
		for r.generation < 300 {
			generation, old := r.generation, r.members(0)
			children, members, a := r.advance(1).children(0), r.members(0), r.aims()
			if generation%128 == 0 {
				continue // The columns have taken new aims since.
			}
			for column, m := range members {
				excess := func(i core.Individual) float64 { return a.excess(column, i, generation > 256) }
				pool := append([]core.Individual{old[column]}, children...)
				if old[column].Violation > 0 {
					pool = []core.Individual{old[column], children[column]}
				}
				isFromPool := slices.ContainsFunc(pool, func(i core.Individual) bool { return reflect.DeepEqual(i, m) })
				if !isFromPool || slices.ContainsFunc(pool, func(i core.Individual) bool { return excess(i) < excess(m)-1e-3 || i.Violation < m.Violation }) {
					t.Fatalf("in generation %d column %d keeps %v, of %v", generation, column, m, pool)
				}
				if !reflect.DeepEqual(m, old[column]) && !reflect.DeepEqual(m, children[column]) {
					taken++
				}
			}
		}
		if taken < r.size {
			t.Errorf("only %d columns took another's child", taken)
		}
	})
}
