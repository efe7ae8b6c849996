package agent_test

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

type client struct {
	etcdserverpb.KVClient
	etcdserverpb.ClusterClient
	etcdserverpb.AuthClient
}

func (p *pod) client(security *tls.Config) client {
	p.t.Helper()
	transport := insecure.NewCredentials()
	if security != nil {
		transport = credentials.NewTLS(security)
	}
	// clientv3 would verify the endpoint's address in place of security.ServerName.
	address := net.JoinHostPort(p.address, strconv.Itoa(int(p.config.Client.Port)))
	connection, err := grpc.NewClient("passthrough:///"+address, grpc.WithTransportCredentials(transport), grpc.WithNoProxy())
	p.g.Expect(err).NotTo(HaveOccurred())
	p.t.Cleanup(func() { _ = connection.Close() })
	return client{
		etcdserverpb.NewKVClient(connection), etcdserverpb.NewClusterClient(connection), etcdserverpb.NewAuthClient(connection),
	}
}

// retry repeats a call that an election can interrupt.
func (p *pod) retry(call func(context.Context) error) {
	p.t.Helper()
	p.g.Eventually(func() error {
		ctx, cancel := context.WithTimeout(p.t.Context(), 10*time.Second)
		defer cancel()
		return call(ctx)
	}).Should(Succeed())
}

// marker is in every value, so that a test can find one in a file.
var marker = strings.Repeat("value", 200)

func (p *pod) put(keys int) {
	p.t.Helper()
	client := p.client(nil)
	for i := range keys {
		p.retry(func(ctx context.Context) error {
			_, err := client.Put(ctx, &etcdserverpb.PutRequest{Key: fmt.Append(nil, "key", i), Value: []byte(marker)})
			return err
		})
	}
}

func (p *pod) count() (keys int) {
	p.t.Helper()
	client := p.client(nil)
	p.retry(func(ctx context.Context) error {
		response, err := client.Range(ctx, &etcdserverpb.RangeRequest{Key: []byte{0}, RangeEnd: []byte{0}})
		keys = len(response.GetKvs())
		return err
	})
	return keys
}
