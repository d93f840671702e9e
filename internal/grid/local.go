package grid

// A coordinator and an island that it has started talk over pipes before they meet on
// NATS: the island sends a Listing as JSON, and gets an Assignment as a gob, which keeps the bytes of paths and secrets.
// A driver is slow to load, and so the process that lists the devices also uses one.

// ListingDescriptor is the file descriptor to which a local island writes its Listing.
const ListingDescriptor = 3

// Listing is the devices that a local island may use, the fastest first.
type Listing struct {
	Chosen []Device // by --device, or by default
	CPUs   []Device
	Advice string // on a GPU that OpenCL cannot see
}

// Device is an OpenCL device, as a coordinator knows it.
type Device struct {
	Index int // as "island devices" has it
	Name  string
	GPU   bool
}

// Assignment is what a local island reads from its standard input. It stops when that closes.
type Assignment struct {
	Access    Access
	Run       string
	Slot      int
	Device    int    // its index
	Cores     int    // for an objective on the host
	Advertise string // the IP address at which others reach this machine
	Log       string // the file to add its output to, if any

	// A guest treats a run's program as an island that joins does: it starts it in its own folder, and only with AllowCommand.
	Guest, AllowCommand bool
}
