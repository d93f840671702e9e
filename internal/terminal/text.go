package terminal

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
)

// WriteNote writes a note, with any further lines set in below the first.
func WriteNote(to io.Writer, note string) {
	label := "note:"
	for line := range strings.Lines(note) {
		fmt.Fprintf(to, "%-5s %s\n", label, Printable(strings.TrimRight(line, "\r\n")))
		label = ""
	}
}

// Printable writes as escapes, such as \x1b, the characters that a terminal would act on.
func Printable(text string) string {
	var safe strings.Builder
	for _, c := range text {
		if unicode.In(c, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(c), "'"))
		} else {
			safe.WriteRune(c)
		}
	}
	return safe.String()
}
