package serve

import (
	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/terminal"
	"github.com/skerry-ea/skerry/spec"
)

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
