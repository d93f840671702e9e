package serve

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/grid"
)

// givenCertificate is that of --tls-cert, or nil.
func givenCertificate(a grid.Access) (*tls.Certificate, error) {
	if a.Certificate == "" && a.Key == "" {
		return nil, nil
	}
	pair, err := tls.LoadX509KeyPair(a.Certificate, a.Key)
	if err != nil {
		return nil, cli.Refuse("--tls-cert and --tls-key: %v", err)
	}
	return &pair, nil
}

// serverTLS holds the certificate that the user gave for the embedded server, or is nil.
func serverTLS(a grid.Access) (*tls.Config, error) {
	if a.URL != "" {
		return nil, nil
	}
	pair, err := givenCertificate(a)
	if pair == nil {
		return nil, err
	}
	return &tls.Config{Certificates: []tls.Certificate{*pair}, MinVersion: tls.VersionTLS12}, nil
}

// isTrusted reports whether an island on this machine would accept a certificate for a host, by the authority in a
// file or else by the system's. One that would not can still join by the certificate that is derived from the token.
func isTrusted(certificate tls.Certificate, host, authorityFile string) bool {
	options := x509.VerifyOptions{DNSName: host, Intermediates: x509.NewCertPool()}
	if authorityFile != "" {
		pem, _ := os.ReadFile(authorityFile) // A file that cannot be read holds no certificate.
		options.Roots = x509.NewCertPool()
		options.Roots.AppendCertsFromPEM(pem)
	}
	for _, encoded := range certificate.Certificate[1:] {
		if intermediate, err := x509.ParseCertificate(encoded); err == nil {
			options.Intermediates.AddCert(intermediate)
		}
	}
	_, err := certificate.Leaf.Verify(options)
	return err == nil
}

// givenPageCertificate is the certificate of --tls-cert, or nil. Under --nats that
// is a client's, and serves the page only if it is also valid for a server at host.
func givenPageCertificate(a grid.Access, host string) (*tls.Certificate, error) {
	pair, err := givenCertificate(a)
	if pair == nil {
		return nil, err
	}
	uses := pair.Leaf.ExtKeyUsage
	forServers := len(uses) == 0 || slices.Contains(uses, x509.ExtKeyUsageServerAuth)
	if a.URL != "" && (!forServers || pair.Leaf.VerifyHostname(host) != nil) {
		return nil, nil
	}
	return pair, nil
}

// pageTLS presents the given certificate, unless there is none or the client asks for the self-signed one by name.
func pageTLS(given, selfSigned *tls.Certificate) *tls.Config {
	return &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		if given == nil || hello.ServerName == grid.PageName {
			return selfSigned, nil
		}
		return given, nil
	}}
}

// fingerprint is a certificate's SHA-256, as openssl writes it.
func fingerprint(certificate *x509.Certificate) string {
	return strings.ReplaceAll(fmt.Sprintf("% X", sha256.Sum256(certificate.Raw)), " ", ":")
}
