package grid

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestMessagesUnderASmallMaxPayload(t *testing.T) {
	c, ctx := connectOutside(t, startOutside(t, "max_payload: 8192")), t.Context()
	point := slices.Repeat([]float64{math.Pi}, 150) // 2,700 bytes of JSON
	testkit.Check(t, c.OnHello(run, func(Hello) (Welcome, error) { return Welcome{Leaders: slices.Repeat([][]float64{point}, 8)}, nil }))
	if leaders := testkit.Must(c.Hello(ctx, run, Hello{})).Leaders; len(leaders) != 2 {
		t.Errorf("a welcome has %d leaders", len(leaders))
	}

	reasons := make(chan string, 1)
	testkit.Check(t, c.OnReport(run, func(s Status) (Orders, error) {
		reasons <- s.Error
		return Orders{}, nil
	}))
	status := Status{State: spec.Running, Report: core.Report{Finds: core.Finds{Best: &core.Individual{Genes: slices.Repeat(point, 4)}}}}
	_, err := c.Report(ctx, run, status)
	if !errors.Is(err, errTooLarge) || !strings.Contains(err.Error(), "max_payload of 8192") {
		t.Fatalf("a report that is too large gave %v", err)
	}
	status.State, status.Error = spec.Failed, err.Error()+strings.Repeat("<", 10_000)
	testkit.Must(c.Report(ctx, run, status))
	if reason := <-reasons; !strings.HasPrefix(reason, err.Error()) {
		t.Errorf("the coordinator heard %q", reason)
	}
}
