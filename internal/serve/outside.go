package serve

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/grid/server"
)

// outsidePartBytes keeps a part within a max_payload of 256 kB. A server on the
// way to JetStream may take less than the one that a process is connected to.
const outsidePartBytes = 128 << 10

// prepareOutside readies a run for an outside NATS server, and says how its store is to be made there.
func (n *network) prepareOutside(ctx context.Context, s *session) (store grid.StoreConfig, err error) {
	if s.hasLocalIslands() {
		if err := n.conn.CheckIslandRights(n.run); err != nil {
			return store, fmt.Errorf("the local islands cannot reach the coordinator: %w", err)
		}
	}
	if err := s.exportEmbeddedStore(ctx); err != nil {
		return store, fmt.Errorf("read the checkpoints in %s: %w", s.out.Store(), err)
	}
	return s.storeConfig(s.dataBytes()), nil
}

func (s *session) dataBytes() int64 { return 8 * int64(s.task.Data.Rows()*len(s.task.Data.Columns)) }

// storeConfig says how to make a store that needs room for so much data.
func (c Config) storeConfig(dataBytes int64) grid.StoreConfig {
	if c.Access.URL == "" {
		return grid.StoreConfig{Replicas: 1}
	}
	return grid.StoreConfig{StoreAccess: grid.StoreAccess{Domain: c.Domain, PartBytes: outsidePartBytes}, Replicas: c.Replicas, DataBytes: dataBytes}
}

// exportEmbeddedStore brings the folder's checkpoints up to date with what the embedded
// server has stored, for a run that has moved to an outside one.
func (s *session) exportEmbeddedStore(ctx context.Context) error {
	if _, err := os.Stat(s.out.Store()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	const host = "127.0.0.1"
	token := s.Access.Token
	embedded, err := server.Start(server.Config{
		Host: host, Folder: s.out.Store(), Password: token.Password(), TLS: token.ServerTLS(nil), Log: s.log.Named("nats"),
	})
	if err != nil {
		return err
	}
	defer embedded.Close()
	conn, err := grid.Connect(grid.Access{URL: url("nats", host, embedded.Port()), Token: token}, zap.NewNop())
	if err != nil {
		return err
	}
	defer conn.Close()
	store, err := conn.OpenStore(ctx, s.found.Run, grid.StoreAccess{})
	if grid.IsDeleted(err) {
		return nil
	} else if err != nil {
		return err
	}
	if err := s.out.RestoreCheckpoints(ctx, store, s.warn); err != nil { // They may be the later of the two.
		return err
	}
	return s.out.SaveCheckpoints(ctx, store)
}
