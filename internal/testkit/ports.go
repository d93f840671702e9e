package testkit

import (
	"fmt"
	"math/rand/v2"
	"net"
	"testing"
)

// Systems hand out ports from 32768 upwards to sockets that ask for any, so nothing gets one of these by chance.
const firstPort, portCount = 20000, 10000

// Port returns a TCP port of 127.0.0.1 that is the test's until it ends, whether or not anything listens there.
// Holding the UDP port of the same number keeps other tests off it, in this process and in others.
func Port(t testing.TB) int {
	t.Helper()
	for range 100 {
		port := firstPort + rand.IntN(portCount)
		hold, err := net.ListenPacket("udp", Address(port))
		if err != nil {
			continue
		}
		t.Cleanup(func() { _ = hold.Close() })
		if listener, err := net.Listen("tcp", Address(port)); err == nil {
			Check(t, listener.Close())
			return port
		}
	}
	t.Fatal("no port is free")
	return 0
}

// Address is that of a port on 127.0.0.1.
func Address(port int) string { return fmt.Sprint("127.0.0.1:", port) }
