package clgpu

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/testkit"
)

var dialects = []Dialect{{Bits: 64, Lanes: 1}, {Bits: 64, Lanes: 8}, {Bits: 32, Lanes: 16}}

func open(t *testing.T) *Queue {
	q := Open(testkit.Must(Best(testkit.Device())))
	t.Cleanup(q.Close)
	return q
}

func TestRandomNumbers(t *testing.T) {
	const n, generation = 8192, 1<<40 + 5
	stream := core.Stream{Seed: 0x299f31d0a4093822, Slot: 513}
	for _, dialect := range dialects {
		q := open(t)
		words, reals := NewBuffer[uint32](q, 4*n), NewReals(q, dialect, 5*n)
		q.Build(dialect, `kernel void test(global uint *words, global real *reals, ulong seed, uint slot, ulong generation, uint n) {
			const uint at = get_global_id(0) * LANES;
			const dice d = {at + LANE_IDS, seed, generation, slot};
			vuint w[4];
			roll(w, &d, 7);
			for (int k = 0; k < 4; k++) STORE(w[k], words + k * n + at);
			STORE(uniform(w[0]), reals + at);
			STORE(TO(REAL, normal(w[1], w[2]).first), reals + n + at);
			STORE(TO(REAL, normal(w[1], w[2]).second), reals + 2 * n + at);
			STORE(uniform((vuint)0), reals + 3 * n + at);
			STORE(uniform((vuint)0xffffffffu), reals + 4 * n + at);
		}`).Kernel("test").Launch(n/dialect.Lanes, 1, words, reals, stream.Seed, uint32(stream.Slot), uint64(generation), uint32(n))
		w, r := words.Read(0, 4*n), slices.Collect(slices.Chunk(reals.Read(0, 5*n), n))
		testkit.Check(t, q.Err())

		for i := range n {
			if got, want := [4]uint32{w[i], w[n+i], w[2*n+i], w[3*n+i]}, stream.Draw(i, generation, 7); got != want {
				t.Fatalf("%v: individual %d has %x on the device, %x on the host", dialect, i, got, want)
			}
		}
		testkit.HasDistribution(t, r[0], distuv.UnitUniform.CDF)
		testkit.HasDistribution(t, r[1], distuv.UnitNormal.CDF)
		testkit.HasDistribution(t, r[2], distuv.UnitNormal.CDF)
		if c := stat.Correlation(r[1], r[2], nil); math.Abs(c) > 0.05 {
			t.Errorf("%v: a pair of normals has correlation %v", dialect, c)
		}
		if least, greatest := r[3][0], r[4][0]; least <= 0 || greatest >= 1 {
			t.Errorf("%v: uniform reaches %v and %v", dialect, least, greatest)
		}
	}
}

func TestBetterIsTheSameOnTheDevice(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	all := []core.Fitness{
		{Cost: -5}, {Cost: 0}, {Cost: 7}, {Violation: 1, Cost: -9}, {Violation: 1, Cost: 9}, {Violation: 2, Cost: -20},
		{Cost: nan}, {Cost: inf}, {Cost: -inf}, {Violation: nan}, {Violation: inf, Cost: -1}, core.Worst(),
	}
	n := len(all) * len(all)
	pairs := make([]float64, 4*n)
	for i := range n {
		a, b := all[i/len(all)], all[i%len(all)]
		pairs[i], pairs[n+i], pairs[2*n+i], pairs[3*n+i] = a.Violation, a.Cost, b.Violation, b.Cost
	}
	for _, dialect := range dialects {
		q := open(t)
		out := NewReals(q, dialect, n)
		q.Build(dialect, `kernel void test(global const real *in, global real *out, uint n) {
			in += get_global_id(0) * LANES;
			const vmask wins = better(judge(LOAD(in), LOAD(in + n)), judge(LOAD(in + 2 * n), LOAD(in + 3 * n)));
			STORE(wins ? (vreal)1 : (vreal)0, out + get_global_id(0) * LANES);
		}`).Kernel("test").Launch(n/dialect.Lanes, 1, RealsOf(q, dialect, pairs), out, uint32(n))
		wins := out.Read(0, n)
		testkit.Check(t, q.Err())
		for i := range n {
			if a, b := all[i/len(all)], all[i%len(all)]; (wins[i] == 1) != a.Better(b) {
				t.Errorf("%v: better(%v, %v) is %v on the device", dialect, a, b, wins[i])
			}
		}
	}
}

func TestAQueueKeepsItsFirstError(t *testing.T) {
	q := open(t)
	q.Build(dialects[0], "kernel void test() { misspelt(); }").Kernel("test").Launch(1, 1)
	NewBuffer[float64](q, 1<<50).Read(0, 1)
	if err := q.Finish(); err == nil || !strings.Contains(err.Error(), "misspelt") {
		t.Errorf("a bad program gave %v", err)
	}
	q = open(t)
	NewBuffer[float64](q, 1<<50).Write(0, []float64{1})
	if err := q.Finish(); err == nil || !strings.Contains(err.Error(), "has room for") {
		t.Errorf("a vast buffer gave %v", err)
	}
}
