package discover

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// How well a classifier's outputs tell the classes, which are a column of 0 and 1 each.

// winner is the output that is largest in a row. NaN loses.
func winner(outputs [][]float64, row int) (best int) {
	for i, output := range outputs {
		if output[row] > outputs[best][row] || math.IsNaN(outputs[best][row]) {
			best = i
		}
	}
	return best
}

// confusion counts the rows of each class by the class that wins.
func confusion(outputs, classes [][]float64) [][]int {
	counts := make([][]int, len(classes))
	for i := range counts {
		counts[i] = make([]int, len(classes))
	}
	for row := range classes[0] {
		counts[winner(classes, row)][winner(outputs, row)]++
	}
	return counts
}

func accuracy(confusion [][]int) float64 {
	right, all := 0, 0
	for i, counts := range confusion {
		right += counts[i]
		for _, n := range counts {
			all += n
		}
	}
	return float64(right) / float64(all)
}

// logLoss is the mean negative log probability of the true class. No one row counts for more than 10.
func logLoss(outputs, classes [][]float64) (mean float64) {
	scores := make([]float64, len(outputs))
	for row := range classes[0] {
		for i, output := range outputs {
			scores[i] = output[row]
		}
		if loss := floats.LogSumExp(scores) - scores[winner(classes, row)]; loss < 10 {
			mean += loss
		} else {
			mean += 10
		}
	}
	return mean / float64(len(classes[0]))
}
