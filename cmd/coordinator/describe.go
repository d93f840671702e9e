package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/skerry-ea/skerry/internal/suggest"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/terminal"
)

// describe is the resolved run file, with the seed as the user gave it, and
// comments on how its matrices and its data were read.
func describe(p *task.Task, seed *uint64) string {
	run := *p.Run
	run.Seed = seed
	text := string(run.YAML())
	for _, d := range run.Matrices() {
		m, shape := d.Matrix, fmt.Sprintf("an array of %d number(s)", len(d.Matrix.Numbers))
		if m.Columns > 0 {
			shape = fmt.Sprintf("a matrix of %d rows and %d columns", m.Shape()[0], m.Columns)
		}
		text += fmt.Sprintf("# %s is %s, and starts %v\n", d.Name, shape, m.Numbers[:min(4, len(m.Numbers))])
	}
	if len(p.Data.Columns) > 0 {
		text += describeData(p)
	}
	if p.Sweep != nil {
		text += describeRuns(p.Sweep)
	}
	for _, note := range p.Data.Notes() {
		text += "# Note: " + note + "\n"
	}
	return text
}

func describeData(p *task.Task) (text string) {
	reading := p.Data.Reading
	if reading.HeaderLine > 0 {
		text += "# The data's header is on " + reading.Place() + "."
	} else {
		text += "# The data has no header."
	}
	if reading.Sheet == "" {
		text += fmt.Sprintf(" The separator is %q and the decimal mark %q.", string(reading.Separator), reading.Decimal)
	}
	lacking := "value"
	if p.Sweep != nil {
		lacking = "label" // Each run leaves out its own rows with a missing value.
	}
	text += fmt.Sprintf("\n# The data has %d row(s), after leaving out %d with a missing %s", p.Data.Rows(), p.Data.Dropped, lacking)
	if p.Run.Data.Where != "" {
		text += fmt.Sprintf(" and %d by data.where", p.Data.Filtered)
	}
	uses, lines := map[string][]string{}, []string{text + ".\n"}
	for _, c := range p.Data.Columns {
		use := fmt.Sprint("starts ", c.Numbers[:min(4, len(c.Numbers))])
		if c.Labels != nil {
			use = fmt.Sprintf("has %d label(s): %s", len(c.Labels), suggest.Few(c.Labels))
		}
		uses[c.Name] = append(uses[c.Name], use)
	}
	for _, header := range reading.Headers {
		use := cmp.Or(strings.Join(uses[header.Name], ", and "), "serves data.where")
		lines = append(lines, fmt.Sprintf("#   %s is column %d (%q) and %s\n", header.Name, header.Column, header.Text, use))
	}
	return strings.Join(lines, "")
}

// describeRuns is comments on the runs of each, and on those of them that cannot be made.
func describeRuns(s *task.Sweep) string {
	const mostNamed = 20
	var text strings.Builder
	fmt.Fprintf(&text, "# There are %d run(s), from %s to %s.\n", s.Len(), terminal.EachText(s.Each(0)), terminal.EachText(s.Each(s.Len()-1)))
	faulty := 0
	for i := range s.Len() {
		_, err := s.Task(i)
		if err == nil {
			continue
		}
		faulty++
		if faulty <= mostNamed {
			fmt.Fprintf(&text, "# Note: %s will fail: %s\n", terminal.EachText(s.Each(i)), reasonOf(err))
		}
	}
	if faulty > mostNamed {
		fmt.Fprintf(&text, "# Note: %d more will fail.\n", faulty-mostNamed)
	}
	return text.String()
}
