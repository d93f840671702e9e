package e2e

import (
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"math"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func (r run) report() string { return "file://" + filepath.Join(r.out, "report.html") }

func TestThePageFollowsARun(t *testing.T) {
	t.Parallel()
	const name, reach = "</script><i id=injected>tin</i>", `Number(document.getElementById("convergence").dataset.reach)`
	b, r := startBrowser(t), startRun(t, write(t, endless), "--islands=0", "--set=name="+name, often)
	nameIsText := func() {
		b.shows("#name", name)
		b.until(`!document.getElementById("injected")`)
	}
	b.do(chromedp.Navigate(r.page()))
	b.shows("#state", "waiting")
	nameIsText()

	r.join("--slot=0")
	victim := r.join("--slot=1")
	b.shows("#island-count", "2 running")
	b.until(reach + " > 0")
	b.until(reach + " > " + b.value(reach))
	b.shows("#variables", "x[7]")
	b.shows("#map path", "")
	b.do(chromedp.Click(chromedp.CSS("#by-island")))
	b.shows("#island-key", "island 1")

	victim.signal(syscall.SIGKILL)
	b.shows("#islands tbody tr", "1lost")
	b.shows("#events", "island 1 is lost")
	b.screenshot("live")

	b.do(chromedp.Click(chromedp.CSS("#stop")), chromedp.SendKeys(chromedp.CSS("#token"), "wrong"), chromedp.Click(chromedp.CSS("#confirm")))
	b.shows("#refusal", "not this run's token")
	b.value(`document.getElementById("token").value = ""`)
	b.do(chromedp.SendKeys(chromedp.CSS("#token"), r.savedToken()), chromedp.Click(chromedp.CSS("#confirm")))
	result := r.result(0)
	if result.Stop != spec.StopInterrupted {
		t.Errorf("got %+v", result)
	}
	b.shows("#state", "finished: interrupted")

	b.do(chromedp.Navigate(r.report()))
	b.shows("#state", "finished: interrupted")
	b.shows("#convergence canvas", "")
	nameIsText()
	b.consoleIsClean("status of 401", "net::ERR_")
}

// trusting has a browser accept a run's self-signed certificate, and no other.
func trusting(r run) chromedp.ExecAllocatorOption {
	block, _ := pem.Decode([]byte(r.file("page.crt")))
	publicKey := sha256.Sum256(testkit.Must(x509.ParseCertificate(block.Bytes)).RawSubjectPublicKeyInfo)
	return chromedp.Flag("ignore-certificate-errors-spki-list", base64.StdEncoding.EncodeToString(publicKey[:]))
}

func TestABrowserTakesTheSelfSignedCertificate(t *testing.T) {
	r := startRun(t, write(t, endless), "--islands=0")
	page := strings.Replace(r.page(), "http:", "https:", 1)
	b := startBrowser(t, trusting(r))
	b.do(chromedp.Navigate(page))
	b.shows("#state", "waiting")
}

func TestThePageRoundsNoValueOntoALimit(t *testing.T) {
	b := startBrowser(t)
	b.open(statuspage.Snapshot{
		Variables: []spec.Variable{{Name: "share", Max: 1}, {Name: "day", Min: 2459000, Max: 2459001}},
		Result: spec.Result{
			Islands: []spec.IslandResult{}, Fit: &spec.FitStatistics{RSquared: new(0.999999996)},
			Variables: spec.Values{{Name: "share", Numbers: []float64{0.999999999997}}, {Name: "day", Numbers: []float64{2459000.5371234567}}},
		},
	})
	b.shows("#figures", "0.999999996")
	b.shows("#variables", "0.999999999997")
	b.shows("#variables", "2459000.537123")
	b.shows("#variables", "2459001")
}

func TestReportsDrawTheAnswer(t *testing.T) {
	b := startBrowser(t)
	for name, phrases := range map[string]map[string]string{
		"beam":     {"#constraints": "stress <= 160", "#variables": "plate"},
		"decay":    {"#response-0-title": "fitted curve", "#response-0-chart-0 canvas": "", "#response-0-chart-1 canvas": "", "#variables": "±"},
		"pendulum": {"#model": "period = ", "#response-0-title": "against predicted", "#models": "chosen"},
	} {
		r := startSeeded(t, example(name+".yaml"))
		r.exits(0)
		b.do(chromedp.Navigate(r.report()))
		for selector, phrase := range phrases {
			b.shows(selector, phrase)
		}
		b.screenshot(name)
	}
	b.consoleIsClean()
}

func TestThePageHasTicksAtAnyMagnitude(t *testing.T) {
	b := startBrowser(t)
	for _, ends := range [][2]float64{{7.2e-18, 7e-18}, {1e300, 1e-300}, {3e200, -1e200}, {1e17 + 16, 1e17}, {5, 0}, {0, 0}} {
		b.open(statuspage.Snapshot{
			Result:  spec.Result{Islands: []spec.IslandResult{}},
			History: []convergence.Sample{{Seconds: 0, Objective: ends[0]}, {Seconds: 1, Objective: ends[1]}},
		})
		b.until(`charts.get("convergence")?.chart.status === 1`)
		if ticks := b.value(`[...new Set(charts.get("convergence").chart.axes[1]._values)]`); !strings.Contains(ticks, ",") {
			t.Errorf("%v has the ticks %q", ends, ticks)
		}
	}
	b.consoleIsClean()
}

// crowd is a made-up run of 200 islands, of which one is lost.
func crowd() statuspage.Snapshot {
	s := statuspage.Snapshot{Result: spec.Result{Name: "crowd", State: spec.Running, Feasible: true, Evaluations: 5e14, Seconds: 6e5}}
	for slot := range 200 {
		var history []convergence.Sample
		for k := range 100 {
			history = append(history, convergence.Sample{Seconds: 6e3 * float64(k+1), Evaluations: 5e12 * int64(k+1), Objective: math.Exp(-float64(k) / float64(5+slot%17))})
		}
		if slot == 0 {
			s.History, s.Result.Objective = history, history[99].Objective
		}
		s.Islands = append(s.Islands, statuspage.Island{Slot: slot, Rate: 4e6, SendsTo: []int{(slot*37 + 11) % 200}, History: history, HeardAt: time.Now(), SavedAt: time.Now()})
		s.Result.Islands = append(s.Result.Islands, spec.IslandResult{
			Slot: slot, State: spec.Running, Device: "a made-up device", Objective: &history[99].Objective, Generations: 5e9, Sent: 2e6, Received: 2e6,
		})
	}
	s.Result.Islands[137].State = spec.Lost
	return s
}

func TestThePageShowsManyIslandsAndALostConnection(t *testing.T) {
	t.Parallel()
	b := startBrowser(t)
	b.open(crowd())
	b.do(chromedp.Click(chromedp.CSS("#by-island")))
	b.shows("#island-count", "199 running, 1 lost")
	b.shows("#islands tbody tr", "137lost")
	b.screenshot("crowd")
	b.do(chromedp.EmulateViewport(380, 800))
	b.until("innerWidth === 380 && document.documentElement.scrollWidth <= innerWidth")
	b.screenshot("narrow")
	b.consoleIsClean()

	r := startRun(t, write(t, endless), "--islands=0")
	b.do(chromedp.Navigate(r.page()))
	b.shows("#state", "waiting")
	r.signal(syscall.SIGSTOP)
	b.shows("#offline", "This is how the run stood at")
	r.signal(syscall.SIGCONT)
	b.until(`document.getElementById("offline").hidden`)
}
