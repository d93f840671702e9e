package core

// The largest size of a gene in each precision. Operators add up a few
// differences of genes, which must not overflow.
const (
	MaxGene64 = 1e300
	MaxGene32 = 1e36
)

// MaxFullCovariance is the most genes for which CMA-ES learns a full matrix,
// whose size, and whose time to learn, grow with their square.
const MaxFullCovariance = 128

// MaxResident is the most genes, and the most individuals in a deme, of the resident layout.
const MaxResident = 1024

// FrugalSize is the size of a deme whose evaluations are few or expensive: small, and a
// multiple of the workers, so that none of them waits. CMA-ES needs only half as many.
func FrugalSize(method string, genes, workers int) int {
	size := min(max(12, 4*genes), 48)
	if method == "cmaes" {
		size /= 2
	}
	return RoundUp(size, workers)
}
