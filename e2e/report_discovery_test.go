package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/terminal"
	"github.com/skerry-ea/skerry/spec"
)

// cardsFitAPhone checks that nothing in some cards has to be scrolled sideways at 360 px.
func (b *browser) cardsFitAPhone(cards string) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(360, 800))
	b.value("draw()")
	boxes := fmt.Sprintf(`[...document.querySelectorAll(":is(%[1]s), :is(%[1]s) .scroll")]`, cards)
	if wide := b.value(boxes + `.filter(e => e.scrollWidth > e.clientWidth || e.clientWidth > 360).map(e => e.id || e.ariaLabel)`); wide != "" {
		b.t.Errorf("too wide for a phone: %s", wide)
	}
	b.do(chromedp.EmulateViewport(1200, 800))
}

func TestTheFrontHasItsFormulasAndMarksTheChosenOne(t *testing.T) {
	b := startBrowser(t)
	r := startSeeded(t, example("pendulum.yaml"), "--set=stop.converged=false")
	b.do(chromedp.Navigate(r.page()))
	b.shows("#models", "sqrt(")
	b.shows("#models-key", "When the run ends")
	r.stop(r.savedToken())
	result := r.result(0)

	b.do(chromedp.Navigate(r.report()))
	b.shows("#models tr:has(.chosen)", fmt.Sprint(result.Discovery.Size, " chosen"))
	b.shows("#models tr:has(.chosen)", result.Model.Outputs[0].Formula)
	b.until(fmt.Sprint(`$("front-card").hidden === `, len(result.Discovery.Front) == 1))
	b.cardsFitAPhone("#models-card")
	phrases := []string{"The chosen model is the smallest whose error", "training error", "held-out error"}
	for _, c := range result.Discovery.Front {
		phrases = append(phrases, c.Model.Outputs[0].Formula)
	}
	b.prints(phrases...)
	b.consoleIsClean()
}

func TestACircuitIsExplainedByItsGatesAndItsTruthTable(t *testing.T) {
	b := startBrowser(t)
	r := startSeeded(t, example("adder.yaml"), "--set=stop.target=5")
	r.exits(0)
	b.do(chromedp.Navigate(r.report()))
	b.cardsFitAPhone("#model-card, #truth-card")
	b.prints("A circuit of 5 gates", "× XOR x != y just one is 1", "right in all of its 8 rows", "000 00 00  001 10 10  010 10 10  011 01 01")

	table := &answer.TruthTable{Outputs: []string{"high", "low"}, Rows: 65536, WrongRows: 1, WrongBits: 1, Shown: []answer.TruthRow{
		{Inputs: "1111000011110000", Wanted: "10", Computed: "11"}, {Inputs: "0000000000000000", Wanted: "00", Computed: "00"},
	}}
	for i := range 16 {
		table.Inputs = append(table.Inputs, fmt.Sprint("switch_", i))
	}
	b.open(statuspage.Snapshot{
		Result:      spec.Result{State: spec.Finished, Islands: []spec.IslandResult{}, Model: &spec.Model{Outputs: spec.Definitions{{Name: "high"}, {Name: "low"}}}},
		Explanation: func() *answer.Explanation { return &answer.Explanation{Kind: spec.Circuit, TruthTable: table} },
	})
	b.shows("#verdict", "No right circuit")
	b.until(`document.querySelectorAll("#truth .bits .bad").length === 1 && document.querySelector("#truth tr:first-child td:nth-child(3) .bad:last-child")`)
	b.cardsFitAPhone("#truth-card")
	b.prints("1 wrong bit, in 1 of its 65,536 rows", "the wrong ones first", "switch_15", "1111000011110000 10 11 ✗")
	b.consoleIsClean()
}

func TestAClassifierIsExplainedAndNeverRoundedToPerfection(t *testing.T) {
	long := strings.Repeat("0.25*wing + ", 60) + "0.123456"
	model := &spec.Model{Outputs: spec.Definitions{{Name: "2", Formula: "0"}, {Name: "1", Formula: "wing - 3"}, {Name: "<b>a rare sort of Arctic tern", Formula: "-9"}}}
	nearly := spec.Score{Rows: 100_000, Error: new(1e-5), Accuracy: new(0.99999)}
	chosen := spec.Candidate{Size: 1, Training: nearly, Holdout: &nearly, Model: model}
	result := spec.Result{State: spec.Finished, Feasible: true, Islands: []spec.IslandResult{}, Model: model, Discovery: &spec.DiscoveryResult{
		Kind: spec.Classification, Candidate: chosen, Confusion: [][]int{{50_000, 0, 0}, {1, 49_999, 0}, {0, 0, 0}}, Reason: "It is small.",
		Front: []spec.Candidate{chosen, {Size: 120, Training: nearly, Holdout: &nearly, Model: &spec.Model{Outputs: spec.Definitions{{Name: "2", Formula: long}}}}},
	}}
	b := startBrowser(t)
	b.open(statuspage.Snapshot{Result: result})
	b.shows("#figures", "99.999%")
	b.cardsFitAPhone("#model-card, #classes-card, #confusion-card, #models-card")
	b.prints("the class with the largest score", "2 50000 of 50000 100%", "1 49999 of 50000 99.998% 2 (1)", "<b>a rare sort of Arctic tern 0 of 0 –",
		"Those on the diagonal are right", "1 chosen 99.999% 99.999%", "It is small.", long)
	if text := terminal.Answer(&result, nil); !strings.Contains(text, "accuracy 99.999%") || !strings.Contains(text, " 99.998%\n") || !strings.Contains(text, "It is small.") {
		t.Errorf("the terminal says\n%s", text)
	}

	b.shows("#front .u-legend", "chosen")
	result.Discovery.Front = result.Discovery.Front[:1]
	b.open(statuspage.Snapshot{Result: result})
	b.shows("#models", "chosen")
	b.until(`$("front-card").hidden`)

	law := result
	law.Discovery = &spec.DiscoveryResult{Candidate: spec.Candidate{Training: spec.Score{RSquared: new(0.9999999)}}}
	b.open(statuspage.Snapshot{Result: spec.Result{State: spec.Finished, Feasible: true, Islands: []spec.IslandResult{}, Runs: []*spec.Result{&result, &law}}})
	b.shows("#runs", "accuracy, held out99.999%")
	b.shows("#runs", "R²0.9999999")
	b.consoleIsClean()
}
