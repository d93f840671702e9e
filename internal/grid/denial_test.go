package grid

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestADeniedSubjectIsNamed(t *testing.T) {
	store := func(c *Conn) error {
		s, _, err := c.CreateStore(t.Context(), run, StoreConfig{})
		if err == nil {
			_, err = s.PutProblem(t.Context(), line(2))
		}
		return err
	}
	greet := func(c *Conn) error {
		_, err := c.Hello(t.Context(), run, Hello{})
		return err
	}
	for _, c := range []struct {
		action, denied, want string
		try                  func(*Conn) error
	}{
		{"publish", "$JS.API.>", "publishing to $JS.API.STREAM.INFO.skerry-" + run, store},
		{"publish", "$JS.API.STREAM.CREATE.*", "publishing to $JS.API.STREAM.CREATE.", store},
		{"publish", "skerry.*.store.>", "publishing to skerry." + run + ".store.blob.", store},
		{"subscribe", "_INBOX.>", "a subscription to _INBOX.", func(c *Conn) error {
			_ = greet(c) // The server refuses only the first request's subscription.
			return store(c)
		}},
		{"publish", "skerry.*.hello", "publishing to skerry." + run + ".hello", greet},
		{"publish", "skerry.*.status", "publishing to skerry." + run + ".status", func(c *Conn) error { return c.CheckIslandRights(run) }},
		{"subscribe", "skerry.*.status", "a subscription to skerry." + run + ".status", func(c *Conn) error { return c.OnReport(run, nil) }},
		{"subscribe", "skerry.*.migrants.*", "a subscription to skerry." + run + ".migrants.3", func(c *Conn) error {
			denied := make(chan error, 1)
			defer c.OnMigrantsDenied(run, func(err error) { denied <- err })()
			if _, err := c.NATS.SubscribeSync(MigrantSubject(run) + ".3"); err != nil {
				return err
			}
			return <-denied
		}},
	} {
		server := startOutside(t, "jetstream {STORE}\nauthorization {users: [{%s, permissions: {%s: {deny: %q}}}]}", oneUser, c.action, c.denied)
		if err := c.try(connectOutside(t, server)); !errors.Is(err, errDenied) || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("with no right to %s %s: %v", c.action, c.denied, err)
		}
	}
}
