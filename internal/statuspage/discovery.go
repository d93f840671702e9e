package statuspage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/core"
)

// discovery is a discovered model, and the front that it is on.
type discovery struct {
	Model   string     `json:"model"`
	Classes []string   `json:"classes"`
	Front   core.Front `json:"front,omitempty"`
}

func discoveryOf(s Snapshot) *discovery {
	m := s.Result.Model
	if m == nil {
		return nil
	}
	var text strings.Builder
	for _, d := range slices.Concat(m.Let, m.Outputs) {
		fmt.Fprintf(&text, "%s = %s\n", d.Name, d.Formula)
	}
	shown := &discovery{Model: text.String()}
	for _, d := range m.Outputs {
		shown.Classes = append(shown.Classes, d.Name)
	}
	for _, entry := range s.Front {
		shown.Front = append(shown.Front, core.Entry{Size: entry.Size, Error: entry.Error})
	}
	return shown
}
