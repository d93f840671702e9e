package table

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// outcome is the columns, the number of incomplete rows and the notes, or else the refusal.
func outcome(file string, options Options) string {
	numbers, err := numbersOf(file, Format{}, options)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(numbers.Columns, numbers.Dropped.Len(), numbers.Notes)
}

func TestEveryLineIsUsedOrNamed(t *testing.T) {
	const both = "[[1 2] [5 6]] 0 ["
	for file, want := range map[string]string{
		"time,y\ns,mV\n1,5\n2,6\n":                          both + `1 line(s) of text in the data were left out: line 2, starting "s mV"]`,
		"time,y\n----\nRate:,10\n1,5\n2,6\nEnd\nRows,2\n":   both + "4 line(s) of text in the data were left out: lines 2-3, 6-7,",
		"time y\n1 5\n2 6\nStopped after 2 s by \"user\n":   both + "1 line(s) of text",
		"time y\n1/s 10^3\n1 5\n2 6\n2 points written\n":    both + "2 line(s) of text",
		"time,y\nStarted\nInterval,5\n1,5\n2,6\n":           both + "2 line(s) of text",
		"0,4\n\ntime,y\n1,5\n2,6\n":                         both + "1 row(s) of numbers above the data's header were left out: line 1,",
		"id,time,y\nblank,1,5\n# 1,2,6\n":                   both + "]",
		"id,time,y\n1,1,5\n# 2,9,9\n# a remark\n3,2,6\n":    both + `1 row(s) of the data that start with "#" were left out: line 3,`,
		"id,time,y\na,1,5\n# b,9,9\nc,2,6\n":                both + `1 row(s) of the data that start with "#"`,
		"time,y\ns,%\n1,5\n2,6\n":                           both + "1 line(s) of text",
		"time,y\nInterval,10\n1,5\n2,6\nDate,2024-01-01\n":  both + "2 line(s) of text",
		"time,y\n1,5\n2,6\n2024-01-01 12:00:00,Stopped\n":   both + "1 line(s) of text",
		"time,y\n1,5\nlost,9\n2,6\n":                        `line 3: column 1 ("time"): "lost" is not a number`,
		"time,y\nearly,5\nlate,6\n":                         `line 2: column 1 ("time"): "early" is not a number`,
		"id,time,y\na,1,5\nb,2,6\nEND\nHeat,21.5,C\n":       both + "2 line(s) of text",
		"id,time,y\nGain:,10,100\na,1,5\nb,2,6\n":           both + "1 line(s) of text",
		"id,time,y\na,1,5\nb,2,6\n\nRange:,200,800\n":       both + "1 line(s) of text",
		"id,time,y\na:,1,5\nb:,2,6\n":                       both + "]",
		"id,time,y,note\na,1,5,ok\n# b,9,9\nc,2,6\n":        both + `1 row(s) of the data that start with "#"`,
		"time,y,note\n1,5,\"\n2,6,\"\n":                     both + "]",
		"note,time,y\n\",1,5\n\",2,6\n":                     both + "]",
		"a,b,time,y\n\",\",1,5\nx,\",2,6\n":                 both + "]",
		"time,y,note\n1,5,\"\n\n3,7,x\n2,6,\"\n":            "[[1 3 2] [5 7 6]] 0 []",
		"note,time,y\n\"two\nlines\",1,5\n\"\nmore\",2,6\n": both + "]",
		"time,y\n1,m\n1,5\n2,6\n":                           both + "1 line(s) of text",
		"time y\n1 5\n2 6\nTemperature 25\n":                both + "1 line(s) of text",
		"time,y,z\n1,5,\"see\n3,4,5 samples\"\n2,6,ok\n":    both + `1 line(s) that look like rows, but end a quoted cell, were left out: line 3, starting "3 4 5 samples`,
		"time,y,z\n1,5,1\n3,7,1,\n2,6,1\n":                  "[[1 3 2] [5 7 6]] 0 []",
	} {
		if got := outcome(file, Options{}); !strings.HasPrefix(got, want) {
			t.Errorf("%q: %s; want %s", file, got, want)
		}
	}
}

func TestAPlainFileHasNoUnitsOrFooters(t *testing.T) {
	for file, want := range map[string]string{
		"time,y\ns,mV\n1,5\n":                  `line 2: column 1 ("time"): "s" is not a number`,
		"time,y\n1,5\nRows,1\n":                `line 3: column 1 ("time"): "Rows" is not a number`,
		"time,y\n1,5\nTotal,5\n":               `line 3: column 1 ("time"): "Total" is not a number`,
		"time,y\ntime,y\n1,5\n":                `line 2: column 1 ("time"): "time" is not a number`,
		"time,y,remark\n1,5\n2,6,odd\n":        "[[1 2] [5 6]]",
		"time,y,z\n1,5,a,\n2,6,b,\n":           "[[1 2] [5 6]]",
		"id,time,y\n1,1,5\n# 2,2,99\n3,3,7\n":  "[[1 3] [5 7]]",
		"id;time;y\nGain:;1;5\na;2;6\nb;3;7\n": "[[1 2 3] [5 6 7]] []",
	} {
		numbers, err := numbersOf(file, Format{Plain: true}, Options{})
		got := fmt.Sprint(numbers.Columns, numbers.Notes)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q: %s; want %s", file, got, want)
		}
	}
}

func TestAPlainFileWithQuotedTextAndKeptTotalsLosesNoRow(t *testing.T) {
	const file = "id,time,y\n\"# a\",1,5\n\"#\",2,6\n\"Total\",3,11\n"
	for policy, want := range map[string]string{
		"keep": "[[1 2 3] [5 6 11]] []",
		"":     "[[1 2] [5 6]] [1 row(s) of the data that sum up others were left out: line 4",
	} {
		numbers := testkit.Must(numbersOf(file, Format{Plain: true}, Options{Totals: policy}))
		if got := fmt.Sprint(numbers.Columns, numbers.Notes); !strings.HasPrefix(got, want) {
			t.Errorf("with totals %q: %s; want %s", policy, got, want)
		}
	}
}

func TestRowsThatSumUpOthers(t *testing.T) {
	const head, rows = "id,time,y\n", "a,1,5\nb,2,6\n"
	const leftOut = "[[1 2] [5 6]] 0 [1 row(s) of the data that sum up others were left out: line "
	for _, c := range []struct{ file, policy, want string }{
		{head + "Total,3,11\n" + rows, "", leftOut + "2"},
		{head + rows + "Итого:,3,11\nSource: field book\n", "", "[[1 2] [5 6]] 0 [1 line(s) of text"},
		{head + rows + "Total,2024,11\n", "", leftOut + "4"},
		{head + rows + "Mittelwert,1.5,5.5\nSt. dev.,0.7,0.7\nN,2,2\n", "", "[[1 2] [5 6]] 0 [3 row(s)"},
		{head + rows + "North total,3,11\nc,3,7\nd,4,8\nSouth total,7,15\nGrand total,10,26\n", "", "[[1 2 3 4] [5 6 7 8]] 0 [3 row(s)"},
		{head + rows + "Mean,1.5,5.5\nc,3,7\n", "", "[[1 2 3] [5 6 7]] 0 [1 row(s)"},
		{head + rows + "c,,9\nSum,3,20\n", "", "[[1 2] [5 6]] 1 [1 row(s)"},
		{"time,y\n1,5\nSubtotal,5\n2,6\n", "", leftOut + "3"},
		{"time y\n1 5\n2 6\nGrand total 3 11\n", "", leftOut + "4"},
		{"time,y,id\n1,5,\n2,6,\n3,11,TOTAL\n", "", leftOut + "4"},
		{head + "a,1,5\nTotal,7,7\nb,2,6\n", "", `line 3: this row is labelled "Total"`},
		{head + "a,1,5\nTotal,7,7\nb,2,6\n", "skip", leftOut + "3"},
		{head + "a,1,5\nTotal,7,7\nb,2,6\n", "keep", "[[1 7 2] [5 7 6]] 0 []"},
		{head + rows + "SD,0.7,0.7\n", "", "data.totals"},
		{head + rows + rows + "All,6,22\n", "", "line 6: the numbers of this row are the sums"},
		{head + "World,6,22\n" + rows + rows, "", "line 2: the numbers of this row are the sums"},
		{head + rows + ",3,11\nc,3,7\nd,4,8\n,7,15\n", "skip", "[[1 2 3 4] [5 6 7 8]] 0 [2 row(s) of the data that sum"},
		{head + "Total,6,22\nTotal,3,11\n" + rows + "Total,3,11\n" + rows, "", "[[1 2 1 2] [5 6 5 6]] 0 [3 row(s) of the data that sum"},
		{head + "Total,2,10\nTotal,4,12\n" + rows + rows, "", "[[1 2 1 2] [5 6 5 6]] 0 [2 row(s) of the data that sum"},
		{head + rows + rows + "Mean,1,5\nMean,2,6\n", "", "[[1 2 1 2] [5 6 5 6]] 0 [2 row(s) of the data that sum"},
		{head + "Total,7,7\nTotal,8,8\n" + rows, "", "data.totals"},
		{head + "Grand total (2023),3,11\n" + rows, "", leftOut + "2"},
		{head + "Total for all of the sites,3,11\n" + rows, "", leftOut + "2"},
		{head + "Total1,3,11\n" + rows, "", leftOut + "2"},
		{head + "Max,9,1\n" + rows, "", "[[9 1 2] [1 5 6]] 0 [1 row(s) of the data look like"},
		{head + rows + "Max,2,6\n", "", "data.totals"},
		{head + rows + "Media,2,8\nc,9,9\n", "", "[[1 2 2 9] [5 6 8 9]] 0 [1 row(s) of the data look like"},
		{head + rows + "Total,3,8\nc,4,9\n", "", "[[1 2 3 4] [5 6 8 9]] 0 [1 row(s) of the data look like"},
		{head + rows + "Median,2,8\nc,9,9\nMedian,9,9\n", "", "data.totals"},
		{head + rows + strings.Repeat("average,1,9\n", 200), "", "200 row(s) of the data look like"},
		{head + "SC,1,5\nSD,7,7\nTN,2,6\n", "", "[[1 7 2] [5 7 6]] 0 []"},
		{head + "good,1,5\naverage,7,7\naverage,2,6\n", "", "[[1 7 2] [5 7 6]] 0 [2 row(s) of the data look like"},
		{head + "Total,1,5\nTotal,2,6\n", "", "[[1 2] [5 6]] 0 []"},
		{head + "a,1,5\nTotal iron,7,7\nb,2,6\nTotal iron,8,8\n", "", "[[1 7 2 8] [5 7 6 8]] 0 [2 row(s) of the data look like"},
		{head + "a,1,5\nSubtotal A,7,7\nb,2,6\n", "", "data.totals"},
		{head + rows + "c,2,6\nMean,1.7,5.7\n", "", "[[1 2 2] [5 6 6]] 0 [1 row(s)"},
		{"time,y,id\n1,5,\n2,6,\n3,11,North total\n", "", leftOut + "4"},
		{"time,y,note\n1,5,\n2,6,mean of two\n", "", "[[1 2] [5 6]] 0 ["},
	} {
		if got := outcome(c.file, Options{Totals: c.policy}); !strings.Contains(got, c.want) {
			t.Errorf("%q: %s; want %s", c.file, got, c.want)
		}
	}
}

func TestTotalsUnderAnyLabel(t *testing.T) {
	const head, ab, cd = "id,time,y\n", "a,1,2.1\nb,2,3.9\n", "c,3,6.2\nd,4,7.8\n"
	const want = "[[1 2 3 4] [2.1 3.9 6.2 7.8]] 0 ["
	for _, rows := range []string{
		"Grand total (2023) of all the sites that were surveyed,10,20\n" + ab + cd,
		"Overall,2.5,5\n" + ab + cd,
		ab + "Sub-total A,3,6\n" + cd + "Sub total B,7,14\n",
		ab + "Subtotal,0,6\n" + cd + "Subtotal,0,14\n",
		ab + ",3,6\n" + cd + ",7,14\n",
		"a,1,2.1\nMax,2,3.9\n" + cd + "Total,10,20\n",
	} {
		if got := outcome(head+rows, Options{}); !strings.HasPrefix(got, want) || !strings.Contains(got, "sum up others were left out") {
			t.Errorf("%q: %s", rows, got)
		}
	}
	for _, rows := range []string{"World,10,20\n" + ab + cd, ",10,20\n" + ab + cd, ab + cd + "Median,2.5,5.05\n", ab + cd + "Min,1,2.1\nMax,4,7.8\n"} {
		if got := outcome(head+rows, Options{}); !strings.Contains(got, "data.totals") {
			t.Errorf("%q: %s", rows, got)
		}
		if got := outcome(head+rows, Options{Totals: "skip"}); !strings.HasPrefix(got, want) {
			t.Errorf("%q, skipped: %s", rows, got)
		}
	}
}

func TestOrdinaryLabelsLoseNoRow(t *testing.T) {
	for _, label := range []string{"Max", "SE", "Media", "Social media", "average", "above average", "mittel", "soma", "sum"} {
		for at := range 6 {
			file := "id,time,y\n"
			for i, y := range []float64{2.1, 3.9, 6.5, 7.1, 10.1, 12.2} {
				file += fmt.Sprintf("%s,%d,%v\n", []string{"other", label}[one(i == at)], i+1, y)
			}
			if got := outcome(file, Options{}); !strings.HasPrefix(got, "[[1 2 3 4 5 6] ") {
				t.Errorf("%q: %s", file, got)
			}
		}
	}
}

func TestRemarksAreNotProvenByChance(t *testing.T) {
	file := "time,y,note\n1,5,\n1,5,total of run 0\n"
	for i := range 20 {
		file += fmt.Sprintf("%d,%d,\n7,9,total of run %d\n", i+10, i+20, i+1)
	}
	if got := outcome(file, Options{}); !strings.Contains(got, "[21 row(s) of the data look like") {
		t.Error(got)
	}
}

func TestClasses(t *testing.T) {
	for _, c := range []struct{ classes, policy, want string }{
		{"Co CO Co", "", `"CO" may or may not be the class "Co"; set data.case`},
		{"AaBb AABB", "", "data.case"},
		{"aabb AABB", "", "data.case"},
		{"Co CO Co", "sensitive", "[0 1 0]] 0 []"},
		{"No no", "insensitive", "[0 0]] 0 []"},
		{"Tern gull TERN Tern.", "", `[0 1 0 0]] 0 [the class "TERN" (line 4) was read as the same as "Tern"`},
		{"Tern tern", "sensitive", "[0 1]] 0 []"},
		{"\u00b5m \u03bcm caf\u00e9 cafe\u0301 1 1.0", "", "[0 0 1 1 2 2]] 0 []"},
		{"caf\xe9 caf\xe8", "", "data.encoding"},
	} {
		file := "time,y\n1," + strings.ReplaceAll(c.classes, " ", "\n1,")
		if got := outcome(file, Options{Labels: map[int]*Labels{1: {Case: c.policy, Classes: true}}}); !strings.Contains(got, c.want) {
			t.Errorf("%s: %s; want %s", c.classes, got, c.want)
		}
	}
}

func TestLinesKeepWhatWasAdded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfDistinct(rapid.OneOf(rapid.IntRange(1, 20), rapid.IntRange(1, maxLines)), rapid.ID).Draw(t, "lines")
		slices.Sort(want)
		var lines Lines
		for _, line := range want {
			lines.Add(line)
		}
		count := 0
		for i, line := range lines.All {
			count++
			if line != want[i] || lines.At(i) != line {
				t.Fatalf("at %d: %d and %d", i, line, lines.At(i))
			}
		}
		if count != len(want) || lines.Len() != count || lines.At(count) != 0 {
			t.Fatalf("%d lines", count)
		}
	})
}
