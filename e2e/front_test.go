package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestAFrontThatIsResumedEndsAsIfItHadNotStopped(t *testing.T) {
	t.Parallel()
	whole := startSeeded(t, example("tradeoff.yaml"), "--set=stop.generations=2048")
	want := whole.result(0)
	if table := whole.file("front.csv"); !strings.HasPrefix(table, "mass,stiffness,width,height,plate,stress\n") || strings.Count(table, "\n") != 101 {
		t.Errorf("front.csv is\n%s", table)
	}
	half := startSeeded(t, example("tradeoff.yaml"), "--set=stop.generations=1024")
	half.result(0)
	if got := half.again("--set=stop.generations=2048").result(0); !reflect.DeepEqual(got.Front, want.Front) {
		t.Errorf("got %v\nwant %v", got.Front, want.Front)
	}
}

// sphereFront is a result with random points on a sphere. The variable n numbers them.
func sphereFront(names []string) statuspage.Snapshot {
	r, random := spec.Result{Format: spec.ResultFormat, Name: "sphere", State: spec.Finished, Feasible: true, Maximized: names[1:2]}, rand.New(rand.NewPCG(1, 1))
	for i := range 100 {
		p, left := spec.FrontPoint{Variables: spec.Values{{Name: "n", Numbers: []float64{float64(1000 + i)}}}}, 1.0
		for k, name := range names {
			angle := random.Float64() * math.Pi / 2
			if k == len(names)-1 {
				angle = 0
			}
			p.Objectives = append(p.Objectives, spec.Value{Name: name, Numbers: []float64{left * math.Cos(angle) * math.Pow(1000, float64(k%3))}})
			left *= math.Sin(angle)
		}
		r.Front = append(r.Front, p)
	}
	r.Objectives, r.Variables, r.Islands = r.Front[50].Objectives, r.Front[50].Variables, []spec.IslandResult{}
	return statuspage.Snapshot{Result: r, Variables: []spec.Variable{{Name: "n", Min: 1000, Max: 1099}}}
}

func TestReportsPlotAFrontAndShowTheChosenPoint(t *testing.T) {
	t.Parallel()
	b, names := startBrowser(t), strings.Fields("<i>mass</i> stiffness cost f4 f5 f6 f7 f8 f9 f10")
	for count, mark := range map[int]string{2: "circle", 3: "circle", 10: "polyline"} {
		var page strings.Builder
		testkit.Check(t, statuspage.WriteReport(&page, sphereFront(names[:count])))
		file := filepath.Join(t.TempDir(), "report.html")
		testkit.Check(t, os.WriteFile(file, []byte(page.String()), 0o600))
		for _, width := range []int64{1200, 360} {
			b.do(chromedp.EmulateViewport(width, 800), chromedp.Navigate("file://"+file))
			b.shows("#variables", "1050")
			b.shows("#objectives", names[0])
			b.until(fmt.Sprintf(`document.querySelectorAll("#tradeoff %s.point").length === 100 && document.documentElement.scrollWidth <= %d`, mark, width))
			b.value(`(mark => {
				const at = mark.points?.[0] ?? {x: mark.cx.baseVal.value, y: mark.cy.baseVal.value}, box = $("tradeoff").getBoundingClientRect();
				$("tradeoff").onclick({clientX: box.left + at.x, clientY: box.top + at.y});
			})(document.querySelectorAll("#tradeoff .point")[7])`)
			b.shows("#answer-title", "Point 8 of 100")
			b.shows("#variables", "1007")
			b.screenshot(fmt.Sprintf("front-%d-%d", count, width))
			b.do(chromedp.Click(chromedp.CSS("#compromise")))
			b.shows("#variables", "1050")
		}
	}
	b.consoleIsClean()
}
