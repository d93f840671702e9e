package simulator

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/skerry-ea/skerry/internal/testkit"
)

const slowly = "sleep 0.05; echo $x" // A slow simulation.

func script(text string) []string { return []string{"sh", "-c", text} }

// behindPipe makes a command take its input at once, as it does behind ssh.
func behindPipe(command []string) []string { return script("cat | { " + command[2] + "\n}") }

func withBanner(command []string) []string { return script("echo 0; " + command[2]) }

func TestAStrayNumberAtTheFirstPointIsNoReply(t *testing.T) {
	t.Parallel()
	for name, command := range map[string][]string{
		"with the reply":    kept(`printf '1\n2\n'`),
		"long before it":    kept("echo 0; " + slowly),
		"with a log":        kept("echo 0; sleep 0.01; echo 0; echo solving; " + slowly),
		"before an exit":    kept("echo 0; " + slowly + "; exit"),
		"as a banner":       withBanner(kept(slowly)),
		"with nothing read": script("echo 1; echo 1"),
		"as an object":      kept(`echo '{"cost": 0}'; ` + slowly),
	} {
		for _, command := range [][]string{command, behindPipe(command)} {
			if _, err := Try(t.Context(), Config{Command: command}, at(1)); !errors.Is(err, ErrOutOfStep) {
				t.Errorf("a number %s gave %v from %q", name, err, command)
			}
		}
	}
	wantError(t, failure(t, open(t, Config{Command: []string{"echo", "1"}}), 1), "before it had read the point")
}

// firstFault evaluates the points, checks the replies, and returns the first error.
func firstFault(t *testing.T, p *Pool, points ...float64) error {
	for _, x := range points {
		if err := failure(t, p, x); err != nil {
			return err
		}
	}
	return p.CheckReplies(t.Context())
}

func TestAStrayNumberAtALaterPointIsFound(t *testing.T) {
	t.Parallel()
	command := kept("[ $x = 4 ] && echo 0; " + slowly)
	for _, command := range [][]string{command, behindPipe(command)} {
		wantError(t, firstFault(t, open(t, Config{Command: command}), 1, 2, 4, 5), "out of step", "standard error")
		testkit.Check(t, firstFault(t, open(t, Config{Command: command}), 1, 2, 3))
	}
}

func TestABannerIsFoundThoughTheFirstPointNeverEnds(t *testing.T) {
	t.Parallel()
	command := behindPipe(withBanner(kept("[ $x = 1 ] && exit 3; " + slowly)))
	p := open(t, Config{Command: command})
	var err error
	for x := 1.0; x <= 1+recheckAfter && !errors.Is(err, ErrOutOfStep); x++ {
		err = failure(t, p, x)
	}
	wantError(t, err, "out of step")

	p = open(t, Config{Command: kept("echo 0; sleep 600"), Timeout: 5 * time.Second}) // That includes its start.
	wantError(t, firstFault(t, p, 1, 2, 3), "out of step", "`timeout`")
}

func TestANumberBetweenPointsIsNoticedBehindAPipe(t *testing.T) {
	p := open(t, Config{Command: behindPipe(kept(`echo $x; [ $x = 1 ] && continue; until [ -e go ]; do sleep 0.01; done; echo 99; echo > strayed`))})
	wantCost(t, p, 1, 1)
	wantCost(t, p, 2, 2)
	testkit.Check(t, os.WriteFile(filepath.Join(p.config.Folder, "go"), nil, 0o600))
	awaitWords(t, p.config.Folder, "strayed")
	wantError(t, failure(t, p, 3), "out of step", "99")
}

func TestALogWithTheReplyCostsOnePoint(t *testing.T) {
	p := open(t, Config{Command: kept(`[ $x = 1 ] && x="1\ndone"; printf "$x\n"`)})
	if err := failure(t, p, 1); err == nil || errors.Is(err, ErrOutOfStep) {
		t.Errorf("got %v", err)
	}
	wantCost(t, p, 2, 2)
}

func TestAProgramInStepIsTrustedWhateverItDoesBesides(t *testing.T) {
	t.Parallel()
	echo := kept("echo $x")[2]
	for name, text := range map[string]string{
		"takes each read for a line": `while x=$(dd bs=4096 count=1 2>/dev/null) && [ "$x" ]; do
			case $x in '{'*'}') x=${x#*:}; echo ${x%?};; *) echo nan;; esac; done`,
		"says goodbye":        echo + "; echo done",
		"prints a count":      echo + "; echo 5",
		"answers for ever":    echo + "; yes nan",
		"crashes at the end":  echo + "; exit 1",
		"ignores the end":     echo + "; sleep 600",
		"fails after a reply": kept("echo $x; exit 3")[2],
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := open(t, Config{Command: script(text)})
			for x := range 6 {
				wantCost(t, p, float64(x), float64(x))
			}
			testkit.Check(t, p.CheckReplies(t.Context()))
		})
	}
}

// cutShort evaluates the points 1 and 2, and then sends 3 but ends the wait for it.
func cutShort(t *testing.T, p *Pool) context.Context {
	wantCost(t, p, 1, 1)
	testkit.Check(t, failure(t, p, 2))
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := p.Evaluate(ctx, at(3)); !errors.Is(err, ctx.Err()) || err == nil {
		t.Fatalf("got %v", err)
	}
	return ctx
}

func TestAStrayNumberIsFoundThoughTheLastPointIsCutShort(t *testing.T) {
	t.Parallel()
	const held = "until [ -e go ]; do sleep 0.01; done"
	behind := kept("[ $x = 2 ] && { echo 0; " + held + "; }; echo $x")
	inStep := kept("[ $x = 3 ] && " + held + "; echo $x")
	for _, c := range []struct {
		command []string
		want    error
	}{{behind, ErrOutOfStep}, {behindPipe(behind), ErrOutOfStep}, {inStep, nil}, {behindPipe(inStep), nil}} {
		p := open(t, Config{Command: c.command})
		ended := cutShort(t, p)
		testkit.Check(t, os.WriteFile(filepath.Join(p.config.Folder, "go"), nil, 0o600))
		if err := p.CheckReplies(ended); !errors.Is(err, c.want) {
			t.Errorf("%q gave %v, want %v", c.command, err, c.want)
		}
	}
}

func TestTheLastCountWaitsOnlyForAProgramThatIsBehind(t *testing.T) {
	t.Parallel()
	p := open(t, Config{Command: kept("[ $x = 3 ] && sleep 6000; echo $x"), Timeout: time.Hour})
	cutShort(t, p)
	testkit.Check(t, p.CheckReplies(t.Context()))

	p = open(t, Config{Command: kept("[ $x = 2 ] && { echo 0; sleep 4; }; echo $x"), Timeout: time.Hour})
	cutShort(t, p)
	wantError(t, p.CheckReplies(t.Context()), "out of step")
}
