package runfolder

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/simulator"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/trials"
)

// checksums has the SHA-256 of each file that a program's command names, under that name.
type checksums map[string]string

// checkProgram refuses to resume a run whose program has changed, since all the
// costs that it has kept are the old one's. It leaves in s what to record.
//
// A named file that changed after the run had ended has been edited. One that
// changed earlier may be the program's own log, and a file that the command does
// not name may be a part of the program. Then the program itself must tell.
func (f *Folder) checkProgram(ctx context.Context, t *task.Task, s *State, runsHere bool) error {
	if t.Program == nil {
		return nil
	}
	files, recorded := simulator.Files(*t.Program), f.readProgram()
	finds, _ := t.Reconsider(core.Finds{Best: s.Tracker.Best.Load()})
	if finds.Best == nil && s.FellBack {
		result, _ := ReadResult(f.Path) // There may be none.
		finds = t.Recover(result)
	}
	hasCosts := finds.Best != nil || len(s.Runs.Outcomes) > 0
	if hasCosts && recorded != nil {
		maps.DeleteFunc(files, func(name, _ string) bool { return recorded[name] == "" })
	}
	s.program = checksumsOf(files)
	if !hasCosts {
		s.Retracted = false
		return nil
	}
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(recorded)), func(name string) bool { return s.program[name] == recorded[name] })
	for _, name := range changed {
		if files[name] == "" || modified(files[name]).After(f.ended()) {
			return cli.Refuse("%s has changed since the run in %s began, so the costs that it has kept may be wrong; give another --out. "+
				"If the program answers just as it did, delete %s and resume", name, f.Path, f.file(programFile))
		}
		delete(s.program, name)
	}
	if t.Sweep != nil {
		return nil // It has no one best point at which to try the program.
	}
	if recorded == nil || len(changed) > 0 || s.Retracted || f.changedBeside(t.Program.Folder) {
		s.Retracted = false
		return f.checkBest(ctx, t, s, *finds.Best, runsHere)
	}
	return nil
}

// checkBest runs the program at the best point. It must say what was kept, unless it
// says something else each time. Those calls are trials like any other, so they need room in the budget.
func (f *Folder) checkBest(ctx context.Context, t *task.Task, s *State, best core.Individual, runsHere bool) error {
	affordable := int64(2)
	if budget := t.Run.Stop.Evaluations; budget > 0 {
		affordable = min(affordable, budget-s.Past.calls())
	}
	if t.Run.Noisy {
		return nil // No answer could show a change.
	} else if affordable <= 0 {
		s.Past.Notes = append(s.Past.Notes, "files beside the program have changed, and the budget has no call left to see that it still answers as it did")
		return nil
	}
	var answers []string
	for range affordable {
		check, err := tryAgain(ctx, t, s, best)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err != nil && !runsHere: // It may work where the islands are.
			return nil
		case err != nil:
			return cli.Refuse("the program now fails at the best point of the run in %s, so it may have changed; mend it, or give another --out: %v", f.Path, err)
		}
		s.Past.Trials = append(s.Past.Trials, check)
		if check.Cost == best.Cost && check.Feasible() == best.Feasible() {
			return nil
		}
		answers = append(answers, describe(t, check.Fitness))
	}
	if len(slices.Compact(slices.Clone(answers))) > 1 {
		return nil
	}
	return cli.Refuse("the program has changed since the run in %s began, or its replies were out of step: the best point was kept as %s, and the program now gives it %s; give another --out",
		f.Path, describe(t, best.Fitness), answers[0])
}

// tryAgain calls the program at a point. The trial counts as that of the run's first island.
func tryAgain(ctx context.Context, t *task.Task, s *State, point core.Individual) (trials.Trial, error) {
	values, began := t.Problem.Decode(point.Genes), time.Now()
	reply, err := simulator.Try(ctx, *t.Program, t.Problem.Values(values))
	if err != nil {
		return trials.Trial{}, err
	}
	check := trials.Trial{
		Number: int64(len(s.Past.Trials) + 1), Values: values, Purpose: trials.Check, State: trials.Answered,
		Reply: reply, Seconds: time.Since(began).Seconds(), Outcome: t.Problem.Assess(values, reply),
	}
	if slots := slices.Sorted(maps.Keys(s.Tracker.Islands)); len(slots) > 0 {
		check.Island = slots[0]
	}
	return check, nil
}

func describe(t *task.Task, f core.Fitness) string {
	if f.Violation > 0 {
		return fmt.Sprintf("%v, which breaks a constraint", t.Objective(f))
	}
	return fmt.Sprint(t.Objective(f))
}

// ended is the last moment at which a program of the run can have been at work.
func (f *Folder) ended() time.Time {
	saved := slices.MaxFunc([]time.Time{modified(f.file(stateFile(0))), modified(f.file(stateFile(1)))}, time.Time.Compare)
	if delivered := modified(f.file(resultFile)); !delivered.Before(saved) {
		return delivered
	}
	return saved.Add(time.Minute) // The coordinator was killed, some time after it last saved.
}

// changedBeside reports whether a file in or below the program's folder is newer than
// the record of the program. Run folders do not count. A large tree counts as changed.
func (f *Folder) changedBeside(folder string) (changed bool) {
	since, left := modified(f.file(programFile)), 10_000
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error { // What cannot be read is passed over.
		left--
		switch {
		case err != nil:
		case entry.IsDir() && path != folder && (entry.Name() == ".git" || !modified(filepath.Join(path, programFile)).IsZero()):
			return fs.SkipDir
		case left < 0 || !entry.IsDir() && !modified(path).Before(since):
			changed = true
			return fs.SkipAll
		}
		return nil
	})
	return changed
}

// modified is zero for a file that is not there.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// checksumsOf leaves out the files that cannot be read.
func checksumsOf(files map[string]string) checksums {
	sums := checksums{}
	for name, path := range files {
		file, err := os.Open(path)
		if err != nil {
			continue
		}
		hash := sha256.New()
		if _, err := io.Copy(hash, file); err == nil {
			sums[name] = fmt.Sprintf("%x", hash.Sum(nil))
		}
		file.Close()
	}
	return sums
}

// saveProgram writes checksums as sha256sum does. With nil it does nothing.
func (f *Folder) saveProgram(sums checksums) error {
	if sums == nil {
		return nil
	}
	var text []byte
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		text = fmt.Appendf(text, "%s  %s\n", sums[name], name)
	}
	return f.write(programFile, text, 0o666)
}

// readProgram returns nil if the folder has no record.
func (f *Folder) readProgram() checksums {
	text, err := os.ReadFile(f.file(programFile))
	if err != nil {
		return nil
	}
	sums := checksums{}
	for line := range strings.Lines(string(text)) {
		if sum, name, ok := strings.Cut(strings.TrimSuffix(line, "\n"), "  "); ok {
			sums[name] = sum
		}
	}
	return sums
}
