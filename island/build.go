package island

import "time"

// buildPatience is how long a round waits for a build, before the island looks at its orders again.
const buildPatience = 20 * time.Millisecond

// build is engines that a driver compiles in the background.
type build[T any] struct {
	compile func() (T, error)
	free    func(T)

	done  chan struct{} // nil until it has started
	built T
	err   error
}

// start does nothing if the build has started already.
func (b *build[T]) start() {
	if b.done != nil {
		return
	}
	b.done = make(chan struct{})
	go func() {
		defer close(b.done)
		b.built, b.err = b.compile()
	}()
}

// ready starts the build, and reports whether it has ended within buildPatience.
func (b *build[T]) ready() bool {
	b.start()
	select {
	case <-b.done:
		return true
	case <-time.After(buildPatience):
		return false
	}
}

// take starts the build, and waits for it. The caller then owns the engines.
func (b *build[T]) take() (T, error) {
	b.start()
	<-b.done
	return b.built, b.err
}

// abandon does not wait. A driver cannot be interrupted, so the build goes on, and is freed when it ends.
func (b *build[T]) abandon() {
	if b == nil || b.done == nil {
		return
	}
	go func() {
		if built, err := b.take(); err == nil {
			b.free(built)
		}
	}()
}
