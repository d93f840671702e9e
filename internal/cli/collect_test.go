package cli

import "testing"

func TestOnlyASmallHeapGrowsByMoreThanAsked(t *testing.T) {
	for megabytes, want := range map[int]int{0: 800, 2: 800, 8: 300, 16: 100, 30: 25, 1000: 25} {
		if got := growthOf(megabytes<<20, 25); got != want {
			t.Errorf("%d MB may grow by %d%%, want %d%%", megabytes, got, want)
		}
	}
}
