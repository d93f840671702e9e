package serve

import (
	"cmp"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strings"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/coordinator"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/terminal"
	"github.com/skerry-ea/skerry/spec"
)

// page is the status page, and how others reach it.
type page struct {
	*statuspage.Server
	url         string // without the key
	key         string
	fingerprint string // of the self-signed certificate, if browsers get that
}

// servePage serves what config has, at the host's address and under its secrets.
func (h *host) servePage(config statuspage.Config) (*page, error) {
	address, err := net.ResolveTCPAddr("tcp", cmp.Or(h.HTTP, DefaultHTTP))
	if err != nil {
		return nil, fmt.Errorf("serve the status page: %w", err)
	}
	name := pageHost(address.IP, h.Advertise)
	given, err := givenPageCertificate(h.Access, cmp.Or(h.Advertise, name))
	if err != nil {
		return nil, err
	}
	p, selfSigned := &page{key: h.Access.Token.PageKey()}, h.Access.Token.Certificate(grid.PageName)
	if err := h.out.SavePageAccess(p.key, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: selfSigned.Leaf.Raw})); err != nil {
		return nil, err
	}
	config.Key, config.Token, config.TLS = p.key, string(h.Access.Token), pageTLS(given, &selfSigned)
	if p.Server, err = h.listen(config, *address); err != nil {
		return nil, err
	}
	switch port := p.Address().Port; {
	case address.IP.IsLoopback():
		p.url = url("http", name, port)
	case given != nil:
		p.url = url("https", cmp.Or(h.Advertise, name), port)
	default:
		p.url, p.fingerprint = url("https", name, port), fingerprint(selfSigned.Leaf)
	}
	return p, nil
}

// listen starts the page's server. Left to choose a port, it takes the one that it had last, where open pages look for it.
func (h *host) listen(config statuspage.Config, address net.TCPAddr) (server *statuspage.Server, err error) {
	ports := []int{address.Port}
	if h.HTTP == "" {
		ports = append(ports, 0)
	}
	if last := h.out.PagePort(); last != 0 && slices.Contains(ports, 0) {
		ports = slices.Insert(ports, 0, last)
	}
	for _, address.Port = range ports {
		config.Address = address.String()
		if server, err = statuspage.Serve(config); err == nil {
			break
		}
	}
	if err == nil && server.Address().Port != ports[0] {
		if err := h.out.SavePagePort(server.Address().Port); err != nil {
			server.Close()
			return nil, err
		}
	}
	return server, err
}

func (s *session) reportPath() string {
	return cli.Absolute(filepath.Join(s.out.Path, runfolder.ReportFile))
}

func (s *session) snapshot() statuspage.Snapshot { return s.pageOf(s.coordinator.Snapshot()) }

// pageOf is what the page and the report show of a run.
func (s *session) pageOf(run coordinator.Snapshot) statuspage.Snapshot {
	shown := statuspage.Snapshot{
		Result: run.Result, Final: run.Final, Statement: s.statement, Variables: s.task.Run.Variables, Rules: run.Rules,
		History: run.History, Diversity: run.Diversity, Front: run.Front, Picture: run.Picture, Explanation: run.Explanation,
		Sketches: run.Sketches, Trials: run.Trials, Problem: s.task.Problem,
	}
	for _, island := range run.Islands {
		shown.Islands = append(shown.Islands, statuspage.Island(island))
	}
	for _, event := range run.Events {
		shown.Events = append(shown.Events, statuspage.Event(event))
	}
	return shown
}

// pageHost is how others reach a page that listens on ip.
func pageHost(ip net.IP, advertise string) string {
	if ip == nil || ip.IsUnspecified() {
		return cmp.Or(advertise, outwardIP())
	}
	return ip.String()
}

// givenPageCertificate is the certificate of --tls-cert, or nil. Under --nats that
// is a client's, and serves the page only if it is also valid for a server at host.
func givenPageCertificate(a grid.Access, host string) (*tls.Certificate, error) {
	if a.Certificate == "" && a.Key == "" {
		return nil, nil
	}
	pair, err := tls.LoadX509KeyPair(a.Certificate, a.Key)
	if err != nil {
		return nil, cli.Refuse("--tls-cert and --tls-key: %v", err)
	}
	uses := pair.Leaf.ExtKeyUsage
	forServers := len(uses) == 0 || slices.Contains(uses, x509.ExtKeyUsageServerAuth)
	if a.URL != "" && (!forServers || pair.Leaf.VerifyHostname(host) != nil) {
		return nil, nil
	}
	return &pair, nil
}

// pageTLS presents the given certificate, unless there is none or the client asks for the self-signed one by name.
func pageTLS(given, selfSigned *tls.Certificate) *tls.Config {
	return &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		if given == nil || hello.ServerName == grid.PageName {
			return selfSigned, nil
		}
		return given, nil
	}}
}

// fingerprint is a certificate's SHA-256, as openssl writes it.
func fingerprint(certificate *x509.Certificate) string {
	return strings.ReplaceAll(fmt.Sprintf("% X", sha256.Sum256(certificate.Raw)), " ", ":")
}

// announce says where the page is, and how to join.
func (s *session) announce(p *page) {
	opening := s.opening(p, s.network, s.plan, s.task.Run.Simulator(), zap.String("name", s.task.Run.Name), zap.Uint64("seed", s.found.Seed))
	opening.HasReport = true
	s.display.Open(s.coordinator.Snapshot().Result, opening)
}

// opening logs the start, and returns what the terminal says of it. The log, which others may read, does not get the key.
func (h *host) opening(p *page, n *network, local plan, objective spec.Objective, fields ...zap.Field) terminal.Opening {
	join := h.joinCommand(n, objective)
	h.log.Info("started", append(fields, zap.String("join", join),
		zap.String("page", p.url), zap.String("fingerprint", p.fingerprint), zap.String("out", h.out.Path), zap.String("advice", local.advice))...)
	opening := terminal.Opening{
		Advice: local.advice, Page: p.url + "/?" + statuspage.KeyParameter + "=" + p.key, Fingerprint: p.fingerprint,
		Folder: h.out.Path, JoinCommand: h.joinLine(join, objective), JoinSecrets: h.joinSecrets(n),
	}
	for _, d := range local.devices {
		opening.Devices = append(opening.Devices, d.Name)
	}
	return opening
}
