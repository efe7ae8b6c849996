package agentpods

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
)

// Client calls one etcd directly.
type Client struct {
	etcdserverpb.KVClient
	etcdserverpb.ClusterClient
	etcdserverpb.AuthClient
	etcdserverpb.LeaseClient
	etcdserverpb.MaintenanceClient
}

func (p *Pod) Client(security *tls.Config) Client {
	p.t.Helper()

	transport := insecure.NewCredentials()
	if security != nil {
		transport = credentials.NewTLS(security)
	}

	// clientv3 would verify the endpoint's address in place of security.ServerName.
	address := net.JoinHostPort(p.Address, strconv.Itoa(int(p.Config.Client.Port)))
	connection, err := grpc.NewClient("passthrough:///"+address, grpc.WithTransportCredentials(transport), grpc.WithNoProxy())
	p.g.Expect(err).NotTo(HaveOccurred())
	p.t.Cleanup(func() { _ = connection.Close() })

	return Client{
		etcdserverpb.NewKVClient(connection), etcdserverpb.NewClusterClient(connection), etcdserverpb.NewAuthClient(connection),
		etcdserverpb.NewLeaseClient(connection), etcdserverpb.NewMaintenanceClient(connection),
	}
}

// Retry repeats a call that an election can interrupt.
func (p *Pod) Retry(call func(context.Context) error) {
	p.t.Helper()

	p.g.Eventually(func() error {
		ctx, cancel := context.WithTimeout(p.t.Context(), 10*time.Second)
		defer cancel()

		return call(ctx)
	}).Should(Succeed())
}

// Marker is in every value, so that a test can find one in a file.
var Marker = strings.Repeat("value", 200)

func (p *Pod) Put(keys int) {
	p.t.Helper()

	client := p.Client(nil)
	for i := range keys {
		p.Retry(func(ctx context.Context) error {
			_, err := client.Put(ctx, &etcdserverpb.PutRequest{Key: fmt.Append(nil, "key", i), Value: []byte(Marker)})
			return err
		})
	}
}

func (p *Pod) Count() (keys int) {
	p.t.Helper()
	client := p.Client(nil)
	p.Retry(func(ctx context.Context) error {
		response, err := client.Range(ctx, &etcdserverpb.RangeRequest{Key: []byte{0}, RangeEnd: []byte{0}})
		keys = len(response.GetKvs())

		return err
	})

	return keys
}
