package ode

import "math"

const (
	mostIterations = 7
	// newtonShare is the part of the tolerance that the iterations may leave.
	newtonShare = 0.05
)

// newton holds the Jacobian J, and the LU factors of I - hJ. The matrices are mostly small
// and sparse, where plain loops that skip zeros are many times quicker than a library's.
type newton struct {
	n           int
	jacobian    []float64
	lu          []float64 // with the reciprocals of U's diagonal
	pivots      []int
	correction  []float64
	contraction float64 // by which the last iterations shrank their corrections
}

func newNewton(n int) newton {
	return newton{n: n, jacobian: make([]float64, n*n), lu: make([]float64, n*n), pivots: make([]int, n), correction: make([]float64, n)}
}

// prepareNewton factors the matrix at the start of a step. It reports whether that is regular.
func (in *Integrator) prepareNewton(elapsed, h float64) bool {
	in.linearise(elapsed, in.States(), in.newton.correction, false)
	in.newton.contraction = 1
	return in.newton.factor(in.entries, h)
}

// solveStage solves next = base + h f(next), and gives stage s its rates. It reports whether the iterations converged.
func (in *Integrator) solveStage(elapsed, h float64, s int) bool {
	y, base := in.next[:in.n], in.base[:in.n]
	for i, rate := range in.k[s-1][:in.n] {
		y[i] = base[i] + h*rate
	}
	if !in.iterate(elapsed, h, in.k[s][:in.n]) {
		return false
	}
	if in.parameters > 0 {
		in.linearise(elapsed, y, in.k[s][:in.n], true)
		if !in.newton.factor(in.entries, h) {
			return false
		}
		sensitivities := in.next[in.n:]
		copy(sensitivities, in.base[in.n:])
		for _, e := range in.entries {
			if e.Column >= in.n {
				sensitivities[e.Row*in.parameters+e.Column-in.n] += h * e.Slope
			}
		}
		in.newton.solveColumns(sensitivities)
	}
	// Taking the rates from the equation, and not from f, keeps stiffness from magnifying what the iterations left.
	reciprocal := 1 / h
	for i, z := range in.next {
		in.k[s][i] = (z - in.base[i]) * reciprocal
	}
	return true
}

// iterate is Newton's method with a fixed matrix.
func (in *Integrator) iterate(elapsed, h float64, rates []float64) (converged bool) {
	y, correction, last := in.next[:in.n], in.newton.correction, 0.0
	contraction := math.Sqrt(in.newton.contraction) // It was measured at another stage.
	for iteration := range mostIterations {
		in.rates(elapsed, y, rates)
		for i, rate := range rates {
			correction[i] = in.base[i] + h*rate - y[i]
		}
		in.Effort.Solves++
		in.newton.solve(correction)
		for i, change := range correction {
			y[i] += change
		}
		size := in.scale.errorOf(correction, in.z, y) / (newtonShare * in.Tolerance)
		if iteration > 0 {
			contraction = size / last
			in.newton.contraction = min(1, contraction)
		}
		switch {
		case size <= 0.1 || size*contraction <= 1-contraction:
			return true
		case !isFinite(size) || iteration > 0 && contraction > 0.9:
			return false
		}
		last = size
	}
	return false
}

func (m *newton) factor(entries []Entry, h float64) (isRegular bool) {
	n, lu := m.n, m.lu
	clear(m.jacobian)
	for _, e := range entries {
		if e.Column < n {
			m.jacobian[e.Row*n+e.Column] += e.Slope
		}
	}
	for i, slope := range m.jacobian {
		lu[i] = -h * slope
	}
	for i := range n {
		lu[i*n+i]++
	}
	for k := range n {
		pivot := k
		for i := k + 1; i < n; i++ {
			if math.Abs(lu[i*n+k]) > math.Abs(lu[pivot*n+k]) {
				pivot = i
			}
		}
		m.pivots[k] = pivot
		top := lu[k*n:][:n]
		if pivot != k {
			swap(top, lu[pivot*n:][:n])
		}
		top[k] = 1 / top[k]
		if !isFinite(top[k]) {
			return false
		}
		for i := k + 1; i < n; i++ {
			row := lu[i*n:][:n]
			row[k] *= top[k]
			subtract(row[k+1:], row[k], top[k+1:])
		}
	}
	return true
}

func swap(a, b []float64) {
	for j := range a {
		a[j], b[j] = b[j], a[j]
	}
}

// subtract takes a multiple of one row from another.
func subtract(from []float64, factor float64, row []float64) {
	if factor == 0 {
		return
	}
	for j, x := range row[:len(from)] {
		from[j] -= factor * x
	}
}

// solve multiplies x by the inverse of the matrix.
func (m *newton) solve(x []float64) {
	n := m.n
	for i, pivot := range m.pivots {
		sum := x[pivot]
		x[pivot] = x[i]
		for j, factor := range m.lu[i*n:][:i] {
			sum -= factor * x[j]
		}
		x[i] = sum
	}
	for i := n - 1; i >= 0; i-- {
		row, sum := m.lu[i*n:][:n], x[i]
		for j := i + 1; j < n; j++ {
			sum -= row[j] * x[j]
		}
		x[i] = sum * row[i]
	}
}

// solveColumns is solve for each column of a matrix that lies row by row.
func (m *newton) solveColumns(x []float64) {
	n, width := m.n, len(x)/m.n
	if width == 0 {
		return
	}
	row := func(i int) []float64 { return x[i*width:][:width] }
	for i, pivot := range m.pivots {
		own := row(i)
		swap(own, row(pivot))
		for j, factor := range m.lu[i*n:][:i] {
			subtract(own, factor, row(j))
		}
	}
	for i := n - 1; i >= 0; i-- {
		own := row(i)
		for j := i + 1; j < n; j++ {
			subtract(own, m.lu[i*n+j], row(j))
		}
		for j := range own {
			own[j] *= m.lu[i*n+i]
		}
	}
}

// fastestDecay estimates the size of the Jacobian's largest eigenvalue, from those of its entries that do not depend on the states' units.
func (m *newton) fastestDecay() float64 {
	n, largest := m.n, 0.0
	for i := range n {
		sum := 0.0
		for j := range n {
			sum += math.Abs(m.jacobian[i*n+j] * m.jacobian[j*n+i])
		}
		largest = max(largest, sum)
	}
	return 1.5 * math.Sqrt(largest)
}
