package grid

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/nats-io/nats.go"
)

// Errors that trying again will not mend.
var (
	errDenied      = errors.New("the NATS server's permissions deny this user")
	errNoJetStream = errors.New("the NATS server offers this account no JetStream")
	errTooLarge    = errors.New("more than the NATS server's max_payload")
)

// IsBarred reports whether the server's configuration rules out what was tried.
func IsBarred(err error) bool {
	return errors.Is(err, errDenied) || errors.Is(err, errNoJetStream) || errors.Is(err, errTooLarge)
}

var violation = regexp.MustCompile(`Permissions Violation for (Publish|Subscription) to "([^"]+)"`)

// denial is a subject that the server has refused.
type denial struct {
	subject   string
	subscribe bool
}

func parseDenial(err error) (d denial, ok bool) {
	if !errors.Is(err, nats.ErrPermissionViolation) {
		return d, false
	}
	match := violation.FindStringSubmatch(err.Error())
	if match == nil {
		return d, false
	}
	return denial{subject: match[2], subscribe: match[1] == "Subscription"}, true
}

func (d denial) err() error {
	if d.subscribe {
		return fmt.Errorf("%w a subscription to %s", errDenied, d.subject)
	}
	return fmt.Errorf("%w publishing to %s", errDenied, d.subject)
}

// denials passes the server's refusals on to those who wait. NATS tells only the
// connection's error handler of one, and leaves the request itself to time out.
type denials struct {
	mu       sync.Mutex
	watchers map[*watcher]bool
	inbox    error // All answers come by one subscription, which is refused only once.
}

type watcher struct {
	prefixes []string
	denied   func(error)
}

// note takes any error that the connection's handler is given.
func (d *denials) note(err error) {
	denied, ok := parseDenial(err)
	if !ok {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if denied.subscribe && strings.HasPrefix(denied.subject, nats.InboxPrefix) {
		d.inbox = denied.err()
	}
	for w := range d.watchers {
		if slices.ContainsFunc(w.prefixes, func(prefix string) bool { return strings.HasPrefix(denied.subject, prefix) }) {
			w.denied(denied.err())
		}
	}
}

// notify calls denied, which must not block, when the server refuses an inbox or
// a subject that starts with one of the prefixes.
func (d *denials) notify(denied func(error), prefixes ...string) (stop func()) {
	w := &watcher{append(prefixes, nats.InboxPrefix), denied}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.inbox != nil {
		denied(d.inbox)
	}
	if d.watchers == nil {
		d.watchers = map[*watcher]bool{}
	}
	d.watchers[w] = true
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.watchers, w)
	}
}

// watch returns a context that such a refusal ends.
func (d *denials) watch(ctx context.Context, prefixes ...string) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	forget := d.notify(cancel, prefixes...)
	return ctx, func() {
		forget()
		cancel(nil)
	}
}

// denialOf returns the refusal that has ended a context from watch, or nil.
func denialOf(ctx context.Context) error {
	if cause := context.Cause(ctx); errors.Is(cause, errDenied) {
		return cause
	}
	return nil
}
