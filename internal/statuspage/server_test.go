package statuspage

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestGuard(t *testing.T) {
	for _, c := range []struct {
		onLoopback          bool
		host, authorization string
		want                int
	}{
		{true, "127.0.0.1:80", "", 200}, {true, "localhost", "", 200}, {true, "[::1]:80", "", 200},
		{true, "rebound.example", "", 403}, {true, "localhost.example:80", "", 403},
		{false, "localhost", "", 401}, {false, "node", "Bearer wrong", 401}, {false, "node", "Bearer ", 401},
		{false, "node", "Bearer secret", 200}, {false, "node", "Basic bWU6c2VjcmV0", 200},
	} {
		request, response := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
		request.Host = c.host
		request.Header.Set("Authorization", c.authorization)
		guard(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}), "secret", c.onLoopback).ServeHTTP(response, request)
		if response.Code != c.want {
			t.Errorf("%+v: %d", c, response.Code)
		}
	}
}

func TestProbesAreOpen(t *testing.T) {
	for _, ready := range []bool{false, true} {
		h := handler(Config{Token: "secret", Ready: func() bool { return ready }, Snapshot: func() Snapshot { return Snapshot{} }}, false, nil)
		for path, want := range map[string]int{"/healthz": 200, "/readyz": map[bool]int{false: 503, true: 200}[ready], "/": 401, "/api/v1/status": 401} {
			response := httptest.NewRecorder()
			if h.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil)); response.Code != want {
				t.Errorf("%s: %d, want %d", path, response.Code, want)
			}
		}
	}
}
