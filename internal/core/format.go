package core

import (
	"crypto/sha256"
	"fmt"
)

// FormatError says that something stored or sent is from another version of Skerry.
type FormatError struct {
	What         string
	Found, Known int
}

func (e FormatError) Error() string {
	return fmt.Sprintf("%s has format %d; this build reads format %d", e.What, e.Found, e.Known)
}

// CheckFormat refuses data unless its first byte is the known format.
func CheckFormat(what string, data []byte, known int) error {
	if len(data) == 0 {
		return fmt.Errorf("%s is empty", what)
	} else if int(data[0]) != known {
		return FormatError{what, int(data[0]), known}
	}
	return nil
}

// Checksum is the SHA-256 of data, in hexadecimal.
func Checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
