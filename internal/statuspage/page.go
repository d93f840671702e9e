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
	join := func(names ...string) (text string) {
		for _, name := range names {
			file, _ := web.ReadFile("web/" + name) // Only a card's style can be missing.
			text += string(file) + "\n"
		}
		return text
	}
	ofCards := func(extension string) (text string) {
		for _, card := range cards {
			text += join("cards/" + card + extension)
		}
		return text
	}
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	p := page{
		style: join("vendor/uPlot.min.css", "style.css") + ofCards(".css"),
		body:  strings.Replace(join("body.html"), "<!-- cards -->", ofCards(".html"), 1),
		script: "/* uPlot: " + join("vendor/uPlot.LICENSE") + "*/\n" +
			join("vendor/uPlot.iife.min.js", "dom.js", "numbers.js", "charts.js", "axes.js") + ofCards(".js") + join("verdict.js", "print.js", "main.js"),
	}
	p.policy = fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'",
		hash(p.script), hash(p.style))
	return p
})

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
	return thePage().write(to, `<script type="application/json" id="report">`+string(data)+"</script>\n")
}
