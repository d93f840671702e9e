package cli

import "testing"

func TestOnlyASmallHeapGrowsByMoreThanAsked(t *testing.T) {
	for megabytes, want := range map[int]int{0: 800, 2: 800, 8: 300, 16: 100, 30: 25, 1000: 25} {
		if got := (Pace{Percent: 25, LeastHeap: 32 << 20}).growthOf(megabytes << 20); got != want {
			t.Errorf("%d MB may grow by %d%%, want %d%%", megabytes, got, want)
		}
	}
}
