package grid

import (
	"errors"
	"net/url"
	"regexp"
	"strings"

	"github.com/spf13/pflag"

	"github.com/skerry-ea/skerry/internal/core"
)

// Access is how to reach NATS.
type Access struct {
	URL   string // or several, with commas
	Token Token

	User, Password string // for an outside server; a password alone is that server's token

	// Files, each of them optional.
	Credentials, PasswordFile, CA, Certificate, Key string
}

// AddFlags lets a command set the files.
func (a *Access) AddFlags(flags *pflag.FlagSet, certificateUse string) {
	flags.StringVar(&a.Credentials, "creds", "", "NATS credentials file, for an outside server")
	flags.StringVar(&a.PasswordFile, "password-file", "", "file with the password for an outside server, in place of "+core.PasswordVariable)
	flags.StringVar(&a.CA, "tls-ca", "", "PEM file of the authority that signed the NATS server's certificate")
	flags.StringVar(&a.Certificate, "tls-cert", "", "PEM file of "+certificateUse)
	flags.StringVar(&a.Key, "tls-key", "", "PEM file of the key for --tls-cert")
}

// checkURLs refuses a list of URLs in which a password cannot be told from the
// rest. It reads the list as nats.go does, and its error quotes none of it.
func checkURLs(urls string) error {
	for one := range strings.SplitSeq(urls, ",") {
		one = strings.TrimSpace(one)
		if !strings.Contains(one, "://") {
			one = "nats://" + one
		}
		if u, err := url.Parse(one); err != nil || strings.Contains(u.Opaque+u.Path+u.RawQuery+u.Fragment, "@") {
			return errors.New("a NATS address is nats://HOST:PORT or nats://USER:PASSWORD@HOST:PORT, with a password's punctuation escaped, as %2F for /")
		}
	}
	return nil
}

const redacted = "…@"

var userInfo = regexp.MustCompile(`(^|//|\s)[^/\s]*@`)

// Redact takes the passwords out of URLs that have passed checkURLs.
func Redact(urls string) string { return userInfo.ReplaceAllString(urls, "${1}"+redacted) }
