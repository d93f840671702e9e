package runfolder

import (
	"context"
	"errors"
	"os"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/internal/sweep"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

// Options are what a resume must know beside the task.
type Options struct {
	SeedGiven bool // the user chose the task's seed, and it was not drawn
	RunsHere  bool // there are local islands, so a program must work on this machine
	Submitted bool // to a server, which neither reads nor starts its program
}

// Open returns the state that a run starts from: the folder's, whose seed it gives
// to the task, or a new one. If the folder holds another run, it refuses, and has written nothing.
func (f *Folder) Open(ctx context.Context, t *task.Task, o Options) (*State, error) {
	s, err := f.findState(t, o.SeedGiven)
	if err == nil && t.Trials != nil {
		s.Past, err = f.readPast(t, s)
	}
	if err == nil && t.Sweep != nil {
		s.Stop = "" // The journal says whether all the runs have ended.
		s.Runs, err = f.readRuns(t)
	}
	if err == nil && t.Run.Noisy {
		err = s.Past.checkRoomToRepeat(t.Run.Stop.Evaluations)
	}
	if err == nil && !o.Submitted {
		err = f.checkProgram(ctx, t, s, o.RunsHere)
	}
	if err != nil {
		return nil, err
	}
	return s, f.prepareState()
}

// Describe records which run the folder holds. It follows the first SaveState,
// since Open refuses a folder that has these files and no run to resume.
func (f *Folder) Describe(t *task.Task, s *State, soFar spec.Result) error {
	return together(
		func() error { return f.saveIdentity(s.Identity) },
		func() error { return f.saveRun(t, soFar) },
		func() error { return f.saveProgram(s.program) })
}

func (f *Folder) findState(t *task.Task, seedGiven bool) (*State, error) {
	s, err := f.loadState()
	if s == nil && (err == nil || errors.Is(err, stored.ErrDamaged)) {
		if rebuilt := f.rebuildState(); rebuilt != nil {
			s, err = rebuilt, nil
		}
	}
	switch {
	case errors.Is(err, stored.ErrDamaged):
		return nil, cli.Refuse("the state in %s is damaged, and nothing else there says which run it was; give another --out", f.file(stateFolder))
	case err != nil:
		return nil, err
	case s == nil:
		names := append(task.FileNames(), runFile, resultFile, historyFile, ReportFile, identityFile, programFile, tokenFile, storeFolder, checkpointsFile, pageKeyFile, pageCertificateFile)
		if t.Trials != nil {
			names = append(names, journalFile, trials.File)
		}
		if t.Sweep != nil {
			names = append(names, runsFile, sweep.SummaryFile, trials.File)
		}
		for _, name := range names {
			if _, err := os.Lstat(f.file(name)); err == nil {
				return nil, cli.Refuse("%s holds a %s but no run to resume, and this run would overwrite it; give another --out", f.Path, name)
			}
		}
		s = &State{State: stored.State{Identity: stored.Identity{Run: grid.NewName(), Digest: t.Digest, Seed: *t.Run.Seed}}}
	case s.Digest != t.Digest:
		return nil, cli.Refuse("%s holds a run of a different problem: its variables, formulas or data are not these (see %s); give another --out",
			f.Path, f.file(runFile))
	case seedGiven && s.Seed != *t.Run.Seed:
		return nil, cli.Refuse("%s holds a run with the seed %d; resume it with that seed or with none, or give another --out", f.Path, s.Seed)
	case s.Lockstep > 0 && t.Run.Migration.Lockstep && s.Lockstep != t.Run.Migration.Islands:
		return nil, cli.Refuse("%s holds a run of %d islands in lockstep; resume it with that many, or give another --out", f.Path, s.Lockstep)
	}
	t.Run.Seed, s.Lockstep = &s.Seed, t.Run.Migration.Islands
	settings := digestOfSettings(t.Run)
	if s.Settings != settings {
		s.Stop, s.Settings = "", settings
	}
	return s, nil
}

// digestOfSettings covers what may take a finished run further.
func digestOfSettings(r *spec.Run) string {
	settings := spec.Run{Algorithm: r.Algorithm, Population: r.Population, Migration: r.Migration, Stop: r.Stop, Precision: r.Precision, Front: r.Front, Noisy: r.Noisy}
	settings.Population.ComputeUnits, settings.Migration.ComputeUnits = 0, nil // The folder's own run file has them, and the user's need not.
	return core.Checksum(settings.YAML())
}
