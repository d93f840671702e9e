package runfolder

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"strconv"

	"github.com/skerry-ea/skerry/internal/grid"
)

// TokenFile is the file that Token keeps.
func (f *Folder) TokenFile() string { return f.file(tokenFile) }

// Token returns the folder's token, which it makes if there is none.
func (f *Folder) Token() (grid.Token, error) {
	kept, err := os.ReadFile(f.file(tokenFile))
	if token := grid.ParseToken(string(kept)); token != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return token, err
	}
	token := rand.Text()
	return grid.Token(token), f.write(tokenFile, []byte(token+"\n"), 0o600)
}

// SavePageAccess writes what a scraper of the status page needs: its key, and its certificate as PEM.
func (f *Folder) SavePageAccess(key string, certificate []byte) error {
	return together(
		func() error { return f.write(pageKeyFile, []byte(key+"\n"), 0o600) },
		func() error { return f.write(pageCertificateFile, certificate, 0o666) })
}

// SavePagePort records a port that the status page was not sure to get.
func (f *Folder) SavePagePort(port int) error {
	return f.write(pagePortFile, []byte(strconv.Itoa(port)), 0o666)
}

// PagePort is the port that was recorded, or 0.
func (f *Folder) PagePort() int {
	text, _ := os.ReadFile(f.file(pagePortFile)) // There may be none.
	port, _ := strconv.Atoi(string(text))
	return port
}
