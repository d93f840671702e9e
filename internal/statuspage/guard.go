package statuspage

import (
	"crypto/subtle"
	"net/http"
	"slices"
	"strings"
)

// KeyParameter is the part of the page's address that carries the key.
const KeyParameter = "key"

// guard lets in the holders of the key or the token. It sets no cookie, since a
// browser would send that to every other port of the host.
func guard(next http.Handler, key, token string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", thePage().policy+"; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Referrer-Policy", "no-referrer")
		_, password, _ := r.BasicAuth()
		inAddress := r.URL.Query().Get(KeyParameter)
		opens := func(given string) bool { return isSecret(given, key) || isSecret(given, token) }
		if slices.ContainsFunc([]string{inAddress, bearer(r), password}, opens) {
			next.ServeHTTP(w, r)
			return
		}
		// A page left open from another run must not prompt for a password at each retry.
		if inAddress == "" && bearer(r) == "" {
			w.Header().Set("WWW-Authenticate", `Basic realm="any user name, and the run's key or token"`)
		}
		http.Error(w, "open the address that this run's coordinator printed, or give its key or token as a bearer token or as the password",
			http.StatusUnauthorized)
	})
}

// requireToken guards a route that changes something. A browser adds a remembered
// password to any site's request, but never a bearer token.
func requireToken(token, doing string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !isSecret(bearer(r), token) {
			http.Error(w, doing+" takes the run's token, as a bearer token", http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

func bearer(r *http.Request) string {
	if given, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		return given
	}
	return ""
}

func isSecret(given, secret string) bool {
	return given != "" && subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}
