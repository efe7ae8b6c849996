package remote

import (
	"sync"
	"time"
)

// sharedFor is short, so that a provider's new address or key is noticed about as soon as without sharing.
const sharedFor = 2 * time.Second

// Pool lets the exchanges of many claims share a TLS handshake. Its zero value is ready.
type Pool struct {
	mu   sync.Mutex
	open map[Provider]*connection
}

// borrow returns a connection that is good for one Deadline, and what to call after it. A nil pool shares nothing.
func (p *Pool) borrow(n Client, provider Provider) (c *connection, release func() error, err error) {
	if p == nil {
		c, err = n.connect(provider)
		if err != nil {
			return nil, nil, err
		}

		return c, c.close, nil
	}

	p.mu.Lock()
	defer p.mu.Unlock()

	c = p.open[provider]
	if c == nil {
		c, err = n.connect(provider)
		if err != nil {
			return nil, nil, err
		}

		if p.open == nil {
			p.open = map[Provider]*connection{}
		}

		p.open[provider] = c
		time.AfterFunc(sharedFor, func() { p.retire(c) })
	}

	return c, func() error { return nil }, nil
}

func (p *Pool) retire(c *connection) {
	p.mu.Lock()
	defer p.mu.Unlock()

	delete(p.open, c.provider)
	time.AfterFunc(Timeout, func() { _ = c.close() })
}
