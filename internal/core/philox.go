package core

import (
	"math/bits"
	"math/rand/v2"
)

// Philox is Philox4x32-10 (Salmon et al., 2011): four random words from a
// counter and a key. Its twin on the device is in clgpu/random.cl.
func Philox(counter [4]uint32, key [2]uint32) [4]uint32 {
	for range 10 {
		hi0, lo0 := bits.Mul32(counter[0], 0xD2511F53)
		hi2, lo2 := bits.Mul32(counter[2], 0xCD9E8D57)
		counter = [4]uint32{hi2 ^ counter[1] ^ key[0], lo2, hi0 ^ counter[3] ^ key[1], lo0}
		key[0] += 0x9E3779B9
		key[1] += 0xBB67AE85
	}
	return counter
}

// MaxSlots is the number of slots that have a random stream of their own.
const MaxSlots = 1 << 16

// Stream is all the random numbers of one slot in one run.
type Stream struct {
	Seed uint64
	Slot int
}

// Draw returns the four words that belong to an individual (or a deme), a
// generation below 2^48 and a purpose.
func (s Stream) Draw(who int, generation int64, purpose uint32) [4]uint32 {
	return Philox(
		[4]uint32{uint32(who), uint32(generation), purpose, uint32(s.Slot)<<16 | uint32(generation>>32)},
		[2]uint32{uint32(s.Seed), uint32(s.Seed >> 32)})
}

// Random returns a generator for the host, seeded with the words of a Draw.
func (s Stream) Random(who int, generation int64, purpose uint32) *rand.Rand {
	w := s.Draw(who, generation, purpose)
	return rand.New(rand.NewPCG(uint64(w[0])<<32|uint64(w[1]), uint64(w[2])<<32|uint64(w[3])))
}

// Below maps a random word to an integer in [0, n).
func Below(word uint32, n int) int { return int(uint64(word) * uint64(n) >> 32) }
