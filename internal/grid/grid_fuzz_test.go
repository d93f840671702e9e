package grid

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// FuzzMessage signs what it is given, so as to get past the signature.
func FuzzMessage(f *testing.F) {
	for _, seed := range []any{Hello{Slot: new(1)}, Welcome{Leaders: [][]float64{{1}}}, Status{Name: "a"}, Orders{More: true}, nil} {
		f.Add(testkit.Must(json.Marshal(seed)))
	}
	s := sealer("key")
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, message := range []any{new(Hello), new(Welcome), new(Status), new(Orders)} {
			if s.open(body, message) == nil {
				t.Errorf("an unsigned %T was opened", message)
			}
			if s.open(slices.Concat([]byte{messageFormat}, mac(s, body), body), message) != nil {
				continue
			}
			sealed := testkit.Must(s.seal(message))
			if err := s.open(sealed, message); err != nil || !bytes.Equal(sealed, testkit.Must(s.seal(message))) {
				t.Errorf("%+v does not survive being sent on: %v", message, err)
			}
		}
	})
}

func FuzzDecodeProblem(f *testing.F) {
	head := testkit.Must(encodeHead(line(2)))
	f.Add(head)
	f.Add(slices.Concat(head, make([]byte, 2*2*8)))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := DecodeProblem(data)
		if err == nil && 8*p.Data.Rows()*len(p.Data.Columns) > len(data) {
			t.Errorf("%d rows came of %d bytes", p.Data.Rows(), len(data))
		}
	})
}
