package symbols

import (
	"errors"
	"fmt"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/spec"
)

// Errorf returns an error in the value of a key of the run file, for Locate.
func Errorf(key, format string, args ...any) error {
	return &formula.Error{Key: key, Message: fmt.Sprintf(format, args...)}
}

// Locate points a formula's error at its place in the run file.
func Locate(run *spec.Run, err error) error {
	if fault := (*formula.Error)(nil); errors.As(err, &fault) {
		located := run.ErrorAt(fault.Key, fault.Offset, fault.Message)
		if located.File == "" {
			located.Message = fault.Error()
		}
		return located
	}
	return err
}
