package core

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func breakDown() { panic("a bad run") }

func TestAPanicInAGroupIsCaughtWithItsStack(t *testing.T) {
	othersEnd := false
	err := Catch(func() error {
		var group Group
		group.Go(breakDown)
		group.Go(func() { othersEnd = true })
		group.Wait()
		return nil
	})
	if crash, ok := errors.AsType[*Crash](err); !ok || crash.Value != "a bad run" || !strings.Contains(string(crash.Stack), "breakDown") || !othersEnd {
		t.Errorf("got %v", err)
	}
	if err := Catch(func() error { return io.EOF }); !errors.Is(err, io.EOF) {
		t.Errorf("a plain error became %v", err)
	}
}
