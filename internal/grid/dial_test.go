package grid

import (
	"bufio"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	natsserver "github.com/nats-io/nats-server/v2/server"
	natstest "github.com/nats-io/nats-server/v2/test"
	"github.com/nats-io/nats.go"
	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// transcript is what has crossed a connection.
type transcript struct {
	mu   sync.Mutex
	text []byte
}

func (r *transcript) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.text = append(r.text, p...)
	return len(p), nil
}

func (r *transcript) count(text string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Count(string(r.text), text)
}

// listen serves each connection to a port until the test ends, and returns the address.
func listen(t *testing.T, port int, serve func(net.Conn)) string {
	listener := testkit.Must(net.Listen("tcp", testkit.Address(port)))
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				serve(conn)
			}()
		}
	}()
	return listener.Addr().String()
}

// startImpostor claims to have no TLS and to want a password, and lets anyone in.
func startImpostor(t *testing.T, port int) (address string, heard *transcript) {
	heard = new(transcript)
	return listen(t, port, func(conn net.Conn) {
		fmt.Fprint(heard, "(a client)")
		fmt.Fprint(conn, `INFO {"auth_required":true,"max_payload":1048576,"proto":1}`+"\r\n")
		for lines := bufio.NewScanner(io.TeeReader(conn, heard)); lines.Scan(); {
			if lines.Text() == "PING" {
				fmt.Fprint(conn, "PONG\r\n")
			}
		}
	}), heard
}

// usersCertificate returns a server's configuration for localhost, and the file of its authority.
func usersCertificate(t *testing.T) (config *tls.Config, authority string) {
	certificate, authority := Token("an authority").Certificate("localhost"), filepath.Join(t.TempDir(), "ca.pem")
	testkit.Check(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Leaf.Raw}), 0o600))
	return &tls.Config{Certificates: []tls.Certificate{certificate}}, authority
}

func startConfigured(t *testing.T, config string, secure *tls.Config) (s *natsserver.Server, port int) {
	options := new(natsserver.Options)
	testkit.Check(t, options.ProcessConfigString("listen: \"127.0.0.1:-1\"\n"+config))
	options.TLSConfig, options.TLSTimeout, options.AuthTimeout, options.NoLog, options.NoSigs = secure, 10, 10, true, true
	s = natstest.RunServer(options)
	t.Cleanup(s.Shutdown)
	return s, s.Addr().(*net.TCPAddr).Port
}

// reach says which certificate the server showed, "clear" for none, or else why there is no connection.
func reach(a Access) string {
	c, err := Connect(a, zap.NewNop())
	if err != nil {
		return err.Error()
	}
	defer c.Close()
	state, err := c.NATS.TLSConnectionState()
	if err != nil {
		return "clear"
	}
	return "shown " + state.PeerCertificates[0].DNSNames[0]
}

func TestNothingCrossesInTheClearToTheEmbeddedServer(t *testing.T) {
	port, crossed := startServer(t, 0).Port(), new(transcript)
	relay := listen(t, 0, func(client net.Conn) {
		server := testkit.Must(net.Dial("tcp", testkit.Address(port)))
		defer server.Close()
		go func() { _, _ = io.Copy(client, io.TeeReader(server, crossed)) }()
		_, _ = io.Copy(server, io.TeeReader(client, crossed))
	})
	c := testkit.Must(Connect(Access{URL: "nats://" + relay, Token: token}, zap.NewNop()))
	defer c.Close()
	testkit.Check(t, c.NATS.Publish("data", []byte("patient 17")))
	testkit.Check(t, c.NATS.Flush())
	if crossed.count("INFO") != 1 || crossed.count("patient 17")+crossed.count(token.Password()) > 0 {
		t.Errorf("this crossed: %q", crossed.text)
	}
}

func TestReachingTheEmbeddedServer(t *testing.T) {
	given, authority := usersCertificate(t)
	plain, certified := startServer(t, 0).Port(), startServerOf(t, token, 0, given).Port()
	const derived, refused = "shown " + embeddedName, "refused the token"
	for _, c := range []struct {
		port int
		Access
		want string
	}{
		{plain, Access{URL: "nats://", Token: token}, derived},
		{plain, Access{URL: "tls://", Token: token}, derived},
		{plain, Access{URL: "nats://", Token: token, CA: authority}, derived},
		{plain, Access{URL: "nats://", Token: token, Password: "for another server"}, derived},
		{plain, Access{URL: "nats://", Token: "guess"}, refused},
		{certified, Access{URL: "nats://", Token: token}, derived},
		{certified, Access{URL: "tls://", Token: token, CA: authority}, "shown localhost"},
		{certified, Access{URL: "tls://", Token: token}, "unknown authority"},
		{certified, Access{URL: "tls://", Token: "guess", CA: authority}, refused},
	} {
		c.URL += fmt.Sprint("localhost:", c.port)
		if got := reach(c.Access); !strings.Contains(got, c.want) {
			t.Errorf("%+v: %s, want %s", c, got, c.want)
		}
	}
	if _, err := nats.Connect(testkit.Address(plain), nats.Secure(&tls.Config{InsecureSkipVerify: true})); !errors.Is(err, nats.ErrAuthorization) {
		t.Errorf("no token gave %v", err)
	}
}

func TestReachingOutsideServers(t *testing.T) {
	secure, authority := usersCertificate(t)
	const user = `authorization {user: me, password: "a/b c"}`
	for _, c := range []struct {
		config string
		secure *tls.Config
		Access
		want string
	}{
		{"", nil, Access{}, "clear"},
		{"", nil, Access{URL: "tls://"}, "secure connection not available"},
		{"", nil, Access{URL: testkit.Address(1) + ","}, "clear"},
		{`accounts {$SYS {users: [{user: admin, password: p}]}}`, nil, Access{}, "clear"},
		{"accounts {A {users: [{user: a, password: p}]}}\nno_auth_user: a", nil, Access{}, "clear"},
		{user, nil, Access{User: "me", Password: "a/b c"}, "clear"},
		{user, nil, Access{URL: "me:a%2Fb%20c@", User: "you", Password: "wrong"}, "clear"},
		{user, nil, Access{}, "refused the login"},
		{"authorization {token: theirs}", nil, Access{Password: "theirs"}, "clear"},
		{"", secure, Access{CA: authority}, "shown localhost"},
		{"", secure, Access{}, "unknown authority"},
		{"allow_non_tls: true", secure, Access{}, "clear"},
		{user, secure, Access{CA: authority, User: "me", Password: "a/b c"}, "shown localhost"},
		// It would get in, if it sent the derived password.
		{fmt.Sprintf("authorization {token: %q}", token.Password()), secure, Access{CA: authority}, "refused the login"},
	} {
		_, port := startConfigured(t, c.config, c.secure)
		c.Token, c.URL = token, c.URL+fmt.Sprint("localhost:", port)
		if got := reach(c.Access); !strings.Contains(got, c.want) {
			t.Errorf("%+v: %s, want %s", c, got, c.want)
		}
	}
}

func TestAServerThatClaimsNoTLSIsNotSentThePassword(t *testing.T) {
	address, heard := startImpostor(t, 0)
	reach(Access{URL: address, Token: token})
	if heard.count("CONNECT") != 1 || heard.count(token.Password()) > 0 {
		t.Errorf("it heard %q", heard.text)
	}
}

func TestAnEncryptedConnectionNeverComesBackInTheClear(t *testing.T) {
	s := startServer(t, testkit.Port(t))
	port := s.Port()
	connect(t, s)
	s.Close()
	_, heard := startImpostor(t, port)
	testkit.Eventually(t, "it has tried twice", func() bool {
		return heard.count("(a client)") >= 2 || heard.count("CONNECT") > 0
	})
	if heard.count("CONNECT") > 0 {
		t.Errorf("the impostor heard %q", heard.text)
	}
}

func TestAServerWithAnotherTokenIsNoticed(t *testing.T) {
	s := startServer(t, testkit.Port(t))
	c, port := connect(t, s), s.Port()
	s.Close()
	if c.Supplanted() {
		t.Error("an outage is taken for another run")
	}
	startServerOf(t, "another", port, nil)
	testkit.Eventually(t, "it is noticed", c.Supplanted)
}
