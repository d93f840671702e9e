package clgpu

import (
	"strings"
	"testing"

	"github.com/jgillich/go-opencl/cl"

	"github.com/skerry-ea/skerry/internal/testkit"
)

const setSource = "kernel void set(global uint *to, uint n) { *to = n; }"

func open(t *testing.T) *Queue {
	q := Open(testkit.Must(Fastest(testkit.Device())))
	t.Cleanup(q.Close)
	return q
}

func TestAQueueKeepsItsFirstError(t *testing.T) {
	q := open(t)
	q.Build("test", Dialect{Bits: 32, Lanes: 1}, "kernel void test() { misspelt(); }").Kernel("test").Launch(1, 1)
	NewBuffer[float64](q, 1<<50).Read(0, 1)
	if err := q.Finish(); err == nil || !strings.Contains(err.Error(), "misspelt") {
		t.Errorf("a bad program gave %v", err)
	}
	q = open(t)
	NewBuffer[float64](q, 1<<50).Write(0, []float64{1})
	if err := q.Finish(); err == nil || !strings.Contains(err.Error(), "has room for") {
		t.Errorf("a vast buffer gave %v", err)
	}
}

func TestReadsPassBackgroundWorkUntilTheNextChange(t *testing.T) {
	q := open(t)
	early, late := NewBuffer[uint32](q, 1), NewBuffer[uint32](q, 1)
	set := q.Build("test", Dialect{Bits: 32, Lanes: 1}, setSource).Kernel("set")
	set.Launch(1, 1, early, uint32(1))
	// The background work cannot start until the test lets it.
	gate := testkit.Must(q.context.CreateUserEvent())
	q.Background(func() {
		testkit.Must(q.commands.EnqueueMarkerWithWaitList([]*cl.Event{gate})).Release()
		set.Launch(1, 1, late, uint32(2))
	})
	first := early.Read(0, 1)[0]
	testkit.Check(t, gate.SetUserEventStatus(0))
	q.Copy(early, late)
	if second := early.Read(0, 1)[0]; first != 1 || second != 2 || q.Err() != nil {
		t.Errorf("read %d and %d: %v", first, second, q.Err())
	}
}

func TestQueuesShareAContextUntilTheLastIsClosed(t *testing.T) {
	device := testkit.Must(Fastest(testkit.Device()))
	for range 2 {
		first, second := Open(device), Open(device)
		first.Close()
		first.Close()
		b := NewBuffer[uint32](second, 1)
		b.Write(0, []uint32{7})
		if got := b.Read(0, 1)[0]; got != 7 || second.Err() != nil || first.context != second.context {
			t.Errorf("read %d: %v", got, second.Err())
		}
		second.Close()
		if device.context.users != 0 {
			t.Errorf("%d users are left", device.context.users)
		}
	}
}
