package statuspage

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"strings"
)

// guard lets in the holders of the token, and on loopback anyone who asks for
// loopback by name: a web page that has rebound its own name to it does not.
func guard(next http.Handler, token string, onLoopback bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", thePage().policy+"; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		_, password, _ := r.BasicAuth()
		switch {
		case isToken(bearer(r), token) || isToken(password, token) || onLoopback && isLoopback(r.Host):
			next.ServeHTTP(w, r)
		case onLoopback:
			http.Error(w, "ask for localhost or 127.0.0.1", http.StatusForbidden)
		default:
			if bearer(r) == "" {
				w.Header().Set("WWW-Authenticate", `Basic realm="any user name, and the run's token"`)
			}
			http.Error(w, "give the run's token as a bearer token, or as the password", http.StatusUnauthorized)
		}
	})
}

func bearer(r *http.Request) string {
	if given, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		return given
	}
	return ""
}

func isToken(given, token string) bool {
	return given != "" && subtle.ConstantTimeCompare([]byte(given), []byte(token)) == 1
}

func isLoopback(hostPort string) bool {
	host, _, err := net.SplitHostPort(hostPort)
	if err != nil {
		host = strings.Trim(hostPort, "[]")
	}
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
