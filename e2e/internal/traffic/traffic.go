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
	clientCount   = 4
	registerCount = 3

	registerPrefix = "register/"
	ledgerPrefix   = "ledger/"
	// ledgerEnd is the first key after all those with ledgerPrefix.
	ledgerEnd = "ledger0"

	// A client moves to the next member after this many requests, so that the history covers every member.
	requestsPerVisit = 40
	requestInterval  = 50 * time.Millisecond
	requestTimeout   = 2 * time.Second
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

	for id := range clientCount {
		worker := &client{traffic: t, id: id, lastSeen: map[string]string{}}
		t.running.Go(func() { worker.run(ctx) })
	}

	return t
}

// Stop ends the clients and waits for them.
func (t *Traffic) Stop() {
	t.stop()
	t.running.Wait()
}

// History returns a copy of all the operations so far.
func (t *Traffic) History() History {
	t.mu.Lock()
	defer t.mu.Unlock()

	return slices.Clone(t.history)
}

func (t *Traffic) record(op operation) {
	t.mu.Lock()
	defer t.mu.Unlock()

	t.history = append(t.history, op)
}

type client struct {
	traffic *Traffic
	id      int
	sent    int
	// lastSeen holds the last value that this client saw in each register.
	lastSeen map[string]string
}

func (c *client) run(ctx context.Context) {
	addresses := c.traffic.addresses

	// Each client starts at another member.
	for turn := c.id; ctx.Err() == nil; turn++ {
		c.visit(ctx, addresses[turn%len(addresses)])
		time.Sleep(requestInterval)
	}
}

// visit sends requests to one member, until one fails or requestsPerVisit have been sent.
func (c *client) visit(ctx context.Context, address string) {
	member, err := Dial(address, c.traffic.tls)
	if err != nil {
		return
	}
	defer member.Close()

	// The first request is a read, because a write to a member that is down would have an unknown outcome.
	req := request{key: randomRegister()}

	for range requestsPerVisit {
		if err := c.send(ctx, member, req); err != nil {
			return
		}

		time.Sleep(requestInterval)

		req = c.nextRequest()
	}
}

func randomRegister() string { return fmt.Sprint(registerPrefix, rand.N(registerCount)) }

// nextRequest picks one of four kinds of request at random.
func (c *client) nextRequest() request {
	c.sent++

	key := randomRegister()
	unique := fmt.Sprintf("%d-%d", c.id, c.sent)

	switch rand.N(4) {
	case 0: // Read a register.
		return request{key: key}
	case 1: // Write a register.
		return request{key: key, write: unique}
	case 2: // Compare and swap a register.
		return request{key: key, write: unique, expect: c.lastSeen[key]}
	default: // Add a key to the ledger.
		return request{key: ledgerPrefix + unique, write: unique}
	}
}

// send sends a request once, and records it in the history whether or not it is answered.
func (c *client) send(ctx context.Context, member *Member, req request) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()

	op := operation{request: req, client: c.id, start: time.Now()}
	seen, header, err := member.do(ctx, req)
	op.end = time.Now()

	if err != nil {
		c.traffic.record(op)
		return err
	}

	op.answered = true
	op.seen = seen
	op.cluster = header.GetClusterId()
	op.revision = header.GetRevision()
	c.traffic.record(op)

	c.lastSeen[req.key] = req.apply(seen)

	return nil
}
