package clgpu

import (
	"fmt"
	"slices"

	"github.com/jgillich/go-opencl/cl"
)

// Queue runs commands on a device, in order, and owns what is made on it. It
// serves one goroutine at a time.
//
// Like a bufio.Writer it keeps its first error: later commands do nothing,
// reads give zeros, and Err or Finish tells.
type Queue struct {
	device   Device
	context  *cl.Context
	commands *cl.CommandQueue
	owned    []interface{ Release() }
	used     int64 // bytes in buffers
	err      error
}

// Open returns a new queue. Close it, even if it has failed.
func Open(device Device) *Queue {
	q := &Queue{device: device}
	q.try("open", func() (err error) {
		if q.context, err = cl.CreateContext([]*cl.Device{device.handle}); err != nil {
			return err
		}
		q.owned = append(q.owned, q.context)
		if q.commands, err = q.context.CreateCommandQueue(device.handle, 0); err == nil {
			q.owned = append(q.owned, q.commands)
		}
		return err
	})
	return q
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
func (q *Queue) enqueue(what string, do func() (*cl.Event, error)) {
	q.try(what, func() error {
		event, err := do()
		if err == nil {
			event.Release()
		}
		return err
	})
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
	_ = q.Finish() // Nobody is left to want the results.
	for _, resource := range slices.Backward(q.owned) {
		resource.Release()
	}
	q.owned = nil
}
