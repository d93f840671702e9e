package runfolder

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// ReadRun reads the resolved run file in a run's folder.
func ReadRun(path string) (*spec.Run, error) {
	run, err := spec.Load(filepath.Join(path, runFile))
	if err == nil {
		symbols.SpaceCommas(run)
	}
	return run, err
}

// saveRunFile records the run as it was resolved. It never writes over a file that a person has edited.
func (f *Folder) saveRunFile(run *spec.Run, r spec.Result) error {
	text := record(run, r)
	for _, name := range []string{runFile, resolvedRunFile} {
		old, err := os.ReadFile(f.file(name))
		if errors.Is(err, fs.ErrNotExist) || err == nil && isUnedited(old) {
			return f.write(name, append(text, checkLine(text)...), 0o666)
		}
	}
	return nil
}

// record is the run file with all else that decides the answer. For one island, and in lockstep,
// it fixes the sizes that came from the machine, so that it repeats on another.
func record(run *spec.Run, r spec.Result) []byte {
	fixed := *run
	text := fmt.Appendf(nil, "# Resolved by Skerry %s.\n", r.Version)
	const mostListed = 16
	for _, i := range r.Islands[:min(len(r.Islands), mostListed)] {
		if i.Demes > 0 {
			text = fmt.Appendf(text, "# Island %d: demes: %d, layout: %s, compute_units: %d, device: %s\n", i.Slot, i.Demes, i.Layout, i.ComputeUnits, strconv.Quote(i.Device))
		}
	}
	switch {
	case run.HasEach(): // One island makes each of its runs, however many there are.
	case run.Migration.Lockstep:
		text = append(text, "# This file repeats the run on those kinds of device, whatever their cores,\n# unless the run was resumed with other settings or ended by a clock.\n"...)
		if units := computeUnitsOf(r.Islands, run.Migration.Islands); units != nil {
			fixed.Population.ComputeUnits, fixed.Migration.ComputeUnits = 0, units
		}
	case len(r.Islands) > 1:
		text = fmt.Appendf(text, "# A run of %d islands depends on their timing, and does not repeat without migration.lockstep.\n", len(r.Islands))
	case len(r.Islands) == 1 && r.Islands[0].Workers > 1 && run.Algorithm.Name == "auto":
		text = append(text, "# A run of several workers under auto depends on their timing, and does not repeat.\n"...)
	case len(r.Islands) == 1 && r.Islands[0].Demes+r.Islands[0].Workers > 0:
		text = append(text, "# With --islands 1, this file repeats the run on that kind of device, whatever its cores,\n# unless the run was resumed with other settings or on other cores.\n"...)
		fixed.Population.ComputeUnits = r.Islands[0].ComputeUnits
		fixed.SetWorkers(r.Islands[0].Workers)
	}
	return append(text, fixed.YAML()...)
}

// computeUnitsOf lists those of the first n slots, or is nil while some are not known.
func computeUnitsOf(islands []spec.IslandResult, n int) (units []int) {
	for slot := range n {
		if slot >= len(islands) || islands[slot].Slot != slot || islands[slot].ComputeUnits == 0 {
			return nil
		}
		units = append(units, islands[slot].ComputeUnits)
	}
	return units
}

// checkLine ends a run file that Skerry writes, and shows whether the text before it has been edited.
func checkLine(text []byte) string {
	return fmt.Sprintf("# Check %.12s: if this file is edited, Skerry leaves it alone.\n", core.Checksum(text))
}

// isUnedited reports whether a run file is just as Skerry wrote it. One of format 1 has no comments at all.
func isUnedited(file []byte) bool {
	last := bytes.LastIndexByte(bytes.TrimSuffix(file, []byte("\n")), '\n') + 1
	if len(file) == 0 || string(file[last:]) == checkLine(file[:last]) {
		return true
	}
	run, err := spec.Parse(runFile, file)
	return err == nil && bytes.Equal(run.YAML(), file)
}
