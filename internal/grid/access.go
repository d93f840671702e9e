package grid

import (
	"regexp"

	"github.com/spf13/pflag"
)

// Access is how to reach NATS.
type Access struct {
	URL   string // or several, with commas
	Token Token

	// Files, each of them optional.
	Credentials, CA, Certificate, Key string
}

// AddFlags lets a command set the files.
func (a *Access) AddFlags(flags *pflag.FlagSet, certificateUse string) {
	flags.StringVar(&a.Credentials, "creds", "", "NATS credentials file, for an outside server")
	flags.StringVar(&a.CA, "tls-ca", "", "PEM file of the authority that signed the NATS server's certificate")
	flags.StringVar(&a.Certificate, "tls-cert", "", "PEM file of "+certificateUse)
	flags.StringVar(&a.Key, "tls-key", "", "PEM file of the key for --tls-cert")
}

// Flags are the flags that give another process the same files.
func (a Access) Flags() (flags []string) {
	for _, flag := range [][2]string{{"--creds", a.Credentials}, {"--tls-ca", a.CA}, {"--tls-cert", a.Certificate}, {"--tls-key", a.Key}} {
		if flag[1] != "" {
			flags = append(flags, flag[:]...)
		}
	}
	return flags
}

var userInfo = regexp.MustCompile(`(^|//)[^/ ]*@`)

// Redact takes the passwords out of URLs.
func Redact(urls string) string { return userInfo.ReplaceAllString(urls, "${1}…@") }
