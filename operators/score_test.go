package operators

import (
	"reflect"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestAScorerLeavesTheDemesAlone(t *testing.T) {
	each(t, forms, func(t *testing.T, _ string, f form) {
		for _, layout := range []string{"population.layout=resident", staged} {
			settings := []string{"algorithm=de", bowl, "population.demes=3", layout}
			r, twin := newRig(t, f, settings...).advance(32), newRig(t, f, settings...).advance(32)
			score := r.Scorer()
			for _, offset := range []float64{5, 900} {
				if got := testkit.Must(score([]float64{1, 1, 2, 3, 4, 5, 6, 7, 8, 9 + offset})); got.Cost != 1+offset*offset {
					t.Errorf("%s: got %v, want %v", layout, got, 1+offset*offset)
				}
			}
			if !reflect.DeepEqual(r.advance(64).all(), twin.advance(64).all()) || r.evaluations != twin.evaluations {
				t.Errorf("%s: scoring has changed the search", layout)
			}
			if r.Misranks() {
				t.Errorf("%s: right ranks were taken for wrong", layout)
			}
		}
	})
}

func TestRanksThatAreNoPermutationAreNoticed(t *testing.T) {
	t.Parallel()
	r := newRig(t, likeCPU, "algorithm=de", bowl, "population.demes=3", staged).advance(1)
	p := r.device
	p.lists.Write(0, p.lists.Read(1, 1)) // The first two individuals now share a rank.
	p.launch(p.surveyKernel, p.demes, p.bestSoFar, p.stats, p.leaders, p.outbox, uint32(p.migrants))
	p.unread = true
	p.readSurvey()
	if !r.Misranks() {
		t.Error("the survey found nothing wrong")
	}
}
