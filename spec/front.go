package spec

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// Goal is an entry of objectives. One of Minimize and Maximize is set, to a formula.
type Goal struct {
	Name     string
	Minimize string `yaml:"minimize"`
	Maximize string `yaml:"maximize"`
}

// Maximizes reports whether a larger value is better.
func (g Goal) Maximizes() bool { return g.Maximize != "" }

// Formula is whichever of Minimize and Maximize is set.
func (g Goal) Formula() string { return cmp.Or(g.Minimize, g.Maximize) }

// Key is the key of the run file that holds the formula.
func (g Goal) Key() string {
	if g.Maximizes() {
		return "objectives." + g.Name + ".maximize"
	}
	return "objectives." + g.Name + ".minimize"
}

// Front shapes the answer of a run with several objectives.
type Front struct {
	Size int `yaml:"size"` // the most points

	// Polish says whether the host moves the points at the end, to where they cover the front best. By default it does, unless the run simulates.
	Polish *bool `yaml:"polish"`
}

// FrontPoint is a point on the front of a result.
type FrontPoint struct {
	Objectives Values  `json:"objectives"` // with the user's signs
	Variables  Values  `json:"variables"`
	Outputs    Values  `json:"outputs,omitempty"` // of a simulator
	Report     *Report `json:"report,omitempty"`
}

const (
	maxObjectives    = 10
	defaultFrontSize = 100
	maxFrontSize     = 2000
	maxFrontNumbers  = 1 << 22 // the genes of all its points
)

// HasFront reports whether the run has several objectives, so that its answer is a front.
func (r *Run) HasFront() bool { return len(r.Objectives) > 0 }

func (o *origin) decodeGoals(n *node, into *[]Goal, path string) error {
	if n.kind != mappingNode {
		return n.errorf(`%s must give each a name, as in "mass: {minimize: density*volume}"`, path)
	}
	return eachEntry(n, path, func(name, value *node) error {
		key := join(path, name.text)
		if value.kind != mappingNode {
			return name.errorf("%s must be {minimize: …} or {maximize: …}", key)
		}
		for _, item := range value.items {
			if item.kind == mappingNode {
				return item.errorf("%s must be a formula: put a program or OpenCL C under simulate, and use its outputs here", key)
			}
		}
		*into = append(*into, Goal{Name: name.text})
		return o.decode(value, reflect.ValueOf(&(*into)[len(*into)-1]).Elem(), key)
	})
}

// goals checks the entries of objectives, and refuses what only one objective gives a meaning.
func (c *checker) goals(run *Run) {
	const beside = "cannot stand beside objectives"
	single, singleKey := run.objective()
	c.require(!single.isSet(), singleKey, beside+": make it one of them")
	c.require(!run.IsFit(), "fit", beside+`: write its error as one of them, in which a column is an array: "sum((y[i] - a*x[i])^2 for i in range(len(y)))"`)
	c.require(len(run.Objectives) > 1, "objectives", "needs at least 2 entries; for one, write minimize or maximize in its place")
	c.require(len(run.Objectives) <= maxObjectives, "objectives", "has %d entries, and the most is %d; add some up, or put them under subject_to", len(run.Objectives), maxObjectives)
	for i, g := range run.Objectives {
		key := "objectives." + g.Name
		c.require(strings.TrimSpace(g.Name) != "" && !strings.ContainsFunc(g.Name, unicode.IsControl), "objectives", "needs a name of one line for each entry, not %q", g.Name)
		c.require(!slices.ContainsFunc(run.Objectives[:i], func(other Goal) bool { return other.Name == g.Name }), key, "is given twice")
		c.require(g.Formula() != "", key, "needs a formula to minimize or to maximize")
		c.require(g.Minimize == "" || g.Maximize == "", key, "takes minimize or maximize, not both")
	}
	const several = "has no meaning with several objectives"
	c.require(run.Stop.Target == nil, "stop.target", several+": no one number says that a front is good enough; to limit an objective, use subject_to")
	c.require(run.Stop.Spread == nil, "stop.spread", several+": the points of a front are meant to differ; the run ends by itself when the front stops growing")
}

func (c *checker) front(run *Run, genes int) {
	if !run.HasFront() {
		c.require(run.Front == Front{}, "front", "belongs beside objectives")
		return
	}
	run.Front.Size = cmp.Or(run.Front.Size, defaultFrontSize)
	run.Front.Polish = cmp.Or(run.Front.Polish, new(!run.Simulates()))
	c.require(!*run.Front.Polish || !run.Simulates(), "front.polish", "cannot be true beside simulate: the points of that front are ones that were simulated")
	size := run.Front.Size
	c.require(size >= len(run.Objectives), "front.size", "must be at least %d, to hold the best point of each objective", len(run.Objectives))
	c.require(size <= maxFrontSize, "front.size", "may be at most %d", maxFrontSize)
	c.require(size*genes <= maxFrontNumbers, "front.size", "times the %d genes may be at most %d", genes, maxFrontNumbers)
}
