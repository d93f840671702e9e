package trials

// Listing is a run's trials at one moment, for a person to read. It never changes.
type Listing struct {
	Total, Failed, UnderWay int64

	// Trials are all of them up to MostListed, by number. Of more, they are the best, the latest, and an even sample of the rest.
	Trials []Trial
}

// MostListed is the most trials in a Listing.
const MostListed = 2000
