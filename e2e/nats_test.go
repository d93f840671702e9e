package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nkeys"
	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// newCertificate returns the files of a self-signed certificate for 127.0.0.1, and of its key.
func newCertificate(t *testing.T) (certificate, key string) {
	private := testkit.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	der := testkit.Must(x509.CreateCertificate(rand.Reader, template, template, private.Public(), private))
	return writeFile(t, "cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})),
		writeFile(t, "key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: testkit.Must(x509.MarshalPKCS8PrivateKey(private))}))
}

func TestTLSOnTheEmbeddedServer(t *testing.T) {
	certificate, key := newCertificate(t)
	r := startRun(t, write(t, endless), "--islands=1", "--tls-cert="+certificate, "--tls-key="+key)
	strict := strings.Replace(r.url(), "nats:", "tls:", 1)
	start(t, "SKERRY_TOKEN="+r.savedToken(), "island", "join", strict).exits(1, "certificate")
	r.join("--tls-ca=" + certificate)
	r.until("both migrate", all(2, migrating))
}

// newAccounts returns a server's configuration for one account with JetStream, and a user's credentials file.
func newAccounts(t *testing.T) (config, credentials string) {
	public := func(pair nkeys.KeyPair) string { return testkit.Must(pair.PublicKey()) }
	operator, system := testkit.Must(nkeys.CreateOperator()), testkit.Must(nkeys.CreateAccount())
	account, user := testkit.Must(nkeys.CreateAccount()), testkit.Must(nkeys.CreateUser())
	claims := jwt.NewAccountClaims(public(account))
	claims.Limits.JetStreamLimits = jwt.JetStreamLimits{MemoryStorage: -1, DiskStorage: -1, Streams: -1, Consumer: -1}
	config = fmt.Sprintf("operator: %q\nsystem_account: %s\nresolver: MEMORY\nresolver_preload: {%[2]s: %q, %s: %q}\n",
		testkit.Must(jwt.NewOperatorClaims(public(operator)).Encode(operator)), public(system),
		testkit.Must(jwt.NewAccountClaims(public(system)).Encode(operator)), public(account), testkit.Must(claims.Encode(operator)))
	token := testkit.Must(jwt.NewUserClaims(public(user)).Encode(account))
	return config, writeFile(t, "user.creds", testkit.Must(jwt.FormatUserConfig(token, testkit.Must(user.Seed()))))
}

func TestRunsShareAClusterThatLosesANode(t *testing.T) {
	t.Parallel()
	certificate, key := newCertificate(t)
	accounts, credentials := newAccounts(t)
	var urls, routes []string
	for range 3 {
		urls, routes = append(urls, freeAddress(t)), append(routes, freeAddress(t))
	}
	nodes := map[string]*process{}
	for i := range 3 {
		name := fmt.Sprint("node", i)
		config := fmt.Sprintf("%sserver_name: %s\nlisten: %q\njetstream {store_dir: %q}\ntls {cert_file: %q, key_file: %q, timeout: 10}\n"+
			"cluster {name: test, listen: %q, routes: [\"nats://%s\"]}\n",
			accounts, name, urls[i], t.TempDir(), certificate, key, routes[i], strings.Join(routes, `", "nats://`))
		nodes[name] = start(t, "nats-server", "-c", writeFile(t, "nats.conf", []byte(config)))
	}
	for _, node := range nodes {
		node.says("(metadata leader|metagroup leader)")
	}
	url := strings.Join(urls, ",")
	conn := testkit.Must(nats.Connect(url, nats.UserCredentials(credentials), nats.RootCAs(certificate)))
	defer conn.Close()
	js := testkit.Must(jetstream.New(conn))
	testkit.Eventually(t, "the leader can place a stream on all three", func() bool {
		_, err := js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "probe", Replicas: 3})
		return err == nil
	})

	// Both runs have one token, which is the harder case.
	const token = "SKERRY_TOKEN=shared"
	access := []string{"--creds=" + credentials, "--tls-ca=" + certificate}
	flags := slices.Concat(access, []string{token, "--nats=" + url, "--islands=1", "--set=population.demes=2", often})
	startRun(t, write(t, sphere), token, "--nats="+url, "--tls-ca="+certificate).exits(1, "refused")
	a := startRun(t, write(t, endless), flags...)
	b := startRun(t, write(t, endless), append(flags, "--set=variables.x.min=2")...)
	name := a.says(`--run (\w+)`)
	start(t, slices.Concat([]string{token, "island", "join", url, "--run=" + name, "--device=" + testkit.Device()}, access)...)
	a.until("both checkpoint", all(2, checkpointed))
	b.until("it checkpoints", all(1, checkpointed))

	copied := filepath.Join(t.TempDir(), "copy")
	testkit.Check(t, os.MkdirAll(filepath.Join(copied, "state"), 0o700))
	testkit.Check(t, os.WriteFile(filepath.Join(copied, "state/0.json"), []byte(a.file("state/0.json")), 0o600))
	a.again("--out="+copied).exits(2, "another coordinator is running this run")

	stream := testkit.Must(js.Stream(t.Context(), grid.StreamName(name))).CachedInfo()
	if stream.Config.Replicas != 3 {
		t.Errorf("the store has %d replicas", stream.Config.Replicas)
	}
	nodes[stream.Cluster.Leader].signal(syscall.SIGKILL)
	for _, r := range []run{a, b} {
		for slot, before := range r.status().Islands {
			r.until("checkpoints go on", func(s spec.Result) bool { return s.Islands[slot].Checkpoint > before.Generations+5000 })
		}
	}
	a.receives(1)

	// A frozen coordinator is replaced, and exits when it wakes.
	a.signal(syscall.SIGSTOP)
	successor := a.again("--out=" + copied)
	successor.receives(1)
	a.signal(syscall.SIGCONT)
	a.exits(1, "stands down")
	successor.receives(1)

	b.signal(syscall.SIGINT)
	r := b.result(130)
	if !testkit.Near(r.Objective, 13.75, 1e-9) || len(r.Islands) != 1 || r.Islands[0].Received+r.Islands[0].Dropped+r.Rejected > 0 {
		t.Errorf("the other run was disturbed: %+v", r)
	}
}

func TestAnIslandThatCannotStartGivesUpInOneSlot(t *testing.T) {
	t.Parallel()
	r := startRun(t, write(t, endless), "--islands=0")
	conn := testkit.Must(grid.Connect(grid.Access{URL: r.url(), Token: grid.Token(r.savedToken())}, zap.NewNop()))
	defer conn.Close()
	js := testkit.Must(jetstream.New(conn.NATS))
	for name := range js.StreamNames(t.Context()).Name() {
		testkit.Check(t, js.DeleteStream(t.Context(), name))
	}
	r.join().exits(1, "stream not found")
	r.until("its one slot is lost", all(1, func(i spec.IslandResult) bool { return i.State == spec.Lost }))
}

func TestSecretsStayOutOfArgumentsAndLogs(t *testing.T) {
	t.Parallel()
	address := freeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	start(t, "nats-server", "-js", "-sd", t.TempDir(), "-a", host, "-p", port, "--user", "me", "--pass", "hunter2/").says("(Server is ready)")
	const token = "SKERRY_TOKEN=swordfish"
	url, device := "nats://me:hunter2%2F@"+address, "--device="+testkit.Device()
	r := startRun(t, write(t, endless), token, "--nats="+url, "--islands=1")
	islands := []*process{
		start(t, token, "island", "join", url, device),
		start(t, token, "SKERRY_NATS_USER=me", "island", "join", r.url(), device, "--password-file="+writeFile(t, "password", []byte("hunter2/\r\n"))),
	}
	r.until("all migrate", all(3, migrating))
	said := ""
	for _, pid := range append(r.children(), r.command.Process.Pid, islands[0].command.Process.Pid) {
		said += string(testkit.Must(os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))))
	}
	r.signal(syscall.SIGINT)
	r.result(130, "to resume")
	said += fmt.Sprint(&r.stderr, &islands[0].stderr, &islands[1].stderr, contents(t, r.out))
	if strings.Contains(said, "hunter2") || strings.Contains(said, "swordfish") {
		t.Error("a secret got out")
	}

	r.again("--nats="+address).exits(1, "refused the login", "SKERRY_NATS_PASSWORD")
	r.again("--nats="+address, "SKERRY_NATS_USER=me", "SKERRY_NATS_PASSWORD=hunter2/").receives(0)
}

func TestAPasswordThatBreaksItsURLIsRefusedAndNotShown(t *testing.T) {
	address := freeAddress(t)
	for _, user := range []string{"me:hunter/2", "me:hunter#2", "me:hunter?2", "me:hunter 2", "me:hunter%2", "me:hunter,2", "127.0.0.1:1/hunter2"} {
		url := "nats://" + user + "@" + address
		for _, p := range []*process{
			start(t, "coordinator", "run", write(t, endless), "--out="+t.TempDir(), "--nats="+url),
			start(t, "SKERRY_TOKEN=t", "island", "join", url, "--patience=200ms"),
		} {
			p.exits(2, "%2F")
			if strings.Contains(p.stderr.String(), "hunter") {
				t.Errorf("the password got out: %s", &p.stderr)
			}
		}
	}
}

func TestAnIslandDeniedItsCheckpointsGoesOnToTheEnd(t *testing.T) {
	t.Parallel()
	// The user "slow" may write no checkpoint.
	address := freeAddress(t)
	config := fmt.Sprintf(`listen: %q
jetstream {store_dir: %q}
authorization {users: [{user: quick, password: a}, {user: slow, password: b, permissions: {publish: {deny: "skerry.*.store.blob.>"}}}]}`, address, t.TempDir())
	start(t, "nats-server", "-c", writeFile(t, "nats.conf", []byte(config))).says("(Server is ready)")
	const token = "SKERRY_TOKEN=shared"
	r := startRun(t, write(t, endless), token, "--nats=nats://quick:a@"+address, "--islands=1", often)
	r.until("it evolves", all(1, evolving))
	slow := start(t, token, "island", "join", "nats://slow:b@"+address, "--device="+testkit.Device())
	slow.says("(Permissions Violation)")
	r.until("both evolve", all(2, evolving))
	r.signal(syscall.SIGKILL)
	testkit.Eventually(t, "it ends", r.ended)

	// Other settings make the island save and join again.
	r = r.again("--set=migration.topology=full")
	slow.says("(other settings)")
	r.stop("shared")
	r.result(0)
	slow.exits(0)
}
