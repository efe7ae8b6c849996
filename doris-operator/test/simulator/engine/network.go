package engine

import (
	"context"
	"errors"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"

	"google.golang.org/grpc/test/bufconn"
)

const connectionBufferBytes = 8 << 10

// Writes is a hook around each change that arrives over a connection. effect describes the change, and write performs
// it. If the hook returns an error of its own, the connection breaks without an answer.
type Writes func(effect string, write func() error) error

// Network opens connections to the simulator's nodes. The connections are in memory.
type Network struct {
	Sim *Sim
	// Writes may be nil.
	Writes Writes
}

// Dial is Network.Dial without a hook for writes.
func (s *Sim) Dial(ctx context.Context, address string) (net.Conn, error) {
	return Network{Sim: s}.Dial(ctx, address)
}

// Dial connects to a port of a running node. If the host is the name of a Service, it must include the namespace.
func (n Network) Dial(ctx context.Context, address string) (net.Conn, error) {
	n.Sim.mu.Lock()
	proc, portKey, err := n.Sim.resolve("", address)
	n.Sim.mu.Unlock()

	if err != nil {
		return nil, err
	}

	// Each connection has a server of its own.
	listener := &singleUseListener{Listener: bufconn.Listen(connectionBufferBytes)}

	if portKey == queryPortKey {
		go n.serveSQL(proc, listener)
	} else {
		go n.serveHTTP(proc, portKey, listener)
	}

	conn, err := listener.DialContext(ctx)
	_ = listener.Close()

	return conn, err
}

// write performs a change, through the hook if there is one.
func (n Network) write(effect string, change func() error) error {
	if n.Writes == nil {
		return change()
	}

	return n.Writes(effect, change)
}

// singleUseListener accepts only one connection, so that a server's accept loop ends as soon as it has that.
type singleUseListener struct {
	*bufconn.Listener

	used atomic.Bool
}

func (l *singleUseListener) Accept() (net.Conn, error) {
	wasUsed := l.used.Swap(true)
	if wasUsed {
		return nil, net.ErrClosed
	}

	return l.Listener.Accept()
}

// reach simulates a call from one container to another. It fails unless the address leads to the port that the
// other container has under portKey in its conf.
func (s *Sim) reach(caller *process, address, portKey string) (*process, error) {
	proc, foundKey, err := s.resolve(caller.Namespace, address)
	if err != nil {
		return nil, err
	}

	if foundKey != portKey || slices.Contains(caller.Unreachable, address) {
		return nil, errors.New(address + " does not answer")
	}

	return proc, nil
}

// resolve returns a process that serves an address, and the key of that port in the process's conf. namespace is
// the caller's, for the name of a Service that has none.
func (s *Sim) resolve(namespace, address string) (*process, string, error) {
	for _, endpoint := range s.endpointsOf(namespace, address) {
		for _, proc := range s.processes {
			if !proc.serving || proc.IP != endpoint.IP {
				continue
			}

			for portKey, port := range proc.ports {
				if port == endpoint.Port {
					return proc, portKey, nil
				}
			}
		}
	}

	return nil, "", &net.OpError{
		Op:  "dial " + address,
		Net: "tcp",
		Err: os.NewSyscallError("connect", syscall.ECONNREFUSED),
	}
}

// endpointsOf returns where an address leads. Its host is a pod's IP address, a pod's DNS name, or a Service's name.
func (s *Sim) endpointsOf(namespace, address string) []Endpoint {
	host, digits, _ := net.SplitHostPort(address)
	port, _ := strconv.Atoi(digits)

	var endpoints []Endpoint

	for _, proc := range s.processes {
		if proc.hasHost(host) {
			endpoints = append(endpoints, Endpoint{IP: proc.IP, Port: port})
		}
	}

	isIP := net.ParseIP(host) != nil
	if len(endpoints) > 0 || isIP {
		return endpoints
	}

	// A Service's name begins with NAME or NAME.NAMESPACE.
	labels := strings.Split(host, ".")
	if len(labels) > 1 && labels[1] != "" {
		namespace = labels[1]
	}

	return s.Services(namespace, labels[0], port)
}

// hasHost reports whether a host is the container's IP address or its DNS name. The name may be shortened to
// POD.SERVICE.NAMESPACE.
func (c Container) hasHost(host string) bool {
	if host == c.IP || host == c.FQDN {
		return true
	}

	includesNamespace := strings.Count(host, ".") >= 2

	return includesNamespace && strings.HasPrefix(c.FQDN, host+".")
}
