package worker

import (
	"context"
	"errors"
	"fmt"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/objective"
	"github.com/skerry-ea/skerry/internal/simulator"
	"github.com/skerry-ea/skerry/internal/study"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/island"
	"github.com/skerry-ea/skerry/migration"
)

// work makes the island and evolves it until ctx ends. It then calls stopped, and
// unless another island has taken the slot, saves a final checkpoint and makes the
// last checks. Only a signal ends the process's context.
func (s *session) work(ctx, process context.Context, stopped func()) error {
	data, err := s.store.Get(ctx, s.welcome.Coordinator.Problem)
	if err != nil {
		return storeError("fetch the problem", err)
	}
	p, err := grid.DecodeProblem(data)
	if err != nil {
		return fault{err}
	}
	if err := s.checkProgram(p); err != nil {
		return declined{fmt.Errorf("declined the run: %w", err)}
	}
	if p.Sweep != nil {
		return s.sweep(ctx, p)
	}
	if p.Run.Migration.Lockstep {
		return s.workInLockstep(ctx, process, p, stopped)
	}
	if p.Run.Migration.Topology != "none" {
		stopWatching := s.conn.OnMigrantsDenied(s.welcome.Run, func(err error) { s.end(fault{fmt.Errorf("trade migrants: %w", err)}) })
		defer stopWatching()
	}
	link, err := migration.NewLink(migration.Config{
		Conn: s.conn.NATS, Subject: grid.MigrantSubject(s.welcome.Run), Slot: s.welcome.Slot,
		Digest: p.Digest, Bounds: p.Bounds, Topology: migration.Topologies()[p.Run.Migration.Topology],
		Live: s.group.Slots, Log: s.Log,
	})
	if err != nil && s.conn.NATS.IsConnected() {
		return fault{err}
	} else if err != nil {
		return retryable{err}
	}
	defer link.Close()
	config := island.Config{Task: p, Device: s.Device, Slot: s.welcome.Slot, Link: link, Cores: s.Cores, Engines: s.engines}
	if p.Trials != nil {
		config.Study = s.askStudy
	}
	population, err := island.New(ctx, config)
	if err != nil {
		return fault{err}
	}
	defer population.Close()
	if err := s.restore(ctx, population); err != nil {
		return err
	}
	s.evolved.Store(true)
	checkpointer := newCheckpointer(population, s.storeCheckpoint, s.reporter.update, s.Log)
	defer checkpointer.cancel()
	err = population.Run(&gridSupervisor{ctx: ctx, reporter: s.reporter, checkpointer: checkpointer, link: link})
	if errors.Is(err, objective.ErrNeverWorked) && !s.Local {
		return declined{fmt.Errorf("declined the run: %w", err)} // It may lack a file that others have.
	} else if err != nil {
		s.reporter.exchange(population.Report())
		return fault{err}
	}
	stopped()
	if errors.Is(context.Cause(ctx), grid.ErrSuperseded) {
		return nil
	}
	checkpointer.saveFinal()
	if err := population.Finish(process); err != nil {
		s.reporter.exchange(population.Report())
		return fault{err}
	}
	return nil
}

// askStudy goes on working after the session has ended, so that the last results arrive.
func (s *session) askStudy(r study.Request) (study.Response, error) {
	r.Island, r.Holder = s.welcome.Slot, s.name
	response, err := s.conn.Trials(context.Background(), s.welcome.Run, r)
	if grid.IsBarred(err) {
		s.end(fault{err})
	}
	return response, err
}

// checkProgram says why the island cannot run the problem's program, if it has one.
// An island that the coordinator did not start runs the program in its own folder.
func (s *session) checkProgram(p *task.Task) error {
	if p.Program == nil || s.Local {
		return nil
	}
	if !s.AllowCommand {
		return fmt.Errorf("its objective is the program %q, which needs --allow-command", p.Program.Command[0])
	}
	p.Program.Folder = ""
	return simulator.Find(*p.Program)
}

func (s *session) restore(ctx context.Context, population *island.Island) error {
	checkpoint, corrupt, err := s.claim.Load(ctx)
	if err != nil {
		return storeError("fetch the checkpoint", err)
	}
	if corrupt > 0 {
		s.Log.Warn("passed over checkpoints that are torn or corrupt", zap.Int("count", corrupt))
	}
	if checkpoint != nil {
		if err := population.Restore(checkpoint); err != nil {
			return fault{err}
		}
		s.Log.Info("restored", zap.Int64("generation", population.Report().Generation))
	}
	if err := population.StartFrom(s.welcome.Leaders); err != nil {
		return fault{err}
	}
	return nil
}

// storeCheckpoint ends the session if the store shows that another island has taken the slot.
func (s *session) storeCheckpoint(ctx context.Context, checkpoint []byte) error {
	err := s.claim.Save(ctx, checkpoint)
	if errors.Is(err, grid.ErrSuperseded) {
		s.end(grid.ErrSuperseded)
	}
	return err
}

// gridSupervisor passes the coordinator's latest orders to the island, and checkpoints it between rounds.
type gridSupervisor struct {
	ctx          context.Context
	reporter     *reporter
	checkpointer *checkpointer
	link         *migration.Link
	latest       grid.Orders
}

func (g *gridSupervisor) Orders(report core.Report) (island.Orders, error) {
	g.reporter.update(func(status *grid.Status) { status.SendsTo = g.link.Destinations() })
	g.latest = g.reporter.exchange(report)
	if g.ctx.Err() != nil {
		return island.Orders{Stop: true}, nil
	}
	err := g.checkpointer.saveIfDue(g.latest)
	return island.Orders{Allowance: g.latest.Allowance, More: g.latest.More, Alone: g.latest.Alone}, err
}

func (g *gridSupervisor) Idle() { g.reporter.awaitNewOrders(g.ctx, g.latest) }
