package serve

import (
	"cmp"
	"encoding/pem"
	"fmt"
	"net"
	"path/filepath"
	"slices"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/coordinator"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/internal/statuspage"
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
