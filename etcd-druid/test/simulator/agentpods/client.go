package agentpods

import (
	"context"
	"crypto/tls"
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
)

const callTimeout = 10 * time.Second

// Marker is the value of every test key. It is long and unusual, so a test can find it in etcd's files.
var Marker = strings.Repeat("value", 200)

// Client calls one etcd member directly, with no retries.
type Client struct {
	etcdserverpb.KVClient
	etcdserverpb.ClusterClient
	etcdserverpb.AuthClient
	etcdserverpb.LeaseClient
	etcdserverpb.MaintenanceClient
}

// Client connects to the pod's etcd, with TLS unless tlsConfig is nil. The connection closes when the test ends.
func (p *Pod) Client(tlsConfig *tls.Config) Client {
	p.t.Helper()

	transport := insecure.NewCredentials()
	if tlsConfig != nil {
		transport = credentials.NewTLS(tlsConfig)
	}

	// This uses plain gRPC, because etcd's own client would verify the address and not tlsConfig.ServerName.
	target := "passthrough:///" + p.hostPort(p.Config.Client.Port)
	connection, err := grpc.NewClient(target, grpc.WithTransportCredentials(transport), grpc.WithNoProxy())
	p.g.Expect(err).NotTo(HaveOccurred())
	p.t.Cleanup(func() { _ = connection.Close() })

	return Client{
		KVClient:          etcdserverpb.NewKVClient(connection),
		ClusterClient:     etcdserverpb.NewClusterClient(connection),
		AuthClient:        etcdserverpb.NewAuthClient(connection),
		LeaseClient:       etcdserverpb.NewLeaseClient(connection),
		MaintenanceClient: etcdserverpb.NewMaintenanceClient(connection),
	}
}

// Retry repeats a call until it succeeds. Use it for calls that an election can interrupt.
func (p *Pod) Retry(call func(context.Context) error) {
	p.t.Helper()

	p.g.Eventually(func() error {
		ctx, cancel := context.WithTimeout(p.t.Context(), callTimeout)
		defer cancel()

		return call(ctx)
	}).Should(Succeed())
}

// PutKeys writes the keys key0, key1 and so on, each in its own revision. A second call overwrites the same keys.
func (p *Pod) PutKeys(count int) {
	p.t.Helper()

	client := p.Client(nil)
	for i := range count {
		request := &etcdserverpb.PutRequest{Key: fmt.Append(nil, "key", i), Value: []byte(Marker)}

		p.Retry(func(ctx context.Context) error {
			_, err := client.Put(ctx, request)
			return err
		})
	}
}

// CountKeys returns the number of keys in etcd.
func (p *Pod) CountKeys() int {
	p.t.Helper()

	client := p.Client(nil)
	allKeys := &etcdserverpb.RangeRequest{Key: []byte{0}, RangeEnd: []byte{0}}

	var count int
	p.Retry(func(ctx context.Context) error {
		response, err := client.Range(ctx, allKeys)
		count = len(response.GetKvs())

		return err
	})

	return count
}
