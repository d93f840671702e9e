package table

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/skerry-ea/skerry/internal/testkit"
)

func matrixOf(content string, format Format, header *bool) (Matrix, error) {
	format.Key = "let.D"
	return ReadMatrix(io.NewSectionReader(strings.NewReader(content), 0, int64(len(content))), format, header, 20)
}

func TestMatricesAsPeopleSaveThem(t *testing.T) {
	const clean = "0,1.5,-2\n4,5,6.25\n"
	book, saved := excelize.NewFile(), new(bytes.Buffer)
	for at, row := range map[string][]any{"A1": {"Distances"}, "B3": {0, 1.5, -2}, "B4": {4, 5, 6.25}} {
		testkit.Check(t, book.SetSheetRow("Sheet1", at, &row))
	}
	testkit.Check(t, book.Write(saved))
	for _, content := range []string{
		clean, "\ufeff" + clean, "0,1.5,-2\r\n\r\n4,5,6.25", "0;1,5;-2\n;;\n4;5;6,25\n", "0\t1,5\t−2\n4\t5\t6,25\n", "  0  1.5  -2\n  4\t5  6.25\n",
		"0 1,5 -2\n4 5 6,25\n", "0,1.5,-2,\n4,5,6.25,,\n", `"0","1,5","-2"` + "\n" + `"4","5","6,25"`, "0, 1.5, -2\n4, 5, 6.25\n", "0|1.5|-2\n4|5|6.25\n",
		"# a,b,c\n0.0e+00 1.5e+00 -2.0e+00\n4.0e+00 5.0e+00 6.25e+00\n", "Distances of 2 towns\n\n" + clean + "Source: a map\n", "Distances,,\n" + clean, "Distances\n-----\n" + clean,
		"Distances between 2 towns\n0 1.5 -2\n4 5 6.25\n", ",0,1.5,-2\n,4,5,6.25\n", "sep=;\n0;1,5;-2\n4;5;6,25\n",
		testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)), saved.String(),
	} {
		if m, err := matrixOf(content, Format{}, nil); err != nil || m.Columns != 3 || !slices.Equal(m.Numbers, []float64{0, 1.5, -2, 4, 5, 6.25}) {
			t.Errorf("%.80q gave %v, %v", content, m, err)
		}
	}
}

func TestAMatrixInDoubtIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		"a,b\n1,2\n3,4\n":              "line 1: \"a b\" looks like a header",
		"Title\na b c\n1 2 3\n4 5 6":   "line 2: \"a b c\" looks like a header",
		"x,1,2\ny,3,4\n":               `line 1: "x" looks like the label of a row`,
		"x,1,2\n3,4\n5,6\n":            `line 1: "x" looks like the label of a row`,
		"1,2\n3,4\nSum,4,6\n":          `line 3: "Sum" looks like the label of a row`,
		",0,1\n0,5,6\n1,7,8\n":         "line 1: this row starts with an empty cell",
		"0,1,2\n5,6,7\n5,6,7\n5,6,7\n": "line 1: this row counts the columns",
		"0,1\n0.5,6\n1.5,7\n":          "let.D.header",
		"1,2,3\n4,5\n6,7,8\n":          "line 2: this row has 2 value(s), but that on line 1 has 3",
		"3\n1 2 3\n4 5 6\n7 8 9\n":     "line 2: this row has 3 value(s), but that on line 1 has 1",
		"1,5\n2\n3,25\n":               `set let.D.decimal to ","`,
		"1,2,3\n4,,6\n":                "line 2: column 2 (\"c2\"): \"\" is empty",
		"1,2\n,4\n":                    "line 2: column 1 (\"c1\"): \"\" is empty",
		"1,2\n3,inf\n":                 `"inf" is not a finite number`,
		"NaN\n2\n3\n":                  `line 1: column 1 ("c1"): "NaN" is not a finite`,
		"1\n2\n#N/A\n":                 `line 3: column 1 ("c1"): "#N/A" is not a finite`,
		"1\n\"\"\n3\n4\n":              "line 2: this line is empty",
		"1\n2\n\n4\n":                  "line 3: this line is empty",
		"1\n2\n3 kg\n":                 "line 3",
		"1,2\nSecond table\n3,4\n":     `line 2: "Second table" stands between`,
		"1\t1,234\n2\t3\n":             "set let.D.decimal",
		"Nothing here\n":               "holds no table",
		strings.Repeat("7,8\n", 11):    "line 11: the file has more than 20 numbers",
	} {
		if m, err := matrixOf(content, Format{}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, %v; want %s", content, m, err, want)
		}
	}
}

func TestKeysSettleAMatrixsDoubts(t *testing.T) {
	for _, c := range []struct {
		content, decimal string
		header           *bool
		want             string
	}{
		{"a,b\n1,2\n3,4\n", "", new(true), "[1 2 3 4] 2"},
		{"0,1\n0.5,6\n1.5,7\n", "", new(true), "[0.5 6 1.5 7] 2"},
		{"0,1\n0.5,6\n1.5,7\n", "", new(false), "[0 1 0.5 6 1.5 7] 2"},
		{"1,5\n2\n3,25\n", ",", nil, "[1.5 2 3.25] 1"},
		{"1\n\n2\n\n3\n\n", "", nil, "[1 2 3] 1"},
		{"1\n# or 7\n2\n3\n\nSource: a map\n", "", nil, "[1 2 3] 1"},
		{"shift\n1\n2\n", "", nil, "[1 2] 1"},
		{"shift\n1\n2\n", "", new(true), "[1 2] 1"},
		{"Our shifts\nshift\n1\n2\n", "", new(true), "[1 2] 1"},
	} {
		if m, err := matrixOf(c.content, Format{Decimal: c.decimal}, c.header); err != nil || fmt.Sprint(m.Numbers, m.Columns) != c.want {
			t.Errorf("%q gave %v, %v", c.content, m, err)
		}
	}
	if m, err := matrixOf("# a,b\n1,2\n3,4\n", Format{}, new(true)); err == nil {
		t.Errorf("a row of numbers was taken for the header: %v", m)
	}
}

func TestAHeaderDoesNotHideLabelsThatAreNumbers(t *testing.T) {
	for content, header := range map[string]*bool{",a,b\n0,1.5,2\n1,2.5,3\n": new(true), "\"a\" \"b\"\n\"1\" 1.5 2\n\"2\" 2.5 3\n": nil} {
		if m, err := matrixOf(content, Format{}, header); err == nil || !strings.Contains(err.Error(), "label") {
			t.Errorf("%q gave %v, %v", content, m, err)
		}
	}
}

func TestAnEmptyRowInAMatrixIsNoted(t *testing.T) {
	if m, err := matrixOf("1,2\n,\n3,4\n5,6\n", Format{}, nil); err != nil || len(m.Numbers) != 6 || !strings.Contains(fmt.Sprint(m.Notes), "line 2") {
		t.Errorf("got %v, %v", m, err)
	}
}
