package table

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
)

// readsOrRefuses wants equal columns of finite numbers, or an Error.
func readsOrRefuses(t *testing.T, file string) {
	table, err := Open(fileOf(file), []string{"time", "y"}, Format{})
	var numbers Numbers
	if err == nil {
		defer table.Close()
		numbers, err = table.Numbers([]int{0, len(table.Header) - 1}, Options{Missing: []string{"-999"}})
	}
	if fault := (*Error)(nil); err != nil && !errors.As(err, &fault) {
		t.Fatalf("%#v", err)
	}
	for _, column := range numbers.Columns {
		for _, x := range column {
			if math.IsNaN(x-x) || len(column) != len(numbers.Columns[0]) {
				t.Fatalf("read %v", numbers.Columns)
			}
		}
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"time,y\r\n1,2\r\n", "# time y\n1\t-999\r2 3", "t\n\"time\";\"a\nb\"\n1.234;1.000,5\n# c", "\xff\xfey\x00\n\x001\x00", "PK\x03\x04"} {
		f.Add(seed)
	}
	f.Fuzz(readsOrRefuses)
}

// FuzzWorkbook changes one part of a sound workbook, since a changed archive
// would only fail its checksum.
func FuzzWorkbook(f *testing.F) {
	sound := book(f, sheet{"Sheet1", "d mmm", [][]any{{"time", "day", "y"}, {1, 45000, 2.5}, {true, nil, "3"}}})
	parts := unzip(sound)
	for i, p := range parts {
		if strings.HasPrefix(p.name, "xl/") && !strings.Contains(p.name, "theme") {
			f.Add(uint8(i), p.content)
			f.Add(uint8(i), "")
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, content string) {
		changed := slices.Clone(parts)
		changed[int(which)%len(parts)].content = content
		readsOrRefuses(t, rezip(t, changed))
	})
}

// FuzzShortCuts holds the fast paths to the pattern.
func FuzzShortCuts(f *testing.F) {
	for _, seed := range []string{"1.", "-.5e+3", "12,345", "1.2e3", "1.23e", "+-1", "1 234.567", "\u22121.234", "1,2,3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for i, n := range notations {
			if math.IsNaN(n.parse(text)) {
				continue
			}
			if !n.pattern().MatchString(text) {
				t.Errorf("%q is read with %q", text, n.mark)
			} else if n.couldBeThousands(text) && !notations[1-i].pattern().MatchString(text) {
				t.Errorf("%q cannot be thousands", text)
			}
		}
	})
}
