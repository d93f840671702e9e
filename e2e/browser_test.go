package e2e

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/testkit"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of the pages that the tests open")

// browser is a tab of headless Chromium, which can reach only loopback and files.
type browser struct {
	t       *testing.T
	ctx     context.Context
	console output
}

func startBrowser(t *testing.T, further ...chromedp.ExecAllocatorOption) *browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium has none for root.
	}
	ctx, expire := context.WithTimeout(context.Background(), 10*time.Minute)
	ctx, quit := chromedp.NewExecAllocator(ctx, append(options, further...)...)
	ctx, closeTab := chromedp.NewContext(ctx)
	var listener sync.WaitGroup
	t.Cleanup(func() {
		closeTab()
		quit()
		expire()
		listener.Wait()
	})
	b := &browser{t: t, ctx: ctx}
	b.do(chromedp.EmulateViewport(1200, 800))
	messages := chromedp.Console(ctx)
	listener.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.Type != chromedp.ConsoleDebug { // Such as advice, or a remark that a busy machine drew slowly.
				fmt.Fprintln(&b.console, message.Text)
			}
		}
	})
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatalf("Chromium: %v\n%s", err, &b.console)
	}
}

// value is that of a JavaScript expression, as text.
func (b *browser) value(expression string) string {
	b.t.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		b.t.Fatalf("%s: %v\n%s", expression, err, &b.console)
	}
	return text
}

func (b *browser) until(expression string) {
	b.t.Helper()
	testkit.Eventually(b.t, expression, func() bool {
		if strings.Contains(b.console.String(), "Error") {
			b.t.Fatalf("waiting until %s, the console says\n%s", expression, &b.console)
		}
		time.Sleep(50 * time.Millisecond)
		return b.value("Boolean("+expression+")") == "true"
	})
}

// shows waits until the first element that a selector finds is visible, and holds a phrase.
func (b *browser) shows(selector, phrase string) {
	b.t.Helper()
	b.until(fmt.Sprintf("(e => e?.checkVisibility() && e.textContent.includes(%q))(document.querySelector(%q))", phrase, selector))
}

// consoleIsClean fails on any message so far, but those that hold an expected phrase.
func (b *browser) consoleIsClean(expected ...string) {
	b.t.Helper()
	const mark = "the end of the test"
	b.value(fmt.Sprintf("console.log(%q)", mark))
	testkit.Eventually(b.t, "the console is read", func() bool { return strings.Contains(b.console.String(), mark) })
	for line := range strings.Lines(b.console.String()) {
		if !slices.ContainsFunc(append(expected, mark), func(phrase string) bool { return strings.Contains(line, phrase) }) {
			b.t.Errorf("the console says %s", line)
		}
	}
}

// open shows the report of a made-up run.
func (b *browser) open(s statuspage.Snapshot) {
	b.t.Helper()
	var report bytes.Buffer
	testkit.Check(b.t, statuspage.WriteReport(&report, s))
	b.do(chromedp.Navigate("file://" + writeFile(b.t, "report.html", report.Bytes())))
}

// prints checks the text of the page as a PDF, whatever its lines and spaces.
func (b *browser) prints(phrases ...string) {
	b.t.Helper()
	reader := exec.Command("pdftotext", "-raw", "-", "-")
	reader.Stdin = bytes.NewReader(testkit.Must(chromedp.Run(b.ctx, chromedp.PrintToPDF())))
	text := string(testkit.Must(reader.Output()))
	joined := func(text string) string { return strings.Join(strings.Fields(text), "") }
	all := joined(text)
	for _, phrase := range phrases {
		if !strings.Contains(all, joined(phrase)) {
			b.t.Fatalf("the PDF lacks %q:\n%.3000s", phrase, text)
		}
	}
}

func (b *browser) screenshot(name string) {
	if *screenshots != "" {
		picture := testkit.Must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100)))
		testkit.Check(b.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o600))
	}
}
