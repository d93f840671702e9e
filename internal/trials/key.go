package trials

import (
	"encoding/binary"
	"math"
)

// Key is the same for two points just if a program could not tell them apart.
func Key(values []float64) string {
	key := make([]byte, 0, 8*len(values))
	for _, x := range values {
		key = binary.BigEndian.AppendUint64(key, math.Float64bits(x+0)) // Adding 0 turns -0 into 0.
	}
	return string(key)
}
