// Package simulator runs a user's program as an objective.
//
// A command with {name} in an argument is started once a point, and the last
// line that it prints is its reply. Any other is started once a worker and
// kept: it reads one JSON object a line and prints one reply a line.
package simulator

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/skerry-ea/skerry/spec"
)

// Config says which program to run, and how.
type Config struct {
	Command []string      // the program and its arguments; no shell reads them
	Folder  string        // where it runs, and what a relative program path is relative to; "" for the current folder
	Timeout time.Duration // for one point, with the program's start; 0 for none
	Workers int           // programs at once; 0 for one
	Names   []string      // of the variables, to tell {name} from other braces
	Outputs []string      // that a reply has in place of a cost, or nil

	// Let has the names under the run file's let. Those that are one constant
	// number have it as their value, and may stand in arguments too.
	Let spec.Values
}

var errClosed = errors.New("the programs have been shut down")

// Pool shares points among workers that each run the program.
type Pool struct {
	config    Config
	path      string   // of the program, absolute
	arguments []string // with the constants filled in
	isKept    bool

	answered   atomic.Bool  // a kept program has printed a line, so it does flush
	checkAfter atomic.Int64 // the next kept program to give so many replies has its lines counted; 0 for none

	open  context.Context // ends at Close
	end   context.CancelFunc
	turns *semaphore.Weighted // one for each idle worker

	mu     sync.Mutex
	idle   []*worker // a stack, so that a running program is preferred to a new one
	habits habits
}

// Open checks c as Find does. The pool starts programs only when it needs them.
func Open(c Config) (*Pool, error) {
	path, err := find(c)
	if err != nil {
		return nil, err
	}
	arguments, err := fillConstants(c)
	if err != nil {
		return nil, err
	}
	c.Names, c.Workers = slices.Clone(c.Names), max(c.Workers, 1)
	p := &Pool{
		config:    c,
		path:      path,
		isKept:    !HasPlaceholder(c.Command[1:], c.Names),
		arguments: arguments,
		turns:     semaphore.NewWeighted(int64(c.Workers)),
	}
	p.open, p.end = context.WithCancel(context.Background())
	p.checkAfter.Store(1)
	for i := range c.Workers {
		p.idle = append(p.idle, &worker{pool: p, name: strconv.Itoa(i)})
	}
	return p, nil
}

// Try starts a program, asks it about one point, and ends it.
func Try(ctx context.Context, c Config, point spec.Values) (spec.Evaluation, error) {
	p, err := Open(c)
	if err != nil {
		return spec.Evaluation{}, err
	}
	defer p.Close()
	return p.Evaluate(ctx, point)
}

// Evaluate waits for a free worker and asks its program about a point. It may
// be called from many goroutines.
//
// If ctx ends, it returns ctx's error, and kills the program unless CheckReplies has
// lines of it to count. Until Close, any other error but ErrOutOfStep means that this
// point alone failed: it names the cause and quotes the end of the program's standard error.
func (p *Pool) Evaluate(ctx context.Context, point spec.Values) (spec.Evaluation, error) {
	if err := p.turns.Acquire(ctx, 1); err != nil {
		return spec.Evaluation{}, err
	}
	defer p.turns.Release(1)
	if p.open.Err() != nil {
		return spec.Evaluation{}, errClosed
	}
	w := p.take()
	defer p.put(w)

	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.open, cancel)()
	reply, err := w.evaluate(limited, point)
	switch {
	case err != nil && ctx.Err() != nil:
		return spec.Evaluation{}, ctx.Err()
	case err != nil && p.open.Err() != nil:
		return spec.Evaluation{}, errClosed
	}
	return reply, err
}

// CheckReplies ends the kept programs, and returns ErrOutOfStep if one of them has
// printed more replies than it was sent points. Call it before the replies are
// made an answer. It gives up, with no error, exitTime after ctx has ended.
func (p *Pool) CheckReplies(caller context.Context) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(caller))
	defer cancel()
	defer context.AfterFunc(caller, func() { time.AfterFunc(exitTime, cancel) })()
	all := int64(p.config.Workers)
	if err := p.turns.Acquire(ctx, all); err != nil {
		return nil //nolint:nilerr // Nothing was found.
	}
	defer p.turns.Release(all)
	var checks errgroup.Group
	for _, w := range p.idle {
		checks.Go(func() error {
			if err := w.checkLast(ctx); errors.Is(err, ErrOutOfStep) {
				return err
			}
			return nil
		})
	}
	return checks.Wait()
}

// Close kills the programs, waits for them and removes the scratch folders.
// Points that are under way or come later fail. It may be called again.
func (p *Pool) Close() {
	p.end()
	all := int64(p.config.Workers)
	_ = p.turns.Acquire(context.Background(), all) // Only its context can fail it.
	defer p.turns.Release(all)
	var closing sync.WaitGroup
	for _, w := range p.idle {
		closing.Go(w.close)
	}
	closing.Wait()
}

func (p *Pool) learnt() habits {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.habits
}

func (p *Pool) learn(update func(*habits)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	update(&p.habits)
}

func (p *Pool) take() *worker {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.idle) - 1
	w := p.idle[last]
	p.idle = p.idle[:last]
	return w
}

func (p *Pool) put(w *worker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, w)
}
