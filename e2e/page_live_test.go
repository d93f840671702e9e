package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// tab opens an address in a further tab of the same browser, which shares its connections.
func (b *browser) tab(address string) *browser {
	ctx, closeTab := chromedp.NewContext(b.ctx)
	b.t.Cleanup(closeTab)
	tab := &browser{t: b.t, ctx: ctx}
	tab.do(chromedp.Navigate(address))
	return tab
}

func (b *browser) stopsTheRun(token string) {
	b.t.Helper()
	b.shows("#stop", "Stop")
	b.do(chromedp.Click(chromedp.CSS("#stop")), chromedp.SendKeys(chromedp.CSS("#token"), token), chromedp.Click(chromedp.CSS("#confirm")))
}

// selects marks the text of an element, and returns an expression that holds while it stays marked.
func (b *browser) selects(selector string) (stays string) {
	b.t.Helper()
	text := b.value(fmt.Sprintf("(getSelection().selectAllChildren(document.querySelector(%q)), getSelection())", selector))
	if text == "" {
		b.t.Fatalf("%s has no text to select", selector)
	}
	return fmt.Sprintf("String(getSelection()) === %q", text)
}

func TestAnOpenPageFollowsARunThatIsResumed(t *testing.T) {
	t.Parallel()
	b, r := startBrowser(t), startRun(t, write(t, sphere), "--islands=0")
	page := r.page()
	b.do(chromedp.Navigate(page))
	isWaiting := func() {
		t.Helper()
		b.shows("#waits", "Waiting for an island to join")
		b.until(`$("state").textContent === "waiting" && !$("ending").checkVisibility() && $("offline").hidden`)
	}
	resume := func(flags ...string) {
		t.Helper()
		if r = r.again(flags...); r.page() != page {
			t.Fatalf("the page has moved from %s to %s", page, r.page())
		}
	}
	hasEnded := func(state string) {
		t.Helper()
		b.shows("#ending", "Its report is "+filepath.Join(r.out, "report.html"))
		b.shows("#state", state)
	}
	isWaiting()
	r.signal(syscall.SIGKILL)
	b.shows("#offline", "If it has ended, its report is "+filepath.Join(r.out, "report.html"))

	resume()
	isWaiting()
	r.signal(syscall.SIGINT)
	r.exits(130)
	hasEnded("no point scored")

	resume("--islands=1") // The host ends it at once.
	r.exits(0)
	b.do(chromedp.Navigate(r.report()))
	b.shows("#rules", "searches on the host agree with the best")
	b.shows("#rules", "100%")
	b.until(`!/heard|rate|generation|sent/.test($("islands").textContent) && !$("map").checkVisibility() && $("log-card").hidden && !$("ending").checkVisibility()`)

	resume("--islands=0", "--set=stop.converged=false")
	b.do(chromedp.Navigate(page))
	isWaiting()
	b.stopsTheRun(r.savedToken())
	r.exits(0)
	hasEnded("finished: interrupted")

	address := strings.TrimPrefix(strings.Split(page, "/?")[0], "http://")
	other := startRun(t, write(t, endless), "SKERRY_TOKEN="+r.savedToken(), "--islands=0", "--http="+address)
	b.shows("#ending", "Another run has this address now")
	b.until(`$("state").textContent === "finished: interrupted" && $("offline").hidden`)
	other.signal(syscall.SIGINT)
	other.exits(130)
	resume()
	isWaiting()
}

func TestManyTabsLeaveRoomForStopAndAllSeeTheEnd(t *testing.T) {
	t.Parallel()
	b, r := startBrowser(t), startRun(t, write(t, endless), "--islands=0")
	var tabs []*browser
	for range 8 {
		tabs = append(tabs, b.tab(r.page()))
		tabs[len(tabs)-1].shows("#state", "waiting")
	}
	tabs[len(tabs)-1].stopsTheRun(r.savedToken())
	r.exits(3)
	for _, tab := range tabs {
		tab.shows("#ending", "The run has ended")
	}
}

func TestAServersPagesKeepUp(t *testing.T) {
	t.Parallel()
	b, s := startBrowser(t), startServer(t, "--islands=0")
	const name = "<b>first</b>"
	id := s.submit(line(t, 7), "--set=name="+name)
	b.do(chromedp.Navigate(s.says(`status page +(\S+)\n`)))
	b.shows("#list a", name)
	address, stays := b.value(`document.querySelector("#list a").href`), b.selects("#list tbody td:nth-child(2)")
	tab := b.tab(address)
	tab.shows("#state", "queued")
	tab.shows("#waits", "Waiting for 1 island(s) that can run it to join")
	if status := s.client("status", s.page, id).exits(0).stdout.String(); !strings.Contains(status, "is queued: waiting for 1 island(s) that can run it to join") {
		t.Error(status)
	}

	s.submit(line(t, 8))
	b.shows("#counts", "2 queued")
	b.until(stays)
	s.join()
	tab.shows("#ending", "This address now gives its report")
	tab.shows("#state", "finished: target")
	tab.shows("#rules", "is reached")
	b.shows("#counts", "2 ended")

	impossible := s.submit(line(t, 9), "--set=subject_to=[a >= 2000]", "--set=stop.evaluations=2000")
	b.shows("#list .failed", "no answer")
	b.until(`document.querySelector("#list tr:has(.failed)").cells[6].textContent === "–"`)
	if list := s.client("list", s.page).exits(0).stdout.String(); !regexp.MustCompile(impossible + ` +line 9 +no answer `).MatchString(list) {
		t.Error(list)
	}
	b.consoleIsClean()
}

// moment is a made-up run, in which more has happened at each step.
func moment(step int) statuspage.Snapshot {
	s := statuspage.Snapshot{
		Variables: []spec.Variable{{Name: "x", Max: 1}},
		Result: spec.Result{
			Name: "moments", State: spec.Running, Feasible: true, Objective: 2.5, Evaluations: int64(step), Notes: []string{"a note that stays"},
			Variables: spec.Values{{Name: "x", Numbers: []float64{0.25}}},
		},
	}
	for k := range 30 + step {
		s.Events = append(s.Events, statuspage.Event{At: time.Unix(int64(k), 0), Kind: "best", Text: fmt.Sprint("event ", k)})
	}
	for slot := range 3 {
		s.History = []convergence.Sample{{Seconds: 1, Objective: 9}, {Seconds: 2, Objective: float64(5 - slot)}}
		s.Islands = append(s.Islands, statuspage.Island{Slot: slot, SendsTo: []int{(slot + 1) % 3}, History: s.History})
		s.Result.Islands = append(s.Result.Islands, spec.IslandResult{Slot: slot, State: spec.Running, Device: "a made-up device", Generations: int64(step)})
	}
	return s
}

func TestANewViewLeavesTheReaderAlone(t *testing.T) {
	t.Parallel()
	var step atomic.Int64
	server := testkit.Must(statuspage.Serve(statuspage.Config{
		Address: "127.0.0.1:0", Key: "key", Snapshot: func() statuspage.Snapshot { return moment(int(step.Add(1))) },
	}))
	defer server.Close()
	b := startBrowser(t)
	b.do(chromedp.Navigate("http://" + server.Address().String() + "/?key=key"))
	b.shows("#events", "event 1")

	// Were a text made anew, a selection in it would go.
	b.value(`kept = ["#name", "#figures dd", "#notes li", "#variables td", "#islands .device", "#island-count", "#events td:last-child span"].map((s) => document.querySelector(s).firstChild)`)
	b.value(`texts = kept.map((node) => node.data), $("events").parentElement.focus()`)
	stays := b.selects("#events tr:nth-child(2) td:last-child")
	b.until("view.result.evaluations > " + b.value("view.result.evaluations"))
	b.until(stays + ` && kept.every((node, i) => node.isConnected && node.data === texts[i]) && document.activeElement === $("events").parentElement`)

	b.do(chromedp.Click(chromedp.CSS("#by-island")))
	b.shows("#island-key", "island 2")
	colours := func(selector, property string) string {
		return b.value(fmt.Sprintf(`[...new Set([...document.querySelectorAll(%q)].map((e) => getComputedStyle(e).%s))].join(";")`, selector, property))
	}
	inKey, inTable, inMap := colours("#island-key .swatch", "backgroundColor"), colours("#islands .swatch", "backgroundColor"), colours("#map circle", "fill")
	if strings.Count(inKey, ";") != 2 || inTable != inKey || inMap != inKey {
		t.Errorf("the colours are %s in the key, %s in the table and %s in the map", inKey, inTable, inMap)
	}
	b.consoleIsClean()
}

func TestARunThatIsHeldUpDoesNotLookAsIfItWereRunningOrDone(t *testing.T) {
	b := startBrowser(t)
	for state, badge := range map[spec.State]string{spec.Running: "waiting", statuspage.Queued: "queued", spec.Finished: "finishing"} {
		s := moment(1)
		s.Result.State, s.Result.WaitsFor = state, "an island to join, since none is left (3 lost)"
		b.open(s)
		b.shows("#state.waiting", badge)
		b.shows("#waits", "Waiting for "+s.Result.WaitsFor)
	}
}

func TestAnUpdateGivesJustTheNewChildren(t *testing.T) {
	b := startBrowser(t)
	b.open(moment(1))
	// Every list of up to four of these, with repeats, follows every other.
	if wrong := b.value(`(() => {
		const item = (k) => (k < 3 ? element("li", {}, String(k)) : element("details", { title: String(k) }, "more"));
		const lists = [0, 1, 2, 3, 4].flatMap((n) => Array.from({ length: 4 ** n }, (_, code) => Array.from({ length: n }, (_, i) => (code >> (2 * i)) & 3)));
		return lists.flatMap((from) => lists.filter((to) => from.length + to.length < 8).filter((to) => {
			const list = element("ul", {}, ...from.map(item));
			update(list, ...to.map(item));
			return !list.isEqualNode(element("ul", {}, ...to.map(item)));
		}).map((to) => from + " to " + to)).slice(0, 3);
	})()`); wrong != "" {
		t.Error("wrong from", wrong)
	}
	b.until(`(() => {
		const tile = (text) => element("article", { key: "a" }, text, element("details")), tiles = element("div", {}, tile("old"));
		tiles.querySelector("details").open = true;
		update(tiles, element("article", { key: "b" }), tile("new"));
		return tiles.lastChild.textContent === "new" && tiles.lastChild.lastChild.open;
	})()`)
}
