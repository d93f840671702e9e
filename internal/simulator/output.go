package simulator

import (
	"errors"
	"os"
	"sync"
	"syscall"
)

const (
	chunkSize   = 32 << 10
	maxPipeSize = 1 << 20 // as far as Linux lets a program enlarge a pipe
)

// output is a pipe that is always being read, and the last bytes that came through it.
type output struct {
	inlet  *os.File // for the program; the caller closes it
	outlet *os.File
	raw    syscall.RawConn // of outlet, whose reads do not block
	limit  int
	grew   chan struct{} // gets a signal when there is more text
	ended  chan struct{} // is closed when nobody holds the inlet any more

	mu    sync.Mutex // is held from a read until its bytes are in tail
	chunk [chunkSize]byte
	tail  []byte
	isCut bool
}

// newOutput makes a pipe that keeps its last limit bytes. The caller must call close.
func newOutput(limit int) (o *output, err error) {
	o = &output{limit: limit, grew: make(chan struct{}, 1), ended: make(chan struct{})}
	if o.outlet, o.inlet, err = os.Pipe(); err != nil {
		return nil, err
	}
	o.raw, _ = o.outlet.SyscallConn() // It fails only on a nil file.
	go o.drain()
	return o, nil
}

// drain reads until the pipe ends or is closed.
func (o *output) drain() {
	defer close(o.ended)
	for n := 1; n > 0; {
		err := o.raw.Read(func(fd uintptr) (done bool) {
			var isEmpty bool
			n, isEmpty = o.read(fd)
			return !isEmpty
		})
		if err != nil {
			return
		}
	}
}

// read moves a chunk from the pipe to the tail. With no bytes, isEmpty tells a
// pipe that may yet have some from one that has ended.
func (o *output) read(fd uintptr) (n int, isEmpty bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	n, err := syscall.Read(int(fd), o.chunk[:])
	if n <= 0 {
		return 0, errors.Is(err, syscall.EAGAIN)
	}
	o.tail = append(o.tail, o.chunk[:n]...)
	if excess := len(o.tail) - o.limit; excess > 0 {
		o.tail, o.isCut = o.tail[excess:], true
	}
	select {
	case o.grew <- struct{}{}:
	default:
	}
	return n, false
}

// text returns the end of all that was written before the call, and whether
// its beginning is lost. It waits for no writer.
func (o *output) text() (text string, isCut bool) {
	_ = o.raw.Control(func(fd uintptr) { // A closed pipe has nothing to add.
		for n, total := 1, 0; n > 0 && total < maxPipeSize; total += n {
			n, _ = o.read(fd)
		}
	})
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.tail), o.isCut
}

// discard drops the first n bytes of the text.
func (o *output) discard(n int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.tail, o.isCut = o.tail[n:], false
}

// forget drops all that was written before the call.
func (o *output) forget() {
	text, _ := o.text()
	o.discard(len(text))
}

func (o *output) close() {
	o.outlet.Close()
	<-o.ended
}
