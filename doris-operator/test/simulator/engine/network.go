package engine

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"google.golang.org/grpc/test/bufconn"
)

// Writes performs each change that comes over a connection. If it fails with an error of its own, the
// connection breaks with no answer.
type Writes func(effect string, write func() error) error

// Network is a way into the simulator. Its connections are in memory.
type Network struct {
	Sim    *Sim
	Writes Writes
}

// resolve finds a process that serves an address: a pod's, by IP or name, or a Service's.
func (s *Sim) resolve(namespace, address string) (p *process, key string, err error) {
	host, digits, _ := net.SplitHostPort(address)
	port, _ := strconv.Atoi(digits)
	var endpoints []Endpoint
	for _, p := range s.processes {
		if host == p.IP || strings.Count(host, ".") > 1 && strings.HasPrefix(p.FQDN+".", host+".") || host == p.FQDN {
			endpoints = append(endpoints, Endpoint{p.IP, port})
		}
	}

	if labels := append(strings.Split(host, "."), ""); endpoints == nil && net.ParseIP(host) == nil {
		endpoints = s.Services(cmp.Or(labels[1], namespace), labels[0], port)
	}

	for _, endpoint := range endpoints {
		for _, p := range s.processes {
			for key, open := range p.ports {
				if p.serving && p.IP == endpoint.IP && open == endpoint.Port {
					return p, key, nil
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

// reach is a call from one container to the port that another has under a key of its conf.
func (s *Sim) reach(from *process, address, key string) (*process, error) {
	p, found, err := s.resolve(from.Namespace, address)
	if err == nil && (found != key || slices.Contains(from.Unreachable, address)) {
		return nil, errors.New(address + " does not answer")
	}

	return p, err
}

// Dial connects to a port of a running node, and counts no writes.
func (s *Sim) Dial(ctx context.Context, address string) (net.Conn, error) {
	return Network{Sim: s}.Dial(ctx, address)
}

// Dial connects to a port of a running node. A Service's name must have its namespace.
func (n Network) Dial(ctx context.Context, address string) (net.Conn, error) {
	unlock := n.Sim.lock()
	p, key, err := n.Sim.resolve("", address)
	unlock()

	if err != nil {
		return nil, err
	}

	if n.Writes == nil {
		n.Writes = func(_ string, write func() error) error { return write() }
	}

	const buffer = 8 << 10
	pipe := &oneConnection{Listener: bufconn.Listen(buffer)}
	if key == "query_port" {
		go n.serveSQL(p, pipe)
	} else {
		go n.serveHTTP(p, key, pipe)
	}

	conn, err := pipe.DialContext(ctx)
	_ = pipe.Close()

	return conn, err
}

// oneConnection lets a server's loop end as soon as it has its connection.
type oneConnection struct {
	*bufconn.Listener
	once sync.Once
}

func (l *oneConnection) Accept() (conn net.Conn, err error) {
	err = net.ErrClosed
	l.once.Do(func() { conn, err = l.Listener.Accept() })

	return conn, err
}

// effect is the same in every run, whatever addresses the pods have got.
func (s *Sim) effect(text string) string {
	defer s.lock()()

	for _, p := range s.processes {
		text = strings.ReplaceAll(text, `"`+p.IP+":", `"`+p.Pod+":")
	}

	return text
}
