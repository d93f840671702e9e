package serve

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	neturl "net/url"
	"os"
	"sync/atomic"
	"time"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/spec"
)

// DefaultHTTP is where the status page is, unless that is taken.
const DefaultHTTP = "127.0.0.1:8740"

// Remote is a client of a coordinator's API. It always uses TLS, which the page takes on
// loopback too, so that a secret goes only to a server that has shown who it is.
type Remote struct {
	page  neturl.URL // with no secret in it
	typed neturl.URL // likewise, but with the scheme and the host as they were given
	key   string     // from the address; may be empty
	token grid.Token // may be empty

	// An https address may also lead to a certificate that an authority has signed.
	trustsAuthorities bool
	authorities       *x509.CertPool // nil for the system's
}

// NewRemote makes a client for the address of a status page. The token, and the
// PEM file of an authority to trust in place of the system's, may be empty.
func NewRemote(address string, token grid.Token, authorityFile string) (*Remote, error) {
	u, err := neturl.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, cli.Refuse("give the address of the status page as the coordinator printed it, such as http://%s/?key=…", DefaultHTTP)
	}
	password, _ := u.User.Password()
	r := &Remote{
		page:  neturl.URL{Scheme: "https", Host: u.Host, Path: u.Path},
		typed: neturl.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path},
		key:   u.Query().Get(statuspage.KeyParameter), token: cmp.Or(token, grid.Token(password)), trustsAuthorities: u.Scheme == "https",
	}
	if u.Scheme == "http" && u.Port() == "" {
		r.page.Host = net.JoinHostPort(u.Hostname(), "80")
	}
	if authorityFile != "" {
		r.authorities = x509.NewCertPool()
		pem, _ := os.ReadFile(authorityFile) // A file that cannot be read holds no certificate.
		found := r.authorities.AppendCertsFromPEM(pem)
		if !found {
			return nil, cli.Refuse("--tls-ca: %s is no readable PEM file of certificates", authorityFile)
		}
	}
	return r, nil
}

// Address is the status page's, with no secret in it.
func (r *Remote) Address() string { return r.typed.String() }

// ReaderAddress is that of the status page, or of a page below it, with the key.
func (r *Remote) ReaderAddress(below ...string) string {
	address := r.typed.JoinPath(append(below, "/")...)
	c, _ := r.reader() // With no key, nothing has been read that would call for an address.
	address.RawQuery = neturl.Values{statuspage.KeyParameter: {c.key}}.Encode()
	return address.String()
}

// Status gets the result so far.
func (r *Remote) Status(ctx context.Context) (result *spec.Result, err error) {
	result = new(spec.Result)
	return result, r.read(ctx, call{path: "api/v1/status"}, result)
}

// Variables gets the run's variables, with their bounds and steps.
func (r *Remote) Variables(ctx context.Context) (variables []spec.Variable, err error) {
	err = r.read(ctx, call{path: "api/v1/variables"}, &variables)
	return variables, err
}

// Stop ends the run, and gets the result so far.
func (r *Remote) Stop(ctx context.Context) (result *spec.Result, err error) {
	c, err := r.owner("stopping a run")
	if err != nil {
		return nil, err
	}
	result = new(spec.Result)
	return result, r.ask(ctx, call{method: http.MethodPost, path: "api/v1/stop"}, c, result)
}

// credential is what a request is made with.
type credential struct {
	secret  string // to send
	key     string // to verify the server by
	refusal error  // if they are not those of the server's run
}

// owner is the credential for a request that changes something.
func (r *Remote) owner(doing string) (credential, error) {
	if r.token == "" {
		return credential{}, fmt.Errorf("%s takes more than the page's key: %w", doing, cli.RefuseToken())
	}
	return credential{string(r.token), r.token.PageKey(), cli.RefuseToken()}, nil
}

func (r *Remote) reader() (credential, error) {
	refusal := cli.Refuse("give the whole address that this run's coordinator printed, with its key; or give no key, and set %s to the run's token",
		core.TokenVariable)
	key := r.key
	if key == "" && r.token != "" {
		key = r.token.PageKey()
	}
	if key == "" {
		return credential{}, refusal
	}
	return credential{key, key, refusal}, nil
}

// call is a request of the API.
type call struct {
	method, path string // by default, GET
	query        neturl.Values
	body         []byte
	contentType  string
	limit        time.Duration // by default, that of a small request
}

func (r *Remote) read(ctx context.Context, what call, answer any) error {
	c, err := r.reader()
	if err != nil {
		return err
	}
	return r.ask(ctx, what, c, answer)
}

func (r *Remote) ask(ctx context.Context, what call, c credential, answer any) error {
	response, err := r.send(ctx, what, c)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 256<<20))
	if err != nil {
		return cmp.Or(context.Cause(ctx), fmt.Errorf("%w: %w", errNoAnswer, err))
	}
	if err := json.Unmarshal(body, answer); err != nil {
		return fmt.Errorf("%s does not answer as a coordinator does: %w", response.Request.URL, err)
	}
	return nil
}

// ErrNoRoute says that a server was asked what only a single run answers, or the other way round.
var ErrNoRoute = errors.New("has no such route")

var (
	errNoAnswer = errors.New("no coordinator answers")
	errUnsent   = fmt.Errorf("%w", errNoAnswer) // no connection was made, so the request has had no effect
)

// send returns the response to a request that has succeeded.
func (r *Remote) send(ctx context.Context, what call, c credential) (*http.Response, error) {
	address := r.page.JoinPath(what.path)
	address.RawQuery = what.query.Encode()
	var wasReached atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { wasReached.Store(true) }})
	request, err := http.NewRequestWithContext(traced, what.method, address.String(), bytes.NewReader(what.body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.secret)
	if what.body != nil {
		request.Header.Set("Content-Type", what.contentType)
		request.Header.Set("Expect", "100-continue") // A refusal then comes before the upload.
	}
	response, err := r.client(c.key, cmp.Or(what.limit, 15*time.Second)).Do(request)
	var untrusted *tls.CertificateVerificationError
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, errAnotherRun):
		return nil, fmt.Errorf("%s is %w: %w", r.page.Host, errAnotherRun, c.refusal)
	case errors.As(err, &untrusted):
		return nil, fmt.Errorf("%s is not trusted; --tls-ca names the authority that signed its certificate: %w", r.page.Host, untrusted)
	case errors.Is(err, http.ErrSchemeMismatch):
		return nil, fmt.Errorf("%s takes no TLS, so it cannot be verified: it is an older coordinator, a proxy or another server", r.page.Host)
	case err != nil && wasReached.Load():
		return nil, fmt.Errorf("%w: %w", errNoAnswer, err)
	case err != nil && what.path == statuspage.RunsPath:
		return nil, fmt.Errorf("%w; give the address of a server's status page: %w", errUnsent, err)
	case err != nil:
		return nil, fmt.Errorf("%w; if the run has ended, its folder has the result: %w", errUnsent, err)
	case response.StatusCode == http.StatusOK || response.StatusCode == http.StatusCreated:
		return response, nil
	}
	defer response.Body.Close()
	return nil, refusalIn(response, c)
}

func refusalIn(response *http.Response, c credential) error {
	var reason struct{ Error string }
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&reason) // Only the routes of runs give one.
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized:
		return c.refusal
	case reason.Error == "" && (status == http.StatusNotFound || status == http.StatusMethodNotAllowed):
		return fmt.Errorf(`%s %w (status %d); submit, fetch and delete need "coordinator serve"`, response.Request.URL.Host, ErrNoRoute, status)
	case status == http.StatusServiceUnavailable || status == http.StatusBadGateway:
		return fmt.Errorf("%w at %s (status %d) %s", errNoAnswer, response.Request.URL.Host, status, reason.Error)
	case reason.Error == "":
		return fmt.Errorf("%s answers with status %d", response.Request.URL, status)
	case status == http.StatusBadRequest || status == http.StatusNotFound || status == http.StatusRequestEntityTooLarge:
		return cli.Refuse("%s", reason.Error)
	}
	return errors.New(reason.Error)
}

func (r *Remote) client(key string, limit time.Duration) *http.Client {
	config := &tls.Config{
		MinVersion:         tls.VersionTLS12,
		InsecureSkipVerify: true, // VerifyConnection does it.
		VerifyConnection:   func(state tls.ConnectionState) error { return r.verify(state.PeerCertificates, key) },
	}
	if !r.trustsAuthorities {
		config.ServerName = grid.PageName
	}
	return &http.Client{
		Timeout:       limit,
		Transport:     &http.Transport{TLSClientConfig: config, Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, ExpectContinueTimeout: time.Second, TLSHandshakeTimeout: 15 * time.Second},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

var errAnotherRun = errors.New("not the run of this key or token")

// verify accepts the self-signed certificate of the key's run, or one that an authority has signed for the host.
func (r *Remote) verify(chain []*x509.Certificate, key string) error {
	leaf := chain[0]
	if grid.IsPageOf(leaf, key) {
		return nil
	}
	if !r.trustsAuthorities || leaf.Subject.CommonName == grid.PageName {
		return errAnotherRun
	}
	options := x509.VerifyOptions{DNSName: r.page.Hostname(), Roots: r.authorities, Intermediates: x509.NewCertPool()}
	for _, certificate := range chain[1:] {
		options.Intermediates.AddCert(certificate)
	}
	if _, err := leaf.Verify(options); err != nil {
		return &tls.CertificateVerificationError{UnverifiedCertificates: chain, Err: err}
	}
	return nil
}
