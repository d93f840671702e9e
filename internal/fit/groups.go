package fit

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/spec"
)

// informationByGroups is information for a fit with many labels, whose size grows only as they
// do. It is nil for other fits, and where only some variances are known, as that takes whole matrices.
func (f *Fit) informationByGroups(s *minimum.Solution) *information {
	known := len(f.responsesThat((*response).hasKnownVariance))
	if !f.IsGrouped() || known > 0 && known < len(f.responses) {
		return nil
	}
	l := f.GroupedInformation(s.Values, f.allResponses())
	if l.Crossed {
		return nil
	}
	in, free := &information{leastSingular: l.LeastSingular}, f.Continuous()
	held := slices.Repeat([]bool{true}, len(s.Values))
	for _, j := range free {
		in.lengths, in.alone, in.steep = append(in.lengths, l.Lengths[j]), append(in.alone, l.Norms[j]/l.Lengths[j]), append(in.steep, l.Steep[j])
		held[j] = false
	}
	in.loose = groupedCovariance(l, held, free)
	for k, j := range free {
		held[j] = isAmong(s.OnBounds, j) && !in.loose.undetermined[k]
	}
	in.tight = groupedCovariance(l, held, free)
	in.groups = &spec.CovarianceGroups{Shared: len(l.Genes[local.NoGroup]), Of: l.OfGene}
	return in
}

// groupedCovariance is covarianceWith for a fit with groups, in which some values are held.
//
// A group's own values make up for a move of the shared ones as far as they can. What is left of that move's effect
// determines the shared values. So an own value's row has what follows from theirs, and then columns for its group alone.
func groupedCovariance(l *local.GroupedLinear, held []bool, free []int) covariance {
	blocks, shared := make([]invertedBlock, len(l.Blocks)), l.Blocks[local.NoGroup].Clone()
	for group := local.NoGroup + 1; group < len(blocks); group++ {
		blocks[group] = invertBlock(l, l.Blocks[group], l.Genes[group], held)
		for _, row := range blocks[group].left {
			shared.Absorb(row)
		}
	}
	blocks[local.NoGroup] = invertBlock(l, shared, l.Genes[local.NoGroup], held)
	common := &blocks[local.NoGroup]

	c := covariance{moves: len(free)}
	for _, b := range blocks {
		c.rank += b.rank
	}
	for _, j := range free {
		group := l.OfGene[j]
		b, k := &blocks[group], slices.Index(l.Genes[group], j)
		factor, idle := b.factor[k], b.idle[k]
		if group != local.NoGroup {
			factor, idle = make([]float64, len(shared)), make([]float64, len(shared))
			for i, other := range l.Genes[local.NoGroup] {
				floats.AddScaled(factor, -b.answers[k][i]/l.Lengths[other], common.factor[i])
				floats.AddScaled(idle, -b.answers[k][i]/l.Lengths[other], common.idle[i])
			}
			factor, idle = append(factor, b.factor[k]...), append(idle, b.idle[k]...)
		}
		c.factor, c.idle = append(c.factor, factor), append(c.idle, idle)
		c.pinned, c.undetermined = append(c.pinned, held[j]), append(c.undetermined, floats.Norm(idle, 2) > 1e-6)
	}
	return c
}

// invertedBlock is a block of a linearisation, solved for its scaled values.
type invertedBlock struct {
	rank         int
	factor, idle [][]float64 // as in covariance, but square
	answers      [][]float64 // for each value, its move that best matches each later column
	left         [][]float64 // the rows of the later columns that no move matches
}

func invertBlock(l *local.GroupedLinear, block local.Block, genes []int, held []bool) (b invertedBlock) {
	n := len(genes)
	if n == 0 {
		return b
	}
	own, later := mat.NewDense(n, n, nil), mat.NewDense(n, len(block[0])-n, nil)
	for i, row := range block {
		for k, j := range genes {
			if !held[j] && !l.Steep[j] {
				own.Set(i, k, row[k]/l.Lengths[j])
			}
		}
		later.SetRow(i, row[n:])
	}
	var svd mat.SVD
	if !svd.Factorize(own, mat.SVDFull) {
		svd.Factorize(mat.NewDense(n, n, nil), mat.SVDFull)
	}
	var effects, axes, rotated, answers mat.Dense
	svd.UTo(&effects)
	svd.VTo(&axes)
	singular, factor := svd.Values(nil), mat.NewDense(n, n, nil)
	b.rank = countAbove(singular, l.LeastSingular)
	for k, j := range genes {
		parts, idle := axes.RawRowView(k), make([]float64, n)
		if !held[j] {
			floats.DivTo(factor.RawRowView(k)[:b.rank], parts[:b.rank], singular[:b.rank])
			copy(idle[b.rank:], parts[b.rank:])
		}
		b.factor, b.idle = append(b.factor, factor.RawRowView(k)), append(b.idle, idle)
	}
	rotated.Mul(effects.T(), later)
	answers.Mul(factor, &rotated)
	for k := range genes {
		b.answers = append(b.answers, answers.RawRowView(k))
		if k >= b.rank {
			b.left = append(b.left, rotated.RawRowView(k))
		}
	}
	return b
}

// product is that of two values' rows of a covariance's factor, which may have groups.
func product(factor [][]float64, groups *spec.CovarianceGroups, j, k int) float64 {
	length := min(len(factor[j]), len(factor[k]))
	if groups != nil && groups.Of[j] != groups.Of[k] {
		length = min(length, groups.Shared)
	}
	return floats.Dot(factor[j][:length], factor[k][:length])
}
