package operators

import "github.com/skerry-ea/skerry/internal/core"

// A deme's state is what the kernels keep for it beside its table: a header, and for CMA-ES
// three vectors and a matrix. On the device it lies as kernels/deme.cl and kernels/cmaes.cl say.
// In a snapshot the header comes first, then the vectors, and then the matrix row by row.

const headerReals = 6

// stateLayout has a width of 0 for an operator with no state.
type stateLayout struct{ genes, width int }

func (l stateLayout) vectorReals() int { return 3 * l.genes * min(1, l.width) }
func (l stateLayout) matrixReals() int { return l.width * core.RoundUp(l.genes, 4) }

// operatorReals is the kernels' STATE, and reals is all that a deme takes on the device.
func (l stateLayout) operatorReals() int { return l.matrixReals() + l.vectorReals() }
func (l stateLayout) reals() int         { return core.RoundUp(l.operatorReals()+headerReals, 4) }

// places lists where on the device each number of a snapshot lies.
func (l stateLayout) places() (places []int) {
	for k := range headerReals {
		places = append(places, l.operatorReals()+k)
	}
	for k := range l.vectorReals() {
		places = append(places, l.matrixReals()+k)
	}
	for k := range l.genes * l.width {
		places = append(places, k%l.width*core.RoundUp(l.genes, 4)+k/l.width)
	}
	return places
}

// readStates returns every deme's state, in a snapshot's order.
func (p *population) readStates() [][]float64 {
	reals, places := p.stateLayout.reals(), p.stateLayout.places()
	all, states := p.demeState.Read(0, p.demes*reals), make([][]float64, p.demes)
	for d := range states {
		states[d] = make([]float64, len(places))
		for k, place := range places {
			states[d][k] = all[d*reals+place]
		}
	}
	return states
}

// writeState takes a deme's state in a snapshot's order.
func (p *population) writeState(deme int, state []float64) {
	reals := make([]float64, p.stateLayout.reals())
	for k, place := range p.stateLayout.places() {
		reals[place] = state[k]
	}
	p.demeState.Write(deme*len(reals), reals)
}
