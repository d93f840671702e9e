package grid

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestAFrontOfManyMessagesArrivesAsOneReport(t *testing.T) {
	c, heard := connect(t, startServer(t, 0)), make(chan Status, 2)
	testkit.Check(t, c.OnReport(run, func(s Status) (Orders, error) {
		heard <- s
		return Orders{Allowance: 7}, nil
	}))
	status := Status{Name: "wide", Serial: 1}
	for i := range 30 {
		point := core.Individual{Genes: slices.Repeat([]float64{-math.Pi / 1e6}, 4000), Costs: []float64{float64(i), 1}}
		status.Report.Best, status.Report.Undominated = &point, append(status.Report.Undominated, point)
	}
	if orders := testkit.Must(c.Report(t.Context(), run, status)); orders.Allowance != 7 || !reflect.DeepEqual(<-heard, status) || len(heard) > 0 {
		t.Error("the report did not arrive whole, and once")
	}
}

func TestAReportThatLacksAPageIsDropped(t *testing.T) {
	earlier, page := pages{}, statusMessage{Status: Status{Serial: 1}, IsPage: true}
	page.Report.Undominated = make([]core.Individual, 2)
	if _, isWhole, err := earlier.join(page); isWhole || err != nil {
		t.Fatalf("a page gave %v, %v", isWhole, err)
	}
	for _, last := range []statusMessage{{Status: Status{Serial: 1}, Before: 4}, {Status: Status{Serial: 2}, Before: 2}} {
		if _, isWhole, err := earlier.join(last); isWhole || !errors.Is(err, errMissingPage) {
			t.Errorf("%+v gave %v, %v", last, isWhole, err)
		}
	}
}
