package statuspage

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
)

//go:embed web
var web embed.FS

// page is the one file that both the live page and a report are.
type page struct{ style, body, script, policy string }

// cards are the parts of the page, in order. Each has its markup, script and any style in web/cards.
var cards = []string{"problem", "tradeoff", "runs", "answer", "discovery", "picture", "statistics", "trials", "progress", "islands"}

var thePage = sync.OnceValue(func() page {
	ofCards := func(extension string) (text string) {
		for _, card := range cards {
			text += webFiles("cards/" + card + extension)
		}
		return text
	}
	return newPage(
		webFiles("vendor/uPlot.min.css", "style.css")+ofCards(".css"),
		strings.Replace(webFiles("body.html"), "<!-- cards -->", ofCards(".html"), 1),
		"/* uPlot: "+webFiles("vendor/uPlot.LICENSE")+"*/\n"+
			webFiles("vendor/uPlot.iife.min.js", "dom.js", "numbers.js", "charts.js", "axes.js")+ofCards(".js")+webFiles("verdict.js", "print.js", "follow.js", "main.js"))
})

func webFiles(names ...string) (text string) {
	for _, name := range names {
		file, _ := web.ReadFile("web/" + name) // Only a card's style can be missing.
		text += string(file) + "\n"
	}
	return text
}

// newPage gives a page the policy that allows just its own style and script.
func newPage(style, body, script string) page {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return page{style, body, script, fmt.Sprintf(
		"default-src 'none'; script-src %s; style-src %s; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'", hash(script), hash(style))}
}

// A page's view stands between these, if it is inside the page.
const dataStart, dataEnd = `<script type="application/json" id="report">`, "</script>\n"

func (p page) write(to io.Writer, data string) error {
	_, err := fmt.Fprintf(to, `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="%s">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Skerry</title>
<link rel="icon" href="data:,">
<style>%s</style>
</head>
<body>
%s%s<script>%s</script>
</body>
</html>
`, p.policy, p.style, p.body, data, p.script)
	return err
}

// WriteReport writes the page with a snapshot inside it, so that it needs no server.
func WriteReport(to io.Writer, s Snapshot) error {
	v := viewOf(s, true)
	v.Listing = listingOf(s)
	data, err := json.Marshal(v) // It writes < as \u003c, so no text can end the element.
	if err != nil {
		return err
	}
	return thePage().write(to, dataStart+string(data)+dataEnd)
}
