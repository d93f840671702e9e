package dataset

import "testing"

func TestASpreadsheetTakesNoLabelForAFormula(t *testing.T) {
	for label, want := range map[string]string{
		"=1+1": "'=1+1", "@SUM(A1)": "'@SUM(A1)", "+A1": "'+A1", "-inf": "'-inf", "-1-2": "'-1-2", "=a,b": `"'=a,b"`, "-1.5e-3": "-1.5e-3", "a=b": "a=b",
	} {
		if got := textCell(label); got != want {
			t.Errorf("%s is written as %s, want %s", label, got, want)
		}
	}
}
