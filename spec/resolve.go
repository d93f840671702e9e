package spec

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/suggest"
)

// Limits of the resident layout.
const (
	maxGenes = 1024
	minSize  = 4 // DE needs three donors beside the parent
	maxSize  = 1024
	maxDemes = 1 << 16
)

// Resolve checks the run and returns a copy with every default filled in,
// a random seed included, but for those that depend on the device. Formulas and
// data are not read. An error is an *Error.
func (r *Run) Resolve() (*Run, error) {
	run := *r
	c := &checker{run: r}
	c.choices(reflect.ValueOf(run), "")
	run.Name = cmp.Or(run.Name, "run")
	run.Precision = cmp.Or(run.Precision, Float64)
	run.Seed = cmp.Or(run.Seed, new(uint64(rand.Uint32())))

	c.objective(&run)
	genes := c.variables(&run)
	if run.Population.Size != 0 {
		c.count("population.size", run.Population.Size, minSize, maxSize)
	}
	c.count("population.demes", run.Population.Demes, 0, maxDemes)
	c.algorithm(&run.Algorithm, &run.Population, genes)
	c.migration(&run.Migration, cmp.Or(run.Population.Size, 32))
	c.stop(&run.Stop, cmp.Or(run.Population.Size, defaultSize)*max(1, run.Population.Demes))
	if c.err != nil {
		return nil, c.err
	}
	return &run, nil
}

// checker keeps the first fault that it is shown.
type checker struct {
	run *Run
	err *Error
}

func (c *checker) require(holds bool, key, format string, args ...any) {
	if !holds && c.err == nil {
		c.err = c.run.ErrorAt(key, 0, strings.TrimSpace(key+" "+fmt.Sprintf(format, args...)))
	}
}

func (c *checker) within(key string, x *float64, lo, hi float64) {
	if x != nil {
		c.require(lo <= *x && *x <= hi, key, "must be from %v to %v, not %v", lo, hi, *x)
	}
}

func (c *checker) count(key string, n, lo, hi int) {
	c.require(lo <= n && n <= hi, key, "must be from %d to %d, not %d", lo, hi, n)
}

// choices checks every word against its "among" tag, and that no count or
// duration is negative.
func (c *checker) choices(section reflect.Value, path string) {
	for field, value := range section.Fields() {
		key := keyOf(field)
		if value = reflect.Indirect(value); key == "" || !value.IsValid() || value.IsZero() {
			continue
		}
		key = join(path, key)
		if among, ok := field.Tag.Lookup("among"); ok {
			known := strings.Fields(among)
			c.require(slices.Contains(known, value.String()), key, "cannot be %q%s", value, suggest.HintOrList(value.String(), known))
		} else if value.CanInt() {
			c.require(value.Int() >= 0, key, "cannot be negative")
		} else if value.Kind() == reflect.Struct {
			c.choices(value, key)
		}
	}
}

func (c *checker) objective(run *Run) {
	var given []string
	for key, text := range map[string]string{"minimize": run.Minimize.Formula, "maximize": run.Maximize.Formula, "fit": run.Fit} {
		if text != "" {
			given = append(given, key)
		}
	}
	slices.Sort(given)
	c.require(len(given) > 0, "", "the run needs one of minimize, maximize and fit")
	if len(given) > 1 {
		c.require(false, given[1], "cannot stand beside %s: a run has one objective", given[0])
	}
	c.require(run.Fit == "" || run.Data.File != "", "fit", `needs a file to fit to, such as "data: table.csv"`)
	c.require(run.Data.File != "" || reflect.ValueOf(run.Data).IsZero(), "data", "needs a file")
	for name := range run.Data.Columns {
		c.require(formula.IsName(name), "data.columns."+name, "is no name that a formula can use; write name: header")
	}
}

func (c *checker) variables(run *Run) (genes int) {
	largest := core.MaxGene64
	if run.Precision == Float32 {
		largest = core.MaxGene32
	}
	c.require(len(run.Variables) > 0, "", `the run needs variables, such as "variables: {x: [0, 1]}"`)
	seen := map[string]bool{}
	for _, v := range run.Variables {
		key := "variables." + v.Name
		c.require(formula.IsName(v.Name), key, "is no name that a formula can use: letters, digits and _, but not and, or, not, if, else, for, in")
		c.require(!seen[v.Name], key, "is declared twice")
		c.require(math.Abs(v.Min) <= largest && math.Abs(v.Max) <= largest, key,
			"needs finite bounds, within ±%v in %s; it has [%v, %v]", largest, run.Precision, v.Min, v.Max)
		c.require(v.Min <= v.Max, key, "has its min (%v) above its max (%v)", v.Min, v.Max)
		c.count(key+".count", v.Genes(), 1, maxGenes)
		c.require(v.Count >= 0, key+".count", "cannot be negative")
		seen[v.Name] = true
		genes += v.Genes()
	}
	c.require(genes <= maxGenes, "variables", "hold %d numbers; the limit is %d", genes, maxGenes)
	return genes
}

func (c *checker) migration(m *Migration, smallestDeme int) {
	m.Topology = cmp.Or(m.Topology, "random")
	m.Send = cmp.Or(m.Send, "random")
	m.Replace = cmp.Or(m.Replace, "worst")
	m.Migrants = cmp.Or(m.Migrants, min(4, smallestDeme/4))
	if m.Topology == "none" {
		m.BetweenDemes = cmp.Or(m.BetweenDemes, new(int64(0)))
	}
	m.BetweenDemes = cmp.Or(m.BetweenDemes, new(int64(64)))
	if m.Generations == 0 {
		m.Every = cmp.Or(m.Every, 200*time.Millisecond)
	}
	c.require(m.Every == 0 || m.Generations == 0, "migration.generations", "cannot stand beside migration.every; choose one")
	c.require(m.Migrants <= smallestDeme/2, "migration.migrants", "cannot be more than half of a deme of %d", smallestDeme)
}

func (c *checker) stop(s *Stop, firstGeneration int) {
	s.Converged = cmp.Or(s.Converged, new(s.Target == nil))
	c.within("stop.target", s.Target, -math.MaxFloat64, math.MaxFloat64)
	c.within("stop.spread", s.Spread, 0, math.MaxFloat64)
	c.require(s.Stall.Generations >= 0 && s.Stall.Time >= 0, "stop.stall", "cannot be negative")
	c.require(s.Stall.Generations == 0 || s.Stall.Time == 0, "stop.stall", "is either generations or a time")
	c.require(s.Evaluations == 0 || s.Evaluations >= int64(firstGeneration), "stop.evaluations",
		"is less than one generation (%d); raise it, or lower population.size", firstGeneration)
}
