package core

// The environment variables that give access to a run. A user's program never sees them.
const (
	TokenVariable = "SKERRY_TOKEN"
	URLVariable   = "SKERRY_LOCAL_URL" // gives a local island its URL, which may hold a password
)
