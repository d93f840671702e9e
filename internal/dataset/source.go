package dataset

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/userc"
	"github.com/skerry-ea/skerry/spec"
)

const maxSourceBytes = 1 << 20

// readSource reads the objective's OpenCL C, if it has any.
func readSource(run *spec.Run) (source string, err error) {
	path, key := run.Simulator().OpenCL, run.SimulatorKey()+".opencl"
	if path == "" {
		return "", nil
	}
	if info, err := os.Stat(path); err == nil && (info.Size() > maxSourceBytes || !info.Mode().IsRegular()) {
		return "", run.ErrorAt(key, 0, path+" must be a file of at most 1 MiB")
	}
	text, err := os.ReadFile(path)
	if err == nil {
		source, _, err = transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(text))
	}
	if err != nil {
		return "", run.ErrorAt(key, 0, "cannot read the objective: "+err.Error())
	}
	source = strings.ReplaceAll(source, "\r\n", "\n")
	file := userc.Scan(source)
	at := func(use userc.Use, message string) error {
		return spec.ErrorIn(filepath.Base(path), source, use.Line, use.Column, message)
	}
	switch {
	case len(file.Includes) > 0:
		return "", at(file.Includes[0], "islands get only this one file, so it cannot include another; OpenCL's functions need no header")
	case run.Simulates() && !file.Simulate:
		return "", at(userc.Use{}, `it must define the function "void simulate(variables v, table data, outputs *out)"`)
	case !run.Simulates() && !file.Cost:
		return "", at(userc.Use{}, `it must define the function "real cost(variables v, table data)"`)
	case len(file.Columns) == 0 && run.Data.IsSet() && !run.Simulates(): // Beside simulate, the formulas may use the table.
		return "", run.ErrorAt("data", 0, "the objective takes no column from its table, as in data.NAME[i], so the table would have no rows")
	case len(file.Columns) > 0 && !run.Data.IsSet():
		return "", at(file.Columns[0], fmt.Sprintf("%q would be a column, but the run file names no data", file.Columns[0].Name))
	}
	for _, v := range run.Variables {
		if !userc.IsName(v.Name) {
			return "", run.ErrorAt("variables."+v.Name, 0, fmt.Sprintf("OpenCL C cannot spell %q; use the letters a to z", v.Name))
		}
	}
	if err := checkOutputs(run, file); err != nil {
		return "", err
	}
	return source, nil
}

// sourceUses lists the columns that OpenCL C uses.
func sourceUses(run *spec.Run, source string) (uses []formula.Use) {
	for _, column := range userc.Scan(source).Columns {
		uses = append(uses, formula.UseAt(run.SimulatorKey()+".opencl", column.Name))
	}
	return uses
}

// checkOutputs refuses an output that the file cannot be setting.
func checkOutputs(run *spec.Run, file userc.File) error {
	for i, name := range run.Simulate.Outputs {
		switch key, field := fmt.Sprint("simulate.outputs.", i), userc.Field(name); {
		case !userc.IsName(name):
			return run.ErrorAt(key, 0, fmt.Sprintf("OpenCL C cannot spell %q; use the letters a to z", name))
		case !file.Mentions(field):
			return run.ErrorAt(key, 0, fmt.Sprintf("%s never sets this output, as \"out->%s = …;\" would", filepath.Base(run.Simulate.OpenCL), field))
		}
	}
	return nil
}
