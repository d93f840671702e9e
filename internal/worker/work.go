package worker

import (
	"context"
	"fmt"

	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/island"
	"github.com/skerry-ea/skerry/migration"
)

// work makes the island and evolves it until ctx ends, or returns a fault.
func (w *worker) work(ctx context.Context) (err error) {
	defer func() {
		if err != nil {
			err = fault{err}
		}
	}()
	store, err := w.conn.OpenStore(ctx, w.welcome.Run)
	if err != nil {
		return fmt.Errorf("open the run's store: %w", err)
	}
	p, err := store.Problem(ctx, w.welcome.Problem)
	if err != nil {
		return fmt.Errorf("fetch the problem: %w", err)
	}
	group, err := w.gossip()
	if err != nil {
		return err
	}
	defer group.Close()
	link, err := migration.NewLink(migration.Config{
		Conn: w.conn.NATS, Subject: grid.MigrantSubject(w.welcome.Run), Slot: w.welcome.Slot,
		Digest: p.Digest(), Bounds: p.Bounds, Topology: migration.Topologies()[p.Run.Migration.Topology],
		Live: group.Slots, Log: w.Log,
	})
	if err != nil {
		return err
	}
	defer link.Close()
	population, err := island.New(island.Config{Problem: p, Device: w.Device, Slot: w.welcome.Slot, Link: link})
	if err != nil {
		return err
	}
	defer population.Close()
	return w.evolve(ctx, p, population)
}

func (w *worker) evolve(ctx context.Context, p *problem.Problem, population *island.Island) error {
	for {
		report := population.Report()
		orders := w.reporter.exchange(report)
		if ctx.Err() != nil {
			return nil
		}
		done := convergence.OnTarget(p, report.Fitness()) || orders.Alone && convergence.Verdict(p, report) != ""
		if !done {
			advanced, err := population.Step(orders.Allowance)
			if err != nil {
				return err
			}
			done = !advanced
		}
		if done {
			w.reporter.awaitChange(ctx, orders)
		}
	}
}
