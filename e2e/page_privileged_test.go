//go:build privileged

package e2e

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/skerry-ea/skerry/internal/serve"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestPrivilegedPageOffLoopback(t *testing.T) {
	const host = "10.98.0.1"
	shell(t, "ip addr add %s/32 dev lo", host)
	t.Cleanup(func() { shell(t, "ip addr del %s/32 dev lo", host) })
	r := startRun(t, write(t, endless), "--islands=0", "--http=:0", "--listen=:0", "--advertise="+host)
	plain := func(path string) string { return strings.Replace(r.route(path), "https:", "http:", 1) }
	for address, want := range map[string]int{
		plain("/healthz"): 200, plain("/"): 400, plain("/metrics"): 400, strings.Replace(plain("/metrics"), host, "127.0.0.1", 1): 200,
	} {
		response := testkit.Must(http.Get(address))
		testkit.Check(t, response.Body.Close())
		if response.StatusCode != want {
			t.Errorf("%s: %s", address, response.Status)
		}
	}

	// As the docs have Prometheus do it.
	trust := &tls.Config{RootCAs: x509.NewCertPool(), ServerName: "page.skerry.invalid"}
	trust.RootCAs.AppendCertsFromPEM([]byte(r.file("page.crt")))
	scraper := http.Client{Transport: &http.Transport{TLSClientConfig: trust}}
	response := testkit.Must(scraper.Get(r.route("/metrics")))
	testkit.Check(t, response.Body.Close())
	printed := r.says(`fingerprint (\S+)\n`)
	served := fmt.Sprintf("%X", sha256.Sum256(response.TLS.PeerCertificates[0].Raw))
	if response.StatusCode != 200 || served != strings.ReplaceAll(printed, ":", "") {
		t.Errorf("%s, with the fingerprint %s where %s was printed", response.Status, served, printed)
	}

	start(t, "coordinator", "status", r.page()).exits(0)
	start(t, "SKERRY_TOKEN="+r.savedToken(), "coordinator", "stop", r.page()).exits(0)
	r.exits(3)
	resumed := r.again().says(`fingerprint (\S+)\n`)
	if resumed != printed {
		t.Errorf("the fingerprint %s became %s", printed, resumed)
	}
}

func TestPrivilegedABrowserStopsARunOffLoopback(t *testing.T) {
	const host = "10.98.0.1"
	shell(t, "ip addr add %s/32 dev lo", host)
	t.Cleanup(func() { shell(t, "ip addr del %s/32 dev lo", host) })
	r := startRun(t, write(t, endless), "--islands=0", "--http=:0", "--listen=:0", "--advertise="+host)
	if !strings.HasPrefix(r.page(), "https://"+host+":") {
		t.Fatal("the page is at", r.page())
	}
	b := startBrowser(t, trusting(r), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE "+host))
	b.do(chromedp.Navigate(r.page()))
	b.shows("#waits", "an island to join")
	b.stopsTheRun(r.savedToken())
	r.exits(3)
	b.shows("#ending", "The run has ended")
	r.again()
	b.shows("#waits", "an island to join")
}

// This needs a network in which nothing else may hold the port.
func TestPrivilegedThePageMovesOnlyFromItsDefaultPort(t *testing.T) {
	taken := testkit.Must(net.Listen("tcp", serve.DefaultHTTP))
	defer taken.Close()
	r := startRun(t, write(t, endless), "--islands=0", "--http=")
	if strings.Contains(r.page(), serve.DefaultHTTP+"/") {
		t.Fatal("the page is said to be at", r.page())
	}
	r.until("it waits", func(s spec.Result) bool { return s.State == spec.Waiting })
	startRun(t, write(t, endless), "--http="+serve.DefaultHTTP).exits(1, "address already in use")

	r.signal(syscall.SIGINT)
	r.exits(130)
	testkit.Check(t, taken.Close())
	if resumed := r.again().page(); resumed != r.page() {
		t.Errorf("an open page is left at %s by a run that resumes at %s", r.page(), resumed)
	}
}
