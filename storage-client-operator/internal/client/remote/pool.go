package remote

import (
	"sync"
	"time"
)

// sharingPeriod is how long a pool hands out one connection. It is short, so that a provider's new address or key
// is noticed about as soon as without a pool.
const sharingPeriod = 2 * time.Second

// Pool lets the calls for many claims share one TLS handshake. Its zero value is ready for use.
type Pool struct {
	mu sync.Mutex
	// connections are by the whole Provider, so that calls with another CA or pin never share one.
	connections map[Provider]*connection
}

// get returns the shared connection to a provider, and opens one if there is none.
func (p *Pool) get(provider Provider, connect func(Provider) (*connection, error)) (*connection, error) {
	p.mu.Lock()
	defer p.mu.Unlock()

	if conn, exists := p.connections[provider]; exists {
		return conn, nil
	}

	conn, err := connect(provider)
	if err != nil {
		return nil, err
	}

	if p.connections == nil {
		p.connections = map[Provider]*connection{}
	}

	p.connections[provider] = conn
	time.AfterFunc(sharingPeriod, func() { p.retire(conn) })

	return conn, nil
}

// retire stops handing out a connection, and closes it once its last calls must have ended.
func (p *Pool) retire(conn *connection) {
	p.mu.Lock()
	defer p.mu.Unlock()

	delete(p.connections, conn.provider)
	time.AfterFunc(Timeout, conn.close)
}
