package fit_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

const straight = "variables: {a: [-50, 50], b: [-50, 50]}\nfit: y ~ a + b*x"

// livePicture is that of a search that has come to some values.
func livePicture(t *testing.T, tk *task.Task, values ...float64) *answer.Picture {
	a := tk.Describe(core.Finds{Best: new(tk.Problem.Score(testkit.Must(tk.Problem.Encode(values))))})
	picture := tk.Picture(a, answer.Full)
	if _, err := json.Marshal(picture); err != nil {
		t.Error(err)
	}
	return picture
}

func finalPicture(tk *task.Task, from ...float64) (*answer.Picture, *answer.Answer) {
	a := tasktest.Conclude(tk, testkit.Must(tk.Problem.Encode(from)))
	return tk.Picture(a, answer.Full), a
}

func notesOf(p *answer.Plot) string { return strings.Join(p.Notes, " ") }

// follows checks every point of a curve, or of the end of a band, against a closed form.
func follows(t *testing.T, what string, xs, ys []answer.Number, want func(x float64) float64) {
	t.Helper()
	if len(xs) < 40 || len(ys) != len(xs) {
		t.Fatalf("%s has %d and %d numbers", what, len(xs), len(ys))
	}
	for i, x := range xs {
		if y := want(float64(x)); !(math.Abs(float64(ys[i])-y) <= 1e-6*(1+math.Abs(y))) {
			t.Fatalf("%s is %v at %v, and not %v", what, ys[i], x, y)
		}
	}
}

func TestAPictureKeepsOutliersAndIsNotFooledByAPeriod(t *testing.T) {
	const rows, wild = 40_000, 12_345
	tk := testkit.Must(tasktest.Load(t, straight, tasktest.Scatter(rows, 0, func(x float64) float64 {
		if x == wild {
			return x/1000 + 5 // It is no extreme of any column.
		}
		return x/1000 + math.Cos(2*math.Pi*x/100)
	})))
	picture, _ := finalPicture(tk, 0, 0.001)
	p, phases := picture.Responses[0], map[int]bool{}
	for _, point := range p.Points {
		phases[int(point.X)%100] = true
	}
	hasWild := slices.ContainsFunc(p.Points, func(point answer.Point) bool { return point.X == wild })
	if !hasWild || len(phases) < 90 || p.Points[0].X != 0 || p.Points[399].X != rows-1 {
		t.Errorf("%d phases in %v", len(phases), p.Points)
	}
	if notes := notesOf(p); !strings.Contains(notes, "400 of 40000 rows") || !strings.Contains(notes, "line 12347 of d.csv") {
		t.Error(notes)
	}
	if notes := notesOf(livePicture(t, tk, 0, 0.001).Responses[0]); !strings.Contains(notes, "400 of 40000 rows") || !strings.Contains(notes, "a sample of 20000") {
		t.Error(notes)
	}
}

func TestAPictureOfALineHasTheTextbooksBands(t *testing.T) {
	lines := tasktest.Scatter(12, 0.5, func(x float64) float64 { return 20 + x })
	picture, a := finalPicture(testkit.Must(tasktest.Load(t, straight, lines)), 20, 1)
	const quantile, mean, squares = 2.228138852, 5.5, 143
	c, s, v := picture.Responses[0].Curves[0], *a.Fit.ResidualDeviation, a.Variables.Numbers()
	leverage := func(x float64) float64 { return 1.0/12 + (x-mean)*(x-mean)/squares }
	follows(t, "the confidence band", c.X, c.Confidence.Low, func(x float64) float64 { return v[0] + v[1]*x - quantile*s*math.Sqrt(leverage(x)) })
	follows(t, "the prediction band", c.X, c.Prediction.High, func(x float64) float64 { return v[0] + v[1]*x + quantile*s*math.Sqrt(1+leverage(x)) })

	picture, _ = finalPicture(testkit.Must(tasktest.Load(t, straight+"\nsigma: 0.1*y", lines)), 20, 1)
	c = picture.Responses[0].Curves[0]
	for i, y := range c.Y {
		if want := math.Hypot(float64(c.Confidence.High[i]-y), 1.959963985*0.1*float64(y)); !(math.Abs(float64(c.Prediction.High[i]-y)-want) < 1e-6) {
			t.Fatalf("the band round %v ends at %v", y, c.Prediction.High[i])
		}
	}
}

func TestAPictureStandardisesResidualsAndSetsRowsApart(t *testing.T) {
	lines := []string{"x,y,w", "1,9999,0", "2,4,1", "3,13,4", "4,3,1"} // The model is x: the residuals are 2, 10 and -1.
	rms := math.Sqrt(405.0 / 3)
	for keys, want := range map[string][]float64{
		"weight: w":                      {2 / rms, 20 / rms, -1 / rms},
		"weight: w > 0\nsigma: max(w,1)": {2, 2.5, -1},
		"weight: w > 0\nloss: poisson":   {2 / math.Sqrt2, 10 / math.Sqrt(3), -0.5},
	} {
		p := livePicture(t, testkit.Must(tasktest.Load(t, straight+"\n"+keys, lines)), 0, 1).Responses[0]
		if !p.Standardised || !p.Points[0].IsApart || p.Points[0].Residual.IsFinite() || p.LogY {
			t.Errorf("%s: got %+v", keys, p)
		}
		for i, point := range p.Points[1:] {
			if point.IsApart || !(math.Abs(float64(point.Residual)-want[i]) < 1e-9) {
				t.Errorf("%s: got %+v, and not %v", keys, point, want[i])
			}
		}
	}
	picture, _ := finalPicture(testkit.Must(tasktest.Load(t, straight+"\nsigma: w + 1", lines)), 0, 1)
	if p := picture.Responses[0]; p.Curves[0].Confidence == nil || p.Curves[0].Prediction != nil || !strings.Contains(notesOf(p), `needs the column "w"`) {
		t.Errorf("a sigma that is known only in the rows gave %+v", p)
	}
}

func TestOfManyLabelsThoseThatFitWorstAreNamed(t *testing.T) {
	lines := []string{"well,dose,x,y"}
	for well := range 300 {
		for x := range 5 {
			lines = append(lines, fmt.Sprintf("w%d,%d,%d,%d", well, well+1, x, (well+1)*x+well%40/39))
		}
	}
	lines[1] = "w0,1,0,1"
	tk := testkit.Must(tasktest.Load(t, "variables: {a: {min: -9, max: 9, per: well}}\nfit: y ~ a + dose*x", lines))
	p := livePicture(t, tk, make([]float64, 300)...).Responses[0]
	if !slices.Equal(p.Labels, strings.Fields("w0 w39 w79 w119 w159 w199 w239 w279")) || !strings.Contains(notesOf(p), "Of the 300 labels") || p.Input != "x" {
		t.Fatalf("got %v, %q", p.Labels, p.Notes)
	}
	follows(t, "w79", p.Curves[2].X, p.Curves[2].Y, func(x float64) float64 { return 80 * x })
	if named := slices.DeleteFunc(p.Points, func(point answer.Point) bool { return point.Group == len(p.Labels) }); len(named) != 8*5 {
		t.Errorf("the named labels have %d rows", len(named))
	}
}

func TestTrajectoriesHaveBothSidesOfEachEvent(t *testing.T) {
	tk := testkit.Must(tasktest.Load(t, `
variables: {k: [0, 1], lag: [0, 5]}
ode:
  time: t
  by: subject
  states: {hidden: {start: dose, rate: 0}, A: {start: dose, rate: -k*A}}
  events: [{at: [lag, 7], set: {A: A + hidden}}]
fit: y ~ A`, []string{"subject,t,dose,y", "p,9,2,1", "p,1,,1", "q,4,3,", "q,8,,1", "q,6,,1"}))
	picture := livePicture(t, tk, 0.5, 2.5)
	for group, dose := range []float64{2, 3} {
		amount := func(time float64) (sum float64) {
			for _, at := range []float64{1, 2.5, 7} {
				if time >= at {
					sum += dose * math.Exp(-0.5*(time-at))
				}
			}
			return sum
		}
		for _, c := range []answer.Curve{picture.Responses[0].Curves[group], picture.States[1].Curves[group]} {
			follows(t, "A", c.X, c.Y, amount)
			for _, event := range []answer.Number{2.5, 7} {
				if at := slices.Index(c.X, event); at < 1 || event-c.X[at-1] > 1e-6 || c.X[0] != 1 || c.X[len(c.X)-1] != answer.Number(9-group) {
					t.Errorf("the times round %v are %v", event, c.X)
				}
			}
		}
		hidden := picture.States[0].Curves[group]
		follows(t, "hidden", hidden.X, hidden.Y, func(float64) float64 { return dose })
	}
}

func TestARunThatIsNoFitHasTrajectoriesToItsEnd(t *testing.T) {
	for _, goal := range []string{"maximize: A", "objectives: {most: {maximize: A}, soon: {minimize: end}}"} {
		tk := testkit.Must(tasktest.Load(t, `
variables: {end: [1, 9], slope: [0, 5]}
let: {feed: slope*t, both: [feed, t], twice: 2*A}
ode: {time: t, to: end, states: {A: {start: 1, rate: feed}}}
`+goal, nil))
		states := tk.Picture(&answer.Answer{Variables: tk.Problem.Values([]float64{4, 3})}, answer.Full).States
		if len(states) != 2 || states[0].Name != "feed" || slices.Max(states[1].Curves[0].X) != 4 {
			t.Fatalf("got %+v", states)
		}
		follows(t, "feed", states[0].Curves[0].X, states[0].Curves[0].Y, func(time float64) float64 { return 3 * time })
		follows(t, "A", states[1].Curves[0].X, states[1].Curves[0].Y, func(time float64) float64 { return 1 + 1.5*time*time })
	}
	tk := testkit.Must(tasktest.Load(t, "variables: {time: [1, 9]}\node: {to: time, states: {A: {start: 0, rate: 2}}}\nmaximize: A", nil))
	c := livePicture(t, tk, 3).States[0].Curves[0]
	follows(t, "a state whose time has no name", c.X, c.Y, func(time float64) float64 { return 2 * time })
}
