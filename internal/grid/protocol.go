package grid

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"regexp"

	"github.com/nats-io/nats.go"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/study"
	"github.com/skerry-ea/skerry/spec"
)

// NewName returns a name for a run or a process.
func NewName() string {
	name := make([]byte, 8)
	_, _ = rand.Read(name) // It never fails.
	return hex.EncodeToString(name)
}

var namePattern = regexp.MustCompile(`^[0-9a-f]{16}$`)

// IsName reports whether text could have come from NewName. Subjects hold only
// such names and numbers: a dot or a star in one would reach into other runs.
func IsName(text string) bool { return namePattern.MatchString(text) }

func subject(run, topic string) string { return "skerry." + run + "." + topic }

// MigrantSubject is the stem of the subjects that a run's migrants travel on.
func MigrantSubject(run string) string { return subject(run, "migrants") }

// Hello greets the coordinator of a run, or if run is empty, of any one run
// that has this token.
func (c *Conn) Hello(ctx context.Context, run string, h Hello) (Welcome, error) {
	if run == "" {
		run = c.token.namespace()
	}
	return ask[Welcome](ctx, c, subject(run, "hello"), h)
}

// OnHello answers greetings. A welcome has as many of its leaders as fit in a message.
func (c *Conn) OnHello(run string, answer func(Hello) (Welcome, error)) error {
	fitting := func(h Hello) (Welcome, error) {
		w, err := answer(h)
		for len(w.Leaders) > 0 && sealedBytes(w) > c.NATS.MaxPayload() {
			w.Leaders = w.Leaders[:len(w.Leaders)-1]
		}
		return w, err
	}
	if err := serve(c, subject(run, "hello"), "", fitting); err != nil || c.Unlisted {
		return err
	}
	return serve(c, subject(c.token.namespace(), "hello"), "coordinators", fitting)
}

// Report gives the coordinator an island's status, and returns its orders. An
// island that has failed leaves out what would keep its reason from arriving.
func (c *Conn) Report(ctx context.Context, run string, s Status) (Orders, error) {
	if limit := c.NATS.MaxPayload(); s.State == spec.Failed && sealedBytes(s) > limit {
		const longestEscape = len(`\u0000`)
		s.Report.Finds = core.Finds{}
		s.Error = s.Error[:min(len(s.Error), int(limit)/2/longestEscape)]
	}
	message, err := c.sendPages(ctx, subject(run, "status"), s)
	if err != nil {
		return Orders{}, err
	}
	return ask[Orders](ctx, c, subject(run, "status"), message)
}

// OnReport answers the islands' reports. An error drops the report.
func (c *Conn) OnReport(run string, answer func(Status) (Orders, error)) error {
	earlier := pages{} // A subscription answers one message at a time.
	return serve(c, subject(run, "status"), "", func(m statusMessage) (Orders, error) {
		s, isWhole, err := earlier.join(m)
		if !isWhole {
			return Orders{}, err
		}
		return answer(s)
	})
}

// Trials gives the run's study an island's request, and returns its response.
func (c *Conn) Trials(ctx context.Context, run string, r study.Request) (study.Response, error) {
	return ask[study.Response](ctx, c, subject(run, "trials"), r)
}

// OnTrials answers those requests, one at a time.
func (c *Conn) OnTrials(run string, answer func(study.Request) (study.Response, error)) error {
	return serve(c, subject(run, "trials"), "", answer)
}

// Summon asks every island to report now. Since orders only ever come in
// answer to a report, a summons may be lost or repeated without harm.
func (c *Conn) Summon(run string) {
	_ = c.NATS.Publish(subject(run, "summons"), nil) // The next report is never far off.
}

// OnSummons calls summoned at each summons.
func (c *Conn) OnSummons(run string, summoned func()) error {
	_, err := c.NATS.Subscribe(subject(run, "summons"), func(*nats.Msg) { summoned() })
	return err
}

// OnRunDenied calls denied if the server refuses a subject on which a coordinator
// hears or answers its islands.
func (c *Conn) OnRunDenied(run string, denied func(error)) (stop func()) {
	return c.denials.notify(denied, subject(run, "hello"), subject(run, "status"), subject(run, "trials"), subject(run, "runs"))
}

// OnMigrantsDenied calls denied if the server refuses a subject of the run's migrants.
func (c *Conn) OnMigrantsDenied(run string, denied func(error)) (stop func()) {
	return c.denials.notify(denied, MigrantSubject(run))
}

// CheckIslandRights returns an error if an island with this connection's user
// could not greet or report, and so could not say why. Call it before OnHello and OnReport.
func (c *Conn) CheckIslandRights(run string) error {
	for _, to := range []string{subject(run, "hello"), subject(run, "status")} {
		if err := cmp.Or(c.NATS.Publish(to, nil), c.confirm(to)); err != nil {
			return err
		}
	}
	return nil
}
