package grid

import (
	"bytes"
	"crypto/tls"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/grid/server"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const token Token = "secret"

const run = "0123456789abcdef"

func startServer(t *testing.T, port int) *server.Server {
	return startServerOf(t, token, port, nil)
}

func startServerOf(t *testing.T, token Token, port int, given *tls.Config) *server.Server {
	s := testkit.Must(server.Start(server.Config{
		Host: "127.0.0.1", Port: port, Folder: t.TempDir(), Password: token.Password(), TLS: token.ServerTLS(given), Log: zap.NewNop(),
	}))
	t.Cleanup(s.Close)
	return s
}

func connect(t *testing.T, s *server.Server) *Conn {
	c := testkit.Must(Connect(Access{URL: testkit.Address(s.Port()), Token: token}, zap.NewNop()))
	t.Cleanup(c.Close)
	return c
}

func TestNothingIsBufferedDuringAnOutage(t *testing.T) {
	s := startServer(t, testkit.Port(t))
	c, port := connect(t, s), s.Port()
	s.Close()
	testkit.Eventually(t, "the outage is noticed", c.NATS.IsReconnecting)
	if err := c.NATS.Publish("stale", nil); err == nil {
		t.Error("a message waits to be replayed")
	}
	startServer(t, port)
	testkit.Eventually(t, "it reconnects", c.NATS.IsConnected)
	if c.NATS.Opts.MaxReconnect >= 0 {
		t.Error("it would give up in the end")
	}
}

func TestBadMessagesAreCountedAndDropped(t *testing.T) {
	c := connect(t, startServer(t, 0))
	var heard []string
	testkit.Check(t, c.OnReport(run, func(s Status) (Orders, error) {
		heard = append(heard, s.Name)
		return Orders{Allowance: 7}, nil
	}))
	to := subject(run, "status")
	sealed := func(by Token, subject string, message any) []byte {
		return testkit.Must(by.sealer(subject).seal(message))
	}
	good := sealed(token, to, Status{Name: "bad"})
	bad := [][]byte{
		nil, []byte("rubbish"), good[:len(good)-1], append([]byte{2}, good[1:]...), bytes.Replace(good, []byte("bad"), []byte("bed"), 1),
		sealed("another", to, Status{}), sealed(token, subject(NewName(), "status"), Status{}), sealed(token, to, []int{1}),
		sealed(token, to, Status{Error: strings.Repeat("x", maxMessageBytes)}),
	}
	for _, message := range bad {
		testkit.Check(t, c.NATS.Publish(to, message))
	}
	orders := testkit.Must(c.Report(t.Context(), run, Status{Name: "good"}))
	if c.Rejected() != int64(len(bad)) || len(heard) != 1 || orders.Allowance != 7 {
		t.Errorf("rejected %d of %d, heard %q, answered %+v", c.Rejected(), len(bad), heard, orders)
	}
}

func TestRunsWithOneTokenAreToldApart(t *testing.T) {
	c := connect(t, startServer(t, 0))
	greeted := make(chan string, 8)
	runs := []string{NewName(), NewName()}
	for _, name := range runs {
		testkit.Check(t, c.OnHello(name, func(Hello) (Welcome, error) {
			greeted <- name
			return Welcome{Run: name}, nil
		}))
	}
	for _, name := range append(runs, "") {
		w := testkit.Must(c.Hello(t.Context(), name, Hello{}))
		testkit.Check(t, c.NATS.Flush())
		if by := <-greeted; by != w.Run || name != "" && by != name || len(greeted) > 0 {
			t.Errorf("a hello to %q reached %q and %d more", name, by, len(greeted))
		}
	}
}

func TestNamesAndSecrets(t *testing.T) {
	for _, name := range []string{"", "a.b", "*", run + "\n", run + ".>"} {
		if IsName(name) {
			t.Errorf("%q would do in a subject", name)
		}
	}
	for urls, want := range map[string]string{
		"nats://a:p@=%2C@h:1,tls://t0k@i": "nats://…@h:1,tls://…@i", "u:p@h:1, v:q@i\n": "…@h:1, …@i\n", "nats://[::1]:1": "nats://[::1]:1",
	} {
		testkit.Check(t, checkURLs(urls))
		if got := Redact(urls); got != want {
			t.Errorf("%s became %s", urls, got)
		}
	}
}
