package clgpu

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/jgillich/go-opencl/cl"

	"github.com/skerry-ea/skerry/internal/profile"
)

// Queue runs commands on a device, in order, and owns what is made on it. It
// serves one goroutine at a time.
//
// Like a bufio.Writer it keeps its first error: later commands do nothing,
// reads give zeros, and Err or Finish tells.
type Queue struct {
	device      Device
	cache       driverCache
	context     *cl.Context
	commands    *cl.CommandQueue
	side        *cl.CommandQueue // for reads that bypass background work
	readsBypass bool             // only background work is unfinished, so reads use side
	owned       []interface{ Release() }
	used        int64          // bytes in buffers
	sending     runtime.Pinner // of what the driver may not have read yet
	timed       []timed
	err         error
}

// timed is a command whose times the device's profile has yet to be told.
type timed struct {
	profile.Command
	event *cl.Event
}

// Open returns a new queue. Close it, even if it has failed.
func Open(device Device) *Queue {
	q := &Queue{device: device, cache: cacheOf(device)}
	q.try("open", func() (err error) {
		if q.context, err = device.context.acquire(device.handle); err == nil {
			q.owned = append(q.owned, device.context)
		}
		return err
	})
	q.commands = q.newCommandQueue()
	return q
}

func (q *Queue) newCommandQueue() (commands *cl.CommandQueue) {
	var properties cl.CommandQueueProperty
	if q.device.Profile != nil {
		properties = cl.CommandQueueProfilingEnable
	}
	q.try("open a queue", func() (err error) {
		if commands, err = q.context.CreateCommandQueue(q.device.handle, properties); err == nil {
			q.owned = append(q.owned, commands)
		}
		return err
	})
	return commands
}

func (q *Queue) try(what string, do func() error) {
	if q.err != nil {
		return
	}
	if err := do(); err != nil {
		q.err = fmt.Errorf("%s: cannot %s: %w", q.device.Name, what, err)
	}
}

// enqueue is try for a command that returns an event, which must be released.
func (q *Queue) enqueue(what string, bytes int, do func() (*cl.Event, error)) {
	q.try(what, func() error {
		event, err := do()
		if err == nil && q.device.Profile.Started() {
			q.timed = append(q.timed, timed{profile.Command{Name: what, Bytes: bytes}, event})
		} else if err == nil {
			event.Release()
		}
		return err
	})
	if len(q.timed) >= 2048 {
		q.record(1024) // These have long ended, so the device is not kept waiting.
	}
}

// record tells the profile of the oldest n timed commands.
func (q *Queue) record(n int) {
	for _, t := range q.timed[:n] {
		when := func(what cl.ProfilingInfo) (at time.Duration) {
			q.try("time a command", func() error {
				nanoseconds, err := t.event.GetEventProfilingInfo(what)
				at = time.Duration(nanoseconds)
				return err
			})
			return at
		}
		q.await(t.event)
		t.Start, t.End = when(cl.ProfilingInfoCommandStart), when(cl.ProfilingInfoCommandEnd)
		q.device.Profile.Ran(t.Command)
		t.event.Release()
	}
	q.timed = slices.Delete(q.timed, 0, n)
}

func (q *Queue) await(event *cl.Event) {
	q.try("finish its work", func() error { return cl.WaitForEvents([]*cl.Event{event}) })
}

// Background calls work, which queues commands, and then waits only for the commands that came
// before. Until the next launch, copy or write, reads bypass the background work on a second
// queue, so they must not touch buffers that it writes.
func (q *Queue) Background(work func()) {
	if q.side == nil {
		q.side = q.newCommandQueue()
	}
	var soFar *cl.Event
	q.try("mark its work", func() (err error) {
		soFar, err = q.commands.EnqueueMarkerWithWaitList(nil)
		return err
	})
	if q.err != nil {
		return
	}
	defer soFar.Release()
	work()
	q.await(soFar) // This also flushes the queue. go-opencl's Flush would wait for all of it.
	q.readsBypass = true
}

// forWrite is the queue for a command that writes a buffer, and forRead that for one that does not.
func (q *Queue) forWrite() *cl.CommandQueue {
	q.readsBypass = false
	return q.commands
}

func (q *Queue) forRead() *cl.CommandQueue {
	if q.readsBypass {
		return q.side
	}
	return q.commands
}

// Err returns the first error so far.
func (q *Queue) Err() error { return q.err }

// Finish waits for every command, and returns the first error.
func (q *Queue) Finish() error {
	q.try("finish its work", func() error { return q.commands.Finish() })
	return q.err
}

// Close releases the queue with its programs and buffers.
func (q *Queue) Close() {
	_ = q.Finish() // The results are no longer wanted.
	q.record(len(q.timed))
	for _, resource := range slices.Backward(q.owned) {
		resource.Release()
	}
	q.owned = nil
	q.sending.Unpin()
}
