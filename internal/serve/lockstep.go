package serve

import (
	"cmp"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/spec"
)

// mostUnasked is the most islands in lockstep that are all started here by default.
const mostUnasked = 64

// defaultLockstepIslands gives a run in lockstep the islands of --islands, unless it says how many it has.
func defaultLockstepIslands(m *spec.Migration, islands int) {
	if m.Lockstep && m.Islands == 0 && m.ComputeUnits == nil {
		m.Islands = islands
	}
}

func refuseOtherIslands(given, inLockstep int) error {
	return cli.Refuse("--islands is %d, but the run is in lockstep, and its migration.islands is %d", given, inLockstep)
}

// withLockstep makes --islands and migration.islands agree. Each is the other's default.
func (c Config) withLockstep() (Config, error) {
	run := *c.Run
	m := &run.Migration
	if !m.Lockstep || run.HasEach() {
		return c, nil
	}
	if c.Islands != nil {
		defaultLockstepIslands(m, *c.Islands)
	}
	resolved, err := run.Resolve()
	if err != nil {
		return c, err
	}
	islands := resolved.Migration.Islands
	if c.Islands != nil && *c.Islands > islands {
		return c, refuseOtherIslands(*c.Islands, islands)
	}
	if c.Islands == nil && islands > mostUnasked {
		return c, cli.Refuse("the run has %d islands in lockstep; say with --islands how many of them to start here", islands)
	}
	c.Run, c.Islands = &run, cmp.Or(c.Islands, &islands)
	return c, nil
}
