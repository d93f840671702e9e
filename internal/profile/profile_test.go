package profile

import (
	"reflect"
	"testing"
)

func TestIdleTimeIsWhenNoQueueIsBusy(t *testing.T) {
	p := new(Profile)
	for _, c := range []Command{{"read", 150, 160, 8}, {"evolve", 100, 200, 40}, {"evolve", 230, 300, 40}, {"read", 290, 310, 8}} {
		From(With(t.Context(), p)).Ran(c)
	}
	want := Summary{Totals: []Total{{"evolve", 2, 170, 80}, {"read", 2, 30, 16}}, Span: 210, Idle: 30}
	if got := p.Summary(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
