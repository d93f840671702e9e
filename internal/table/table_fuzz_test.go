package table

import (
	"archive/zip"
	"errors"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// readsOrRefuses wants equal columns of finite numbers, or an Error.
func readsOrRefuses(t *testing.T, file string) {
	table, err := Open(fileOf(file), []string{"time", "y"}, "")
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
	var names, parts []string
	for i, part := range testkit.Must(zip.NewReader(strings.NewReader(sound), int64(len(sound)))).File {
		names, parts = append(names, part.Name), append(parts, string(testkit.Must(io.ReadAll(testkit.Must(part.Open())))))
		if strings.HasPrefix(part.Name, "xl/") && !strings.Contains(part.Name, "theme") {
			f.Add(uint8(i), parts[i])
			f.Add(uint8(i), "")
		}
	}
	f.Fuzz(func(t *testing.T, changed uint8, content string) {
		var file strings.Builder
		archive := zip.NewWriter(&file)
		for i, part := range parts {
			if i == int(changed)%len(parts) {
				part = content
			}
			testkit.Must(io.WriteString(testkit.Must(archive.CreateHeader(&zip.FileHeader{Name: names[i]})), part))
		}
		testkit.Check(t, archive.Close())
		readsOrRefuses(t, file.String())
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
			if !n.pattern.MatchString(text) {
				t.Errorf("%q is read with %q", text, n.mark)
			} else if n.couldBeThousands(text) && !notations[1-i].pattern.MatchString(text) {
				t.Errorf("%q cannot be thousands", text)
			}
		}
	})
}
