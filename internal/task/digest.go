package task

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/spec"
)

// digest must never change for a problem that a release could express: stored
// runs are known by it. So a key counts only where it is used.
func digest(r *spec.Run, data dataset.Data) string {
	hash := sha256.New()
	for _, v := range r.Variables {
		fmt.Fprintf(hash, "variable %q %x %x %d\n", v.Name, v.Min, v.Max, v.Count)
		if v.IsPermutation() {
			fmt.Fprintln(hash, "permutation")
		}
		if v.IsText() {
			fmt.Fprintf(hash, "texts %q\n", v.Texts)
		}
		if v.Per != "" {
			fmt.Fprintf(hash, "per %q\n", v.Per)
		}
		if c := problem.CodingOf(v); !c.Plain() {
			fmt.Fprintf(hash, "coding %t %x %x %x\n", c.Log, c.Stride, c.Divisor, c.Choices)
		}
	}
	for _, d := range r.Let {
		fmt.Fprintf(hash, "let %q %q\n", unspaced(d.Name), unspaced(d.Formula))
	}
	for _, d := range r.Matrices() {
		fmt.Fprintf(hash, "matrix %q %d\n", d.Name, d.Matrix.Shape())
		for part := range (dataset.Column{Numbers: d.Matrix.Numbers}).Bytes {
			hash.Write(part)
		}
	}
	if o := r.ODE; o.IsSet() {
		fmt.Fprintf(hash, "ode %q %q %q %q\n", o.Time, unspaced(o.From), unspaced(o.To), o.By)
		for _, s := range o.States {
			fmt.Fprintf(hash, "state %q %q %q\n", s.Name, unspaced(s.Start), unspaced(s.Rate))
		}
		for _, e := range o.Events {
			fmt.Fprintf(hash, "event %q\n", unspaced(strings.Join(e.At, ";")))
			for _, s := range o.States {
				fmt.Fprintf(hash, "set %q\n", unspaced(e.Set[s.Name]))
			}
		}
	}
	var models []string
	for _, response := range r.Responses() {
		models = append(models, unspaced(response.Model))
	}
	fmt.Fprintf(hash, "objective %q %q %q\n", unspaced(r.Minimize.Formula), unspaced(r.Maximize.Formula), strings.Join(models, "\n"))
	for _, g := range r.Objectives {
		fmt.Fprintf(hash, "goal %q %q\n", unspaced(g.Minimize), unspaced(g.Maximize))
	}
	if o := r.Simulator(); o.Command != nil || o.OpenCL != "" {
		fmt.Fprintf(hash, "%s %q %q\n", r.SimulatorKey(), o.Command, data.Source)
	}
	if r.Simulates() {
		fmt.Fprintf(hash, "outputs %q\n", r.Simulate.Outputs)
	}
	for _, response := range r.Responses() {
		if response.Weight != "" || response.Loss.Name != "squared" || len(models) > 1 {
			fmt.Fprintf(hash, "loss %q %q %x\n", unspaced(response.Weight), response.Loss.Name, response.Loss.Delta)
		}
		if response.Sigma != "" {
			fmt.Fprintf(hash, "sigma %q\n", unspaced(response.Sigma))
		}
	}
	if d := r.Discover; r.Discovers() {
		fmt.Fprintf(hash, "discover %s %q %q %q %x %d %q\n", d.Kind, d.Target, slices.Sorted(slices.Values(d.Functions)), d.Loss, *d.Holdout, d.Nodes, data.Labels)
	}
	for _, text := range r.SubjectTo {
		fmt.Fprintf(hash, "constraint %q %x\n", unspaced(text), *cmp.Or(r.Tolerance, new(1e-6)))
	}
	for _, column := range data.Columns {
		fmt.Fprintf(hash, "column %q %d\n", column.Name, len(column.Numbers))
		if column.Labels != nil {
			fmt.Fprintf(hash, "labels %q\n", column.Labels)
		}
		for part := range column.Bytes {
			hash.Write(part)
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// unspaced lets a formula be laid out anew and stay the same problem.
func unspaced(text string) string {
	return formula.OutsideText(text, func(part string) string { return strings.Join(strings.Fields(part), "") })
}
