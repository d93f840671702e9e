package grid

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/jwt/v2"
	natsserver "github.com/nats-io/nats-server/v2/server"
	natstest "github.com/nats-io/nats-server/v2/test"
	"github.com/nats-io/nkeys"
	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// startOutside starts a server from a configuration in which STORE stands for a folder.
func startOutside(t *testing.T, format string, args ...any) *natsserver.Server {
	folder := t.TempDir()
	path := filepath.Join(folder, "nats.conf")
	config := "listen: \"127.0.0.1:-1\"\n" + strings.ReplaceAll(fmt.Sprintf(format, args...), "STORE", fmt.Sprintf("store_dir: %q", folder))
	testkit.Check(t, os.WriteFile(path, []byte(config), 0o600))
	s, _ := natstest.RunServerWithConfig(path)
	t.Cleanup(func() {
		s.Shutdown()
		s.WaitForShutdown()
	})
	return s
}

// connectOutside connects as the user that oneUser lets in, or to a server that asks for none.
func connectOutside(t *testing.T, s *natsserver.Server) *Conn {
	c := testkit.Must(Connect(Access{URL: "nats://me:pass@" + s.Addr().String(), Token: token}, zap.NewNop()))
	t.Cleanup(c.Close)
	return c
}

const oneUser = "user: me, password: pass"

func startHosted(t *testing.T, serverLimit, accountLimits string) *Conn {
	return connectOutside(t, startOutside(t, "jetstream {STORE, max_file_store: %s}\naccounts {A {jetstream {max_bytes_required: true, %s}, users: [{%s}]}}",
		serverLimit, accountLimits, oneUser))
}

func maxBytes(t *testing.T, s *Store) int64 {
	return testkit.Must(s.stream.Info(t.Context())).Config.MaxBytes
}

func TestAStreamTakesItsShareOfAHostedAccount(t *testing.T) {
	for _, c := range []struct {
		limits     string
		data, want int64
	}{
		{"max_file: 16MB", 0, 8 << 20}, {"max_file: 16MB", 12 << 20, 14 << 20},
		{"max_file: 16MB, disk_max_stream_bytes: 3000000", 0, 3_000_000}, {"max_file: -1", 0, 64 << 20},
	} {
		if got := maxBytes(t, createStore(t, startHosted(t, "100MB", c.limits), StoreConfig{DataBytes: c.data})); got != c.want {
			t.Errorf("under %s with %d bytes of data it took %d, want %d", c.limits, c.data, got, c.want)
		}
	}
	conn := startHosted(t, "100MB", "max_file: 16MB")
	if _, _, err := conn.CreateStore(t.Context(), run, StoreConfig{DataBytes: 17 << 20}); !IsFull(err) {
		t.Errorf("too much data gave %v", err)
	}
	createStore(t, conn, StoreConfig{})
	if second, _, err := conn.CreateStore(t.Context(), NewName(), StoreConfig{}); err != nil || maxBytes(t, second) != 4<<20 {
		t.Errorf("a second run gave %v", err)
	}
}

func TestAFullHostedStreamRefusesAndGrowsOnAResume(t *testing.T) {
	conn, ctx := startHosted(t, "100MB", "max_file: 4MB"), t.Context()
	s := createStore(t, conn, StoreConfig{})
	c := claim(t, s)
	testkit.Check(t, c.Save(ctx, large(1)))
	if err := c.Save(ctx, large(2)); !IsFull(err) {
		t.Errorf("got %v", err)
	}
	s = createStore(t, conn, StoreConfig{})
	testkit.Check(t, loads(t, s, large(1), 0).Save(ctx, large(2)))
}

// startCluster returns once its servers can place a stream on all of them.
func startCluster(t *testing.T, size int, accounts string) (servers []*natsserver.Server) {
	var routes []string
	for range size {
		routes = append(routes, testkit.Address(testkit.Port(t)))
	}
	for i, route := range routes {
		servers = append(servers, startOutside(t, "server_name: n%d\njetstream {STORE}\ncluster {name: c, listen: %q, routes: [\"nats://%s\"]}\n%s",
			i, route, strings.Join(routes, `", "nats://`), accounts))
	}
	testkit.Eventually(t, "the cluster has formed", func() bool {
		peers := 0
		for _, s := range servers {
			peers += len(s.JetStreamClusterPeers()) // Only the leader gives any.
		}
		return peers == size
	})
	return servers
}

func TestAClusterOfTwoKeepsTwoReplicas(t *testing.T) {
	conn, ctx := connectOutside(t, startCluster(t, 2, "")[0]), t.Context()
	if _, _, err := conn.CreateStore(ctx, run, StoreConfig{Replicas: 3}); err == nil || !strings.Contains(err.Error(), "3 replica") {
		t.Errorf("three replicas on two servers gave %v", err)
	}
	s := createStore(t, conn, StoreConfig{})
	if s.Replicas() != 2 {
		t.Errorf("two servers keep %d replicas", s.Replicas())
	}
	testkit.Check(t, errors.Join(claim(t, s).Save(ctx, large(1)), s.Delete(ctx)))
}

// newTieredAccount returns a server's configuration for an account with tiers, and a user's credentials file.
func newTieredAccount(t *testing.T, tiers jwt.JetStreamTieredLimits) (config, credentials string) {
	operator, system, account := testkit.Must(nkeys.CreateOperator()), testkit.Must(nkeys.CreateAccount()), testkit.Must(nkeys.CreateAccount())
	ours, systems := jwt.NewAccountClaims(testkit.Must(account.PublicKey())), jwt.NewAccountClaims(testkit.Must(system.PublicKey()))
	ours.Limits.JetStreamTieredLimits, ours.Limits.Payload = tiers, 256_000
	config = fmt.Sprintf("operator: %q\nresolver: MEMORY\nresolver_preload: {%s: %q, %s: %q}\nsystem_account: %[4]s",
		testkit.Must(jwt.NewOperatorClaims(testkit.Must(operator.PublicKey())).Encode(operator)),
		ours.Subject, testkit.Must(ours.Encode(operator)), systems.Subject, testkit.Must(systems.Encode(operator)))
	user := testkit.Must(nkeys.CreateUser())
	pass := testkit.Must(jwt.NewUserClaims(testkit.Must(user.PublicKey())).Encode(account))
	credentials = filepath.Join(t.TempDir(), "user.creds")
	testkit.Check(t, os.WriteFile(credentials, testkit.Must(jwt.FormatUserConfig(pass, testkit.Must(user.Seed()))), 0o600))
	return config, credentials
}

func TestRunsTakeTheTiersThatHaveRoom(t *testing.T) {
	accounts, credentials := newTieredAccount(t, jwt.JetStreamTieredLimits{
		"R1": {DiskStorage: 8 << 20, Streams: 1, MaxBytesRequired: true}, "R3": {DiskStorage: 6 << 20, Streams: 1, MaxBytesRequired: true},
	})
	conn := testkit.Must(Connect(Access{URL: startCluster(t, 3, accounts)[0].ClientURL(), Token: token, Credentials: credentials}, zap.NewNop()))
	defer conn.Close()
	for _, want := range []struct {
		replicas int
		bytes    int64
	}{{3, 3 << 20}, {1, 4 << 20}} {
		s, _, err := conn.CreateStore(t.Context(), NewName(), StoreConfig{})
		testkit.Check(t, err)
		if s.Replicas() != want.replicas || maxBytes(t, s) != want.bytes {
			t.Errorf("got %d replicas of %d bytes, want %v", s.Replicas(), maxBytes(t, s), want)
		}
		testkit.Check(t, claim(t, s).Save(t.Context(), large(1)))
		loads(t, s, large(1), 0)
	}
	if _, _, err := conn.CreateStore(t.Context(), run, StoreConfig{}); !isRefusal(err, tooManyStreams) {
		t.Errorf("a third run gave %v", err)
	}
}

func startHubAndLeaf(t *testing.T, hubConfig, leafConfig string) (hub, leaf *Conn) {
	port := testkit.Port(t)
	hubServer := startOutside(t, "server_name: hub\n%s\nleafnodes {listen: \"127.0.0.1:%d\"}", hubConfig, port)
	leafServer := startOutside(t, "server_name: leaf\n%s\nleafnodes {remotes: [{url: \"nats://127.0.0.1:%d\"}]}", leafConfig, port)
	testkit.Eventually(t, "the leaf is linked", func() bool { return hubServer.NumLeafNodes()+leafServer.NumLeafNodes() == 2 })
	return connectOutside(t, hubServer), connectOutside(t, leafServer)
}

func TestAStoreIsReachedAcrossALeafLink(t *testing.T) {
	const hubWithDomain, noDomain = "jetstream {STORE, domain: hub}\nmax_payload: 64000\n", "default_js_domain {\"$G\": \"\"}\n"
	for name, c := range map[string]struct {
		hub, leaf, domain string
		fromLeaf          bool
	}{
		"on the leaf":                     {hub: hubWithDomain, leaf: "jetstream {STORE, domain: edge}\nmax_payload: 64000", fromLeaf: true},
		"on the hub":                      {hub: hubWithDomain, leaf: "jetstream {STORE, domain: edge}"},
		"on the hub, named from a leaf":   {hub: hubWithDomain, leaf: "max_payload: 64000", domain: "hub", fromLeaf: true},
		"on the hub, which has no domain": {hub: "jetstream {STORE}\n" + noDomain, leaf: noDomain, fromLeaf: true},
	} {
		t.Run(name, func(t *testing.T) {
			coordinator, island := startHubAndLeaf(t, c.hub, c.leaf)
			if c.fromLeaf {
				coordinator, island = island, coordinator
			}
			made := createStore(t, coordinator, StoreConfig{StoreAccess: StoreAccess{Domain: c.domain}})
			opened := testkit.Must(island.OpenStore(t.Context(), run, made.Access()))
			testkit.Check(t, claim(t, opened).Save(t.Context(), large(1)))
			loads(t, made, large(1), 0)
			loads(t, opened, large(1), 0)
		})
	}
}

func TestTheLackOfJetStreamIsNamed(t *testing.T) {
	for _, config := range []string{"", "jetstream {STORE}\naccounts {A {users: [{" + oneUser + "}]}}"} {
		if _, _, err := connectOutside(t, startOutside(t, "%s", config)).CreateStore(t.Context(), run, StoreConfig{}); !errors.Is(err, errNoJetStream) {
			t.Errorf("under %q: %v", config, err)
		}
	}
}
