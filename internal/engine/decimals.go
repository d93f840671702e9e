package engine

import "strconv"

// AsDecimals replaces genes from a device of 32 bits with the shortest decimals that give them, so
// that a gene that equals a formula's 0.7 on the device does so on the host too. It returns them.
func AsDecimals(genes []float64, bits int) []float64 {
	if bits == 32 {
		for j, x := range genes {
			genes[j], _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', -1, 32), 64) // It was just written.
		}
	}
	return genes
}
