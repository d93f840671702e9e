package surrogate

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// tuner is the state of a kernel's climb towards the likeliest parameters. Each has a step that grows while its slope
// keeps its sign (Riedmiller and Braun, 1993). The rotation has one step for all of its entries.
type tuner struct {
	noisy bool
	fits  int
	tuned int64 // the number of trials at the latest fit

	steps, signs []float64
	turnStep     float64
	turn         *mat.Dense // the latest slopes of the rotation
}

// fit tunes the kernel to a sample, the longer the more trials have come since it last did, and returns the process.
func (k *kernel) fit(s sample, trials int64) *process {
	steps := min(2+(trials-k.tuned)/3, 8)
	if trials > manyTrials {
		steps = 2
	}
	if k.fits == 0 {
		steps = 12
	}
	k.fits, k.tuned = k.fits+1, trials
	p := newProcess(k, s)
	// Small steps would not find that the sample is a quadratic, or rough, or no longer so. Each is tried in turn.
	common := k.usual()
	switch k.fits % 4 {
	case 1:
		common = [commonParams]float64{linearTerms: 20, squareTerms: 20, bowlTerm: 20, noiseTerm: -10}
	case 3:
		common = [commonParams]float64{sharpness: 1, linearTerms: 2, bowlTerm: 2, noiseTerm: -1}
	}
	if rival := newProcess(k.with(common), s); rival.likelihood > p.likelihood+2 {
		*k = *rival.kernel
		p = rival
	}
	for range steps {
		k.climb(p.likelihoodSlopes())
		p = newProcess(k, s)
	}
	return p
}

// likelihoodSlopes returns the derivatives of the log likelihood by the kernel's logs, and by a small
// matrix that follows the rotation.
func (p *process) likelihoodSlopes() (slopes []float64, turn *mat.Dense) {
	slopes, n := make([]float64, len(p.logs)), len(p.sites)
	byZ, ofOwn := make([][]float64, n), make([]float64, n)
	for i, row := range p.factor.inverse() {
		a := &p.places[i]
		byZ[i] = make([]float64, p.ordered)
		for j, inverse := range row {
			b, c, w := &p.places[j], p.pairs[i][j], p.weights[i]*p.weights[j]/p.variance-inverse
			if i == j {
				w /= 2
				slopes[noiseTerm] += w / max(1, p.sites[i].answers)
			}
			slopes[sharpness] += w * c.decay * (a.square + b.square - 2*c.product)
			slopes[linearTerms] += w * c.product
			slopes[squareTerms] += w * c.product * c.product
			slopes[bowlTerm] += w * a.square * b.square
			for l, label := range a.labels {
				if label != b.labels[l] {
					slopes[commonParams+p.ordered+l] += w * c.decay
				}
			}
			own, other := p.slopes(c, b)
			ofOwn[i] += w * own
			own, _ = p.slopes(c, a)
			ofOwn[j] += w * own
			floats.AddScaled(byZ[i], w*other, b.z)
			floats.AddScaled(byZ[j], w*other, a.z)
		}
	}
	if p.rotation != nil {
		turn = mat.NewDense(p.ordered, p.ordered, nil)
	}
	for i, site := range p.sites {
		floats.AddScaled(byZ[i], ofOwn[i], p.places[i].z)
		for j, slope := range p.unrotate(byZ[i]) {
			slopes[commonParams+j] += slope * (site.point[j] - p.sites[0].point[j]) / p.extent
			if turn != nil {
				floats.AddScaled(turn.RawRowView(j), byZ[i][j], p.places[i].z)
			}
		}
	}
	floats.Mul(slopes, p.params)
	return slopes, turn
}

// belief is a normal prior for one of a kernel's logs, with bounds.
type belief struct{ mean, deviation, least, most float64 }

func (k *kernel) belief(i int) belief {
	switch {
	case i == sharpness:
		return belief{0, 2, -7, 6}
	case i == noiseTerm && k.noisy:
		return belief{-2, 4, -20, 8}
	case i == noiseTerm:
		return belief{-16, 8, -30, 3}
	case i == linearTerms: // With a bowl and no slopes, the model would take its own centre for the bottom.
		return belief{0, 5, k.logs[bowlTerm], 26}
	case i < commonParams:
		return belief{0, 5, -8, 26}
	case i < commonParams+k.ordered:
		return belief{0, 0.4, -6, 6}
	default:
		return belief{-0.5, 1.5, -10, 3}
	}
}

// climb takes a step up the posterior. The metric keeps its volume, since only its shape matters.
func (k *kernel) climb(slopes []float64, turn *mat.Dense) {
	if !(math.Abs(floats.Sum(slopes)) < math.Inf(1)) {
		return
	}
	if k.steps == nil {
		k.steps, k.signs = make([]float64, len(slopes)), make([]float64, len(slopes))
		floats.AddConst(0.2, k.steps)
	}
	centre(slopes[commonParams:][:k.ordered])
	for i, slope := range slopes {
		b, longest := k.belief(i), 1.0
		if i >= commonParams {
			longest = 0.25
		}
		sign := math.Copysign(1, slope-(k.logs[i]-b.mean)/(b.deviation*b.deviation))
		k.steps[i], k.signs[i] = adapted(k.steps[i], sign*k.signs[i], longest), sign
		k.logs[i] = min(max(k.logs[i]+sign*k.steps[i], b.least), b.most)
	}
	centre(k.logs[commonParams:][:k.ordered])
	k.exponentiate()
	if turn != nil {
		k.rotate(turn)
	}
}

func adapted(step, agreement, longest float64) float64 {
	if agreement < 0 {
		return max(step/2, longest/16)
	}
	return min(max(step*1.3, longest/16), longest)
}

func centre(x []float64) { floats.AddConst(-stat.Mean(x, nil), x) }

// rotate takes a step up the slopes of the rotation, under a prior that draws it back to none.
func (k *kernel) rotate(slopes *mat.Dense) {
	var turn, stretch, agreement mat.Dense
	stretch.Mul(k.rotation, k.rotation.T())
	stretch.Scale(4, &stretch)
	turn.Add(slopes, slopes.T())
	turn.Sub(&turn, &stretch)
	mean := mat.Trace(&turn) / float64(k.ordered)
	for i := range k.ordered {
		turn.Set(i, i, turn.At(i, i)-mean)
	}
	length := mat.Norm(&turn, 2)
	if !(length > 0) {
		return
	}
	if k.turn == nil {
		k.turn = &turn
	}
	agreement.MulElem(&turn, k.turn)
	k.turnStep, k.turn = adapted(k.turnStep, mat.Sum(&agreement), 0.3), &turn
	var step, rotation mat.Dense
	step.Scale(k.turnStep/length, &turn)
	rotation.Mul(&step, k.rotation)
	rotation.Add(&rotation, k.rotation)
	rotation.Scale(math.Pow(mat.Det(&rotation), -1/float64(k.ordered)), &rotation)
	k.rotation = &rotation
}
