package statuspage

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

const onLoopback, elsewhere = "127.0.0.1:1234", "192.0.2.1:1234"

// get hands the routes a plain request, as if from a peer.
func get(ready bool, peer, target, authorization string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(http.MethodGet, target, nil), httptest.NewRecorder()
	request.RemoteAddr = peer
	request.Header.Set("Authorization", authorization)
	handler(Config{Key: "reader", Token: "secret", Ready: func() bool { return ready }, Snapshot: running}, newPacer()).ServeHTTP(response, request)
	return response
}

func TestReadingTakesTheKeyOrTheToken(t *testing.T) {
	for _, path := range []string{"/", "/metrics", "/api/v1/status", "/api/v1/history", "/api/v1/variables", "/api/v1/view"} {
		for _, c := range []struct {
			query, authorization string
			code                 int
			prompts              bool
		}{
			{"", "", 401, true}, {"?key=", "Bearer ", 401, true}, {"", "Basic bWU6d3Jvbmc=", 401, true},
			{"?key=wrong", "", 401, false}, {"", "Bearer wrong", 401, false},
			{"?key=reader", "", 200, false}, {"", "Bearer reader", 200, false}, {"", "Basic bWU6cmVhZGVy", 200, false},
			{"?key=secret", "", 200, false}, {"", "Bearer secret", 200, false}, {"", "Basic bWU6c2VjcmV0", 200, false},
		} {
			response := get(true, onLoopback, path+c.query, c.authorization)
			header := response.Header()
			if response.Code != c.code || (header.Get("WWW-Authenticate") != "") != c.prompts {
				t.Errorf("%s %+v: %d, with %v", path, c, response.Code, header)
			}
			if header.Get("Referrer-Policy") != "no-referrer" || header.Get("Set-Cookie") != "" {
				t.Errorf("%s %+v could pass the key on: %v", path, c, header)
			}
		}
	}
}

func TestAPlainRequestFromElsewhereGetsOnlyAPointer(t *testing.T) {
	for _, path := range []string{"/", "/metrics?key=reader", "/api/v1/status"} {
		response := get(true, elsewhere, "http://node:8740"+path, "Bearer secret")
		if response.Code != 400 || !strings.HasSuffix(response.Body.String(), "use https://node:8740\n") || response.Header().Get("WWW-Authenticate") != "" {
			t.Errorf("%s: %d %s", path, response.Code, response.Body)
		}
	}
}

func TestProbesAreOpen(t *testing.T) {
	for _, ready := range []bool{false, true} {
		for path, want := range map[string]int{"/healthz": 200, "/readyz": map[bool]int{false: 503, true: 200}[ready]} {
			if code := get(ready, elsewhere, path, "").Code; code != want {
				t.Errorf("%s: %d, want %d", path, code, want)
			}
		}
	}
}
