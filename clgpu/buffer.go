package clgpu

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/jgillich/go-opencl/cl"
)

// Buffer is an array on a device. Reads and writes block, so C keeps no
// pointer into Go's memory, but for what Send has pinned.
type Buffer[T uint32 | float32 | float64] struct {
	queue *Queue
	block
}

// block is a buffer of any type.
type block struct {
	memory *cl.MemObject
	size   int // in bytes
}

type anyBuffer interface{ raw() block }

func (b block) raw() block { return b }

// Copy queues a copy between two buffers of one size.
func (q *Queue) Copy(to, from anyBuffer) {
	size := from.raw().size
	q.enqueue("copy a buffer", 2*size, func() (*cl.Event, error) {
		return q.forWrite().EnqueueCopyBuffer(from.raw().memory, to.raw().memory, 0, 0, size, nil)
	})
}

// NewBuffer allocates n elements, with undefined contents.
func NewBuffer[T uint32 | float32 | float64](q *Queue, n int) *Buffer[T] {
	b := &Buffer[T]{queue: q}
	size := b.bytes(max(1, n)) // OpenCL has no empty buffers.
	b.size = size
	q.try(fmt.Sprintf("allocate %d MiB", (size+1<<20-1)>>20), func() (err error) {
		// Drivers allocate lazily, and some abort when they then cannot.
		room := min(q.device.handle.MaxMemAllocSize(), q.device.Memory-q.used)
		if int64(size) > room {
			return fmt.Errorf("the device has room for %d MiB", room>>20)
		}
		if b.memory, err = q.context.CreateEmptyBuffer(cl.MemReadWrite, size); err == nil {
			q.owned, q.used = append(q.owned, b.memory), q.used+int64(size)
		}
		return err
	})
	return b
}

func (b *Buffer[T]) bytes(n int) int { return n * int(unsafe.Sizeof(T(0))) }

// Write stores values from the element at on.
func (b *Buffer[T]) Write(at int, values []T) {
	if len(values) > 0 {
		b.queue.enqueue("write a buffer", b.bytes(len(values)), func() (*cl.Event, error) {
			return b.queue.forWrite().EnqueueWriteBuffer(b.memory, true, b.bytes(at), b.bytes(len(values)), unsafe.Pointer(&values[0]), nil)
		})
	}
}

// Send is Write without the wait. The values must not change until the next read from any of the queue's buffers.
func (b *Buffer[T]) Send(at int, values []T) {
	if len(values) > 0 {
		b.queue.enqueue("write a buffer", b.bytes(len(values)), func() (*cl.Event, error) {
			b.queue.sending.Pin(&values[0])
			return b.queue.forWrite().EnqueueWriteBuffer(b.memory, false, b.bytes(at), b.bytes(len(values)), unsafe.Pointer(&values[0]), nil)
		})
	}
}

// Read returns n elements from at on, once all earlier commands have run.
func (b *Buffer[T]) Read(at, n int) []T {
	values := make([]T, n)
	b.ReadInto(at, values)
	return values
}

// ReadInto is Read into the caller's memory.
func (b *Buffer[T]) ReadInto(at int, values []T) {
	if len(values) == 0 {
		return
	}
	b.queue.enqueue("read a buffer", b.bytes(len(values)), func() (*cl.Event, error) {
		return b.queue.forRead().EnqueueReadBuffer(b.memory, true, b.bytes(at), b.bytes(len(values)), unsafe.Pointer(&values[0]), nil)
	})
	if b.queue.err == nil && !b.queue.readsBypass {
		b.queue.sending.Unpin()
	}
}

// Reals is a buffer of the prelude's type real, which the host sees as float64.
type Reals interface {
	Write(at int, values []float64)
	Send(at int, values []float64)
	Read(at, n int) []float64
	ReadInto(at int, values []float64)
	anyBuffer
}

// NewReals allocates n reals of a dialect, with undefined contents.
func NewReals(q *Queue, dialect Dialect, n int) Reals {
	if dialect.Bits == 32 {
		return &singles{Buffer: NewBuffer[float32](q, n)}
	}
	return NewBuffer[float64](q, n)
}

// RealsOf allocates a buffer that holds some lists of values, one after another.
func RealsOf(q *Queue, dialect Dialect, lists ...[]float64) Reals {
	n := 0
	for _, values := range lists {
		n += len(values)
	}
	b, at := NewReals(q, dialect, n), 0
	for _, values := range lists {
		b.Write(at, values)
		at += len(values)
	}
	return b
}

type singles struct {
	*Buffer[float32]
	room []float32 // that ReadInto uses again
}

func (s *singles) Write(at int, values []float64) { s.Buffer.Write(at, convert[float32](values)) }
func (s *singles) Send(at int, values []float64)  { s.Buffer.Send(at, convert[float32](values)) }
func (s *singles) Read(at, n int) []float64       { return convert[float64](s.Buffer.Read(at, n)) }

func (s *singles) ReadInto(at int, values []float64) {
	s.room = slices.Grow(s.room[:0], len(values))[:len(values)]
	s.Buffer.ReadInto(at, s.room)
	for i, x := range s.room {
		values[i] = float64(x)
	}
}

func convert[To, From float32 | float64](from []From) []To {
	to := make([]To, len(from))
	for i, x := range from {
		to[i] = To(x)
	}
	return to
}
