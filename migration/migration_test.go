package migration

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	natstest "github.com/nats-io/nats-server/v2/test"
	"github.com/nats-io/nats.go"
	"go.uber.org/goleak"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestTopologies(t *testing.T) {
	others := []int{0, 3, 7}
	for _, c := range []struct {
		name string
		self int
		want string
	}{{"ring", 1, "[3]"}, {"ring", 4, "[7]"}, {"ring", 9, "[0]"}, {"full", 1, "[0 3 7]"}, {"none", 1, "[]"}} {
		if got := fmt.Sprint(Topologies()[c.name](c.self, others)); got != c.want {
			t.Errorf("%s from %d: %s, want %s", c.name, c.self, got, c.want)
		}
	}
	chosen := map[string]bool{}
	for range 200 {
		chosen[fmt.Sprint(random(1, others))] = true
	}
	if !reflect.DeepEqual(chosen, map[string]bool{"[0]": true, "[3]": true, "[7]": true}) {
		t.Errorf("random chose %v", chosen)
	}
}

var box = core.Bounds{Lower: []float64{0, 0}, Upper: []float64{100, 1e9}}

func migrants(genes [][]float64) core.Travellers { return core.Travellers{Migrants: genes} }

func TestParcelsAreChecked(t *testing.T) {
	ours := packer{"ours", box}
	good := ours.pack(migrants([][]float64{{1, 2}}))
	if want := "\x01ours\x00\x00\x00\x00\x00\x00\xf0\x3f\x00\x00\x00\x00\x00\x00\x00\x40"; string(good) != want {
		t.Errorf("the format has changed: %q", good)
	}
	for want, parcel := range map[string][]byte{
		"0 bytes": nil, "600000 bytes": make([]byte, 600_000), "kind 3": append([]byte{3}, good[1:]...), "wrong length": good[:len(good)-8],
		"another problem": packer{"them", box}.pack(migrants([][]float64{{1, 2}})),
		"out of bounds":   ours.pack(migrants([][]float64{{1, 2}, {101, 2}})), "of bounds": ours.pack(migrants([][]float64{{math.NaN(), 2}})),
	} {
		if _, err := ours.unpack(parcel); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

const maxPayload = 256_000

// newRing links islands 0 to 2, of which those in live are alive.
func newRing(t *testing.T, live ...int) (links []*Link) {
	options := natstest.DefaultTestOptions
	options.Port, options.MaxPayload = -1, maxPayload
	server := natstest.RunServer(&options)
	t.Cleanup(server.Shutdown)
	conn := testkit.Must(nats.Connect(server.ClientURL()))
	t.Cleanup(conn.Close)
	for slot := range 3 {
		link := testkit.Must(NewLink(Config{
			Conn: conn, Subject: "test", Slot: slot, Digest: "ours", Bounds: box, Topology: ring,
			Live: func() []int { return live },
		}))
		t.Cleanup(link.Close)
		links = append(links, link)
	}
	return links
}

func TestARingClosesRoundADeadIslandAndSplitsLargeParcels(t *testing.T) {
	links := newRing(t, 2, 0)
	var sent, arrived [][]float64
	for i := range 100_000 {
		sent = append(sent, []float64{1, float64(i)})
	}
	links[0].Send(migrants(sent))
	testkit.Eventually(t, "all arrive", func() bool {
		arrived = append(arrived, links[2].Receive().Migrants...)
		count, _ := links[0].Counts()
		return len(arrived) == len(sent) && count == int64(len(sent))
	})
	if !reflect.DeepEqual(arrived, sent) || links[1].Receive().Migrants != nil {
		t.Error("the migrants changed, or went to the dead island")
	}
}

func TestElitesArriveWithTheirFitnessAndCountAsNoMigrants(t *testing.T) {
	links := newRing(t, 0, 1)
	sent := core.Travellers{Migrants: [][]float64{{1, 2}}, Elites: []core.Individual{{Genes: []float64{3, 4}, Fitness: core.Fitness{Violation: 5, Cost: -6}}}}
	links[0].publish(sent)
	testkit.Eventually(t, "both parcels arrive", func() bool { return len(links[1].inbox) == 2 })
	count, _ := links[0].Counts()
	if arrived := links[1].Receive(); !reflect.DeepEqual(arrived, sent) || count != 1 {
		t.Errorf("%v arrived, and %d count as sent", arrived, count)
	}
}

func TestAFullInboxDropsItsOldest(t *testing.T) {
	links := newRing(t, 0, 1, 2)
	testkit.Check(t, links[0].config.Conn.Publish("test.1", []byte("rubbish")))
	for i := range inboxParcels + 3 {
		links[0].publish(migrants([][]float64{{float64(i), 0}}))
	}
	testkit.Eventually(t, "four are dropped", func() bool {
		_, dropped := links[1].Counts()
		return dropped == 4 && len(links[1].inbox) == inboxParcels
	})
	if arrived := links[1].Receive().Migrants; arrived[0][0] != 3 {
		t.Errorf("kept %v", arrived)
	}
}

func TestALinkLeavesTheListOfLiveSlotsUnchanged(t *testing.T) {
	live := []int{2, 0, 1}
	link := newRing(t, live...)[0]
	link.publish(migrants([][]float64{{1, 2}}))
	if !slices.Equal(live, []int{2, 0, 1}) || !slices.Equal(link.Destinations(), []int{1}) {
		t.Errorf("the list became %v, and migrants went to %v", live, link.Destinations())
	}
}

func TestAnUnfitConfigIsRefused(t *testing.T) {
	good, vast := newRing(t)[0].config, make([]float64, maxPayload/8)
	for want, spoil := range map[string]func(*Config){
		"Conn": func(c *Config) { c.Conn = nil }, "Live": func(c *Config) { c.Live = nil },
		"Topology": func(c *Config) { c.Topology = Topologies()["star"] },
		"Lower":    func(c *Config) { c.Bounds = core.Bounds{} }, "Upper": func(c *Config) { c.Bounds.Upper = c.Bounds.Upper[:1] },
		"does not fit": func(c *Config) { c.Bounds.Lower, c.Bounds.Upper = vast, vast },
	} {
		c := good
		spoil(&c)
		if _, err := NewLink(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
