package migration

import (
	"bytes"
	"math"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
)

func FuzzParcel(f *testing.F) {
	p := packer{"digest", core.Bounds{Lower: []float64{-1, 0}, Upper: []float64{1, 1e9}}}
	for _, genes := range [][][]float64{nil, {{0}}, {{1, 2}, {-1, 0}}, {{2, 0}}, {{math.NaN(), 0}}} {
		f.Add(p.pack(migrants(genes)))
	}
	f.Add(p.pack(core.Travellers{Elites: []core.Individual{{Genes: []float64{0, 1}}}}))
	f.Fuzz(func(t *testing.T, parcel []byte) {
		part, err := p.unpack(parcel)
		if err == nil && !bytes.Equal(p.pack(part), parcel) {
			t.Errorf("%v is not what was packed", part)
		}
		points := part.Migrants
		for _, elite := range part.Elites {
			points = append(points, elite.Genes)
		}
		for _, m := range points {
			if inside := math.Abs(m[0]) <= 1 && m[1] >= 0 && m[1] <= 1e9; !inside {
				t.Errorf("%v was let in", m)
			}
		}
	})
}
