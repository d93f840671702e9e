package userc

import (
	"fmt"
	"testing"
)

func TestScan(t *testing.T) {
	f := Scan(`// real commented(table no) { no.x }
#define AT(i) \
  data.first[i]
typedef struct pair { real a, b; } pair;
enum colour { RED = 1, GREEN };
constant real g = M_PI * 2, grid[2] = {M_E, 1};
real helper(const table *t, int k);
__attribute__((always_inline)) real helper(const table *t, int k) { int inner = 0; return t->half_[k]; }
/* data.hidden */ real cost(const variables v, table data) { return v.speed * data . second[data.rows - 1] + AT(0); }
real other(pair data) { return data.a; }`)
	if got, want := fmt.Sprint(f.Declared, f.Macros, f.Tested, f.Columns, f.Includes, f.Cost, f.Simulate), "[GREEN RED colour cost g grid helper other pair] [AT] [] [{half 8 94} {second 9 86} {first 3 8}] [] true false"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestScanFollowsConditionsThroughMacros(t *testing.T) {
	f := Scan("#define WIDE (__AVX__ && WIDE)\n#define OTHER unused\n#if defined(A) || WIDE > 1\n#elif B\n#endif\n#ifndef C\n#endif")
	if got, want := fmt.Sprint(f.Tested), "[A B C WIDE __AVX__]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzScan(f *testing.F) {
	f.Add("enum {A}; real cost(variables v, table d) { return d.x[0]; }\n#define")
	f.Fuzz(func(t *testing.T, source string) {
		for _, name := range Scan(source).Declared {
			if !IsName(name) {
				t.Errorf("%q is no name", name)
			}
		}
	})
}

func TestScanTakesACharacterForNoPunctuation(t *testing.T) {
	f := Scan(`constant char marks[] = {'{', '#', '\'', '"'}; real cost(variables v, table data) { return data.x[0] + '"'; }`)
	if got, want := fmt.Sprint(f.Declared, len(f.Columns), f.Cost), "[cost marks] 1 true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
