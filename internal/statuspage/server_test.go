package statuspage

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/skerry-ea/skerry/internal/convergence"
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

func TestChart(t *testing.T) {
	for want, objectives := range map[string][]float64{
		"M0.0 0.0":                         {5},
		"M0.0 0.0H300.0V100.0H600.0V200.0": {1e4, 1, 1e-4},
		"M0.0 200.0H300.0V100.0H600.0V0.0": {-1.5e308, 0, 1.5e308},
	} {
		var history []convergence.Sample
		for i, objective := range objectives {
			history = append(history, convergence.Sample{Seconds: float64(i), Objective: objective})
		}
		if got := newChart(history).Path; got != want {
			t.Errorf("%v: %s, want %s", objectives, got, want)
		}
	}
}

func TestProbesAreOpen(t *testing.T) {
	for _, ready := range []bool{false, true} {
		h := handler(Config{Token: "secret", Ready: func() bool { return ready }, Snapshot: func() Snapshot { return Snapshot{} }}, false)
		for path, want := range map[string]int{"/healthz": 200, "/readyz": map[bool]int{false: 503, true: 200}[ready], "/": 401, "/api/v1/status": 401} {
			response := httptest.NewRecorder()
			if h.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil)); response.Code != want {
				t.Errorf("%s: %d, want %d", path, response.Code, want)
			}
		}
	}
}
