package serve

import (
	"crypto/tls"
	"io"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/internal/terminal"
	"github.com/skerry-ea/skerry/spec"
)

// Config is what a coordinator is started with.
type Config struct {
	Run             *spec.Run // nil for a server
	Islands         *int      // to start here; nil to suit the devices
	Device          string    // for those islands
	Out             string    // empty for a new folder under runs/
	CheckpointEvery time.Duration
	Linger          time.Duration // the longest wait, after the end, for some island to hear of it

	Access     grid.Access // with no URL, NATS is embedded and the certificate is the server's
	Replicas   int
	Domain     string // of JetStream, under --nats
	Listen     string // for the embedded server
	Advertise  string // how others reach this machine
	GossipPort int
	HTTP       string // empty for DefaultHTTP, or if that is taken, a free port

	Turn         time.Duration // for which a server lets a run keep its islands while others wait
	AllowCommand bool          // a server's own islands start the programs that runs name

	Args     []string // the command as typed
	Progress io.Writer
	LogJSON  bool // give Progress the log, in place of text for people
}

// newLog makes the log, which goes to a file, and the display for people.
func (c Config) newLog(file io.Writer) (*zap.Logger, *terminal.Display) {
	if c.LogJSON {
		return cli.NewLog(io.MultiWriter(c.Progress, file)), terminal.NewDisplay(io.Discard)
	}
	return cli.NewLog(file), terminal.NewDisplay(c.Progress)
}

// host is what the NATS and HTTP servers are made from, for one run or for a queue.
type host struct {
	Config
	address   address
	tls       *tls.Config
	out       *runfolder.Folder
	tokenFile string // empty if the token was given
	log       *zap.Logger
}

func (h *host) checkAddresses() (err error) {
	if h.address, err = parseAddress(h.Listen, h.Advertise); err != nil {
		return err
	}
	h.tls, err = serverTLS(h.Access)
	return err
}

// findToken takes the folder's token, unless one was given.
func (h *host) findToken() (err error) {
	if h.Access.Token == "" {
		h.tokenFile = h.out.TokenFile()
		h.Access.Token, err = h.out.Token()
	}
	return err
}
