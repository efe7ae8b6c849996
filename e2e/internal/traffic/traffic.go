// Package traffic keeps an etcd cluster busy with concurrent clients, and judges what they saw.
//
// The clients read, write and compare-and-swap a few shared registers, which tests linearizability,
// and add keys to a ledger, where none may go missing.
package traffic

import (
	"context"
	"crypto/tls"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

const (
	clients   = 4
	registers = 3

	registerPrefix = "register/"
	ledgerPrefix   = "ledger/"
	ledgerEnd      = "ledger0"

	// A client moves to the next member after this many requests, so that all of them are heard.
	requestsPerVisit = 40
	pause            = 50 * time.Millisecond
	timeout          = 2 * time.Second
)

// Traffic is a set of running clients.
type Traffic struct {
	addresses []string
	tls       *tls.Config
	stop      context.CancelFunc
	running   sync.WaitGroup

	mu      sync.Mutex
	history History
}

// Start starts clients that take turns at the addresses, skipping those that do not serve. They run
// until Stop, or until ctx ends.
func Start(ctx context.Context, addresses []string, config *tls.Config) *Traffic {
	t := &Traffic{addresses: addresses, tls: config}
	ctx, t.stop = context.WithCancel(ctx)
	for id := range clients {
		c := &client{traffic: t, id: id, known: map[string]string{}}
		t.running.Go(func() { c.run(ctx) })
	}

	return t
}

// Stop ends the clients and waits for them.
func (t *Traffic) Stop() {
	t.stop()
	t.running.Wait()
}

// History returns what has happened so far.
func (t *Traffic) History() History {
	t.mu.Lock()
	defer t.mu.Unlock()

	return slices.Clone(t.history)
}

type client struct {
	traffic *Traffic
	id      int
	sent    int
	// known holds the last value that this client saw in each register.
	known map[string]string
}

func (c *client) run(ctx context.Context) {
	for turn := c.id; ctx.Err() == nil; turn++ {
		if member, err := Dial(c.traffic.addresses[turn%len(c.traffic.addresses)], c.traffic.tls); err == nil {
			c.visit(ctx, member)
			member.Close()
		}

		time.Sleep(pause)
	}
}

// visit begins with a read, since a write to a member that is down would have an unknown outcome.
func (c *client) visit(ctx context.Context, member *Member) {
	r := request{key: register()}
	for range requestsPerVisit {
		if !c.send(ctx, member, r) {
			return
		}

		time.Sleep(pause)
		r = c.next()
	}
}

func register() string { return fmt.Sprint(registerPrefix, rand.N(registers)) }

func (c *client) next() request {
	c.sent++
	key := register()
	unique := fmt.Sprintf("%d-%d", c.id, c.sent)
	switch rand.N(4) {
	case 0:
		return request{key: key}
	case 1:
		return request{key: key, write: unique}
	case 2:
		return request{key: key, write: unique, expect: c.known[key]}
	default:
		return request{key: ledgerPrefix + unique, write: unique}
	}
}

func (c *client) send(ctx context.Context, member *Member, r request) bool {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	op := operation{request: r, client: c.id, start: time.Now()}
	seen, header, err := member.do(ctx, r)
	op.seen = seen
	op.cluster = header.GetClusterId()
	op.revision = header.GetRevision()
	op.end = time.Now()
	op.answered = err == nil
	if op.answered {
		c.known[r.key] = r.apply(op.seen)
	}

	c.traffic.mu.Lock()
	defer c.traffic.mu.Unlock()

	c.traffic.history = append(c.traffic.history, op)

	return op.answered
}
