package core

import "slices"

// Entry is a graph on a discovery's front.
type Entry struct {
	Size  int       `json:"size"`
	Error float64   `json:"error"`
	Genes []float64 `json:"genes"`
}

// Front is a discovery's trade of size against error: each entry is larger and better than
// the one before. It is never changed in place. For several objectives, see Finds.Undominated.
type Front []Entry

// longestFront keeps a front within a message.
const longestFront = 24

// Admits reports whether a graph of this size and error would be on the front.
func (f Front) Admits(size int, err float64) bool {
	return IsFinite(err) && !slices.ContainsFunc(f, func(e Entry) bool { return e.Size <= size && e.Error <= err })
}

// With returns the front of these entries too. If that is too long, it loses
// those that gain least on the one before.
func (f Front) With(entries ...Entry) Front {
	for _, e := range entries {
		if f.Admits(e.Size, e.Error) {
			f = append(slices.DeleteFunc(slices.Clone(f), func(old Entry) bool { return old.Size >= e.Size && old.Error >= e.Error }), e)
			slices.SortFunc(f, func(a, b Entry) int { return a.Size - b.Size })
		}
		if len(f) > longestFront {
			least := 1
			for i := 2; i < len(f)-1; i++ {
				if f[i].Error/f[i-1].Error > f[least].Error/f[least-1].Error {
					least = i
				}
			}
			f = slices.Concat(f[:least], f[least+1:])
		}
	}
	return f
}
