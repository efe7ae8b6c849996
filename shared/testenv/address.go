package testenv

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"sync/atomic"
	"testing"
)

// Ports below the ephemeral range are not taken by outgoing connections before the caller listens.
const (
	lowestPort = 20000
	portCount  = 10000
	portTries  = 100
)

var (
	// firstPort is random, so that test programs which run side by side seldom try the same ports.
	firstPort  = rand.Int32N(portCount)
	portsGiven atomic.Int32
)

// FreeAddress is FindFreeAddress within a test.
func FreeAddress(t testing.TB) string {
	t.Helper()

	address, err := FindFreeAddress()
	if err != nil {
		t.Fatal(err)
	}

	return address
}

// FindFreeAddress returns a loopback address on which nothing listens.
func FindFreeAddress() (string, error) {
	for range portTries {
		port := lowestPort + (firstPort+portsGiven.Add(1))%portCount
		address := fmt.Sprint("127.0.0.1:", port)

		listener, err := net.Listen("tcp", address)
		if err == nil && listener.Close() == nil {
			return address, nil
		}
	}

	return "", errors.New("found no free port")
}
