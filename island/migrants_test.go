package island

import (
	"fmt"
	"math"
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
)

// fakeLink records what is sent, and delivers what a test gives it.
type fakeLink struct {
	waiting, sent             [][]float64
	waitingElites, sentElites []core.Individual
}

func (l *fakeLink) Send(t core.Travellers) {
	l.sent, l.sentElites = append(l.sent, t.Migrants...), append(l.sentElites, t.Elites...)
}

func (l *fakeLink) Counts() (int64, int64) { return int64(len(l.sent)), 0 }

func (l *fakeLink) Receive() core.Travellers {
	t := core.Travellers{Migrants: l.waiting, Elites: l.waitingElites}
	l.waiting, l.waitingElites = nil, nil
	return t
}

func TestMigrantsComeAndGoAtFixedGenerations(t *testing.T) {
	f, link := newFakes(0), &fakeLink{waiting: [][]float64{{0.1}, {0.2}, {0.3}}}
	f.link = link
	i := f.island(t, "migration.generations=7", "stop.generations=22")
	i.spend(math.MaxInt64)
	if r := i.Report(); r.Received != 2 || r.Dropped != 1 || r.Sent != 3 ||
		!reflect.DeepEqual(f.primary.Admitted, [][]float64{{0.1}, {0.2}}) || !reflect.DeepEqual(link.sent, [][]float64{{1.0 / 8}, {1.0 / 15}, {1.0 / 22}}) {
		t.Errorf("admitted %v, sent %v, and reports %+v", f.primary.Admitted, link.sent, r)
	}
}

func TestMigrantsGoNoMoreOftenThanAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, link := newFakes(0), new(fakeLink)
		f.link, f.primary.RoundLength = link, 1
		f.primary.After = takes(time.Second)
		f.island(t, "migration.every=3s").stepTo(9)
		if !reflect.DeepEqual(link.sent, [][]float64{{1.0 / 2}, {1.0 / 5}, {1.0 / 8}}) {
			t.Errorf("sent %v", link.sent)
		}
	})
}

func TestOnlyThePolicyBestSendsASecondarysPoints(t *testing.T) {
	for policy, want := range map[string]float64{"best": 0, "random": 0.5} {
		f, link := newFakes(1), new(fakeLink)
		f.link, f.primary.Cost, f.secondaries[0].Cost = link, constant(0.5), constant(-1e-9) // Rounding has put it out of bounds.
		f.island(t, "migration={generations: 4, send: "+policy+"}").stepTo(4)
		if !reflect.DeepEqual(link.sent, [][]float64{{want}}) {
			t.Errorf("%s sent %v", policy, link.sent)
		}
	}
}

func TestAnotherIslandsEliteIsKeptAndPassedOnButIsNoAnswer(t *testing.T) {
	elite := core.Individual{Genes: []float64{0.75}, Fitness: core.Fitness{Cost: -100}}
	f, link := newFakes(1), &fakeLink{waitingElites: []core.Individual{elite}}
	f.link = link
	i := f.island(t, fmt.Sprint("migration.generations=", rebalanceEvery))
	i.stepTo(rebalanceEvery)
	if best := i.Report().Fitness(); !reflect.DeepEqual(link.sentElites, []core.Individual{elite}) || best.Cost < 0 {
		t.Errorf("sent %v, and has the best %v", link.sentElites, best)
	}
}
