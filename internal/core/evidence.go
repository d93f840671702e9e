package core

import (
	"math"
	"strings"

	"github.com/dustin/go-humanize"
)

// Evidence is how near a search is to what a stop rule asks of it. The rule decides by it and the
// page shows it, so they cannot disagree. Rules are applied after every round, so the text is made only on demand.
type Evidence struct {
	Share float64 // of the way there, from 0 to 1
	Text  func() string
}

// Suffices reports whether the rule holds.
func (e Evidence) Suffices() bool { return e.Share >= 1 }

// ShareOf is the part that one has of what is needed, up to 1.
func ShareOf(has, needed float64) float64 {
	if has >= needed {
		return 1
	}
	return max(0, has/needed)
}

// Requirement is evidence that is mentioned only while it falls short.
func Requirement(share float64, shortfall string) Evidence {
	return Evidence{share, func() string {
		if share >= 1 {
			return ""
		}
		return shortfall
	}}
}

// AllOf suffices when each part does.
func AllOf(parts ...Evidence) Evidence {
	share := 1.0
	for _, part := range parts {
		share = min(share, part.Share)
	}
	return Evidence{share, func() string {
		var texts []string
		for _, part := range parts {
			if text := part.Text(); text != "" {
				texts = append(texts, text)
			}
		}
		return strings.Join(texts, "; ")
	}}
}

// Either suffices when one of two does. It tells of the second only while that is the nearer.
func Either(a, b Evidence) Evidence {
	switch {
	case a.Share >= b.Share:
		return a
	case b.Suffices():
		return b
	}
	return Evidence{b.Share, func() string { return a.Text() + "; or else " + b.Text() }}
}

// Stillness is the evidence of the island that is furthest from having gone without a gain for
// the generations that it needs. Its text begins with a phrase such as "no gain".
func Stillness(reports []Report, phrase string, needed func(Report) float64) Evidence {
	var share, still, need float64
	for k, r := range reports {
		s, n := float64(r.Generation-r.Gained), needed(r)
		if k == 0 || ShareOf(s, n) < share {
			share, still, need = ShareOf(s, n), s, n
		}
	}
	return Evidence{share, func() string {
		return phrase + " for " + humanize.Comma(int64(still)) + " generations (" + humanize.Comma(int64(math.Ceil(need))) + " needed)"
	}}
}

// Agreement is the evidence of a tally whose searches are a share of enough. Its text calls them by a name such as "restarts".
func Agreement(t Tally, name string, share float64) Evidence {
	finished, agreeing := t.Finished, t.Agreeing
	return Evidence{share, func() string {
		if finished == 0 {
			return "no " + name + " have ended yet"
		}
		text := humanize.Comma(agreeing) + " of " + humanize.Comma(finished) + " " + name + " agree with the best"
		if 0 < share && share < 1 {
			text += " (about " + humanize.Comma(max(finished+1, int64(math.Round(float64(finished)/share)))) + " must end)"
		}
		return text
	}}
}
