package localetcd

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Dial connects to the local etcd. It reads the certificates on every call, so it picks up renewed ones.
func (s Settings) Dial(options ...grpc.DialOption) (*grpc.ClientConn, error) {
	tlsConfig, err := loadTLSConfig(s.Config.Credentials)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCredentials, err)
	}

	return dial(s.localClientAddress(), tlsConfig, options...)
}

func (s Settings) localClientAddress() string {
	return net.JoinHostPort(s.localHost(), strconv.Itoa(int(s.Config.Client.Port)))
}

// peerCredentials returns the files with which this member calls its peers.
func (s Settings) peerCredentials() *member.CredentialFiles {
	peer := s.Shared.peer

	return &member.CredentialFiles{CA: peer.CA, ServerCert: peer.Cert, Cert: peer.Cert, Key: peer.Key}
}

// dial returns a plain gRPC connection to one address, with TLS unless tlsConfig is nil.
func dial(address string, tlsConfig *tls.Config, options ...grpc.DialOption) (*grpc.ClientConn, error) {
	transport := insecure.NewCredentials()
	if tlsConfig != nil {
		transport = credentials.NewTLS(tlsConfig)
	}

	options = append(options, grpc.WithTransportCredentials(transport), grpc.WithNoProxy())

	return grpc.NewClient("passthrough:///"+address, options...)
}

// httpGet returns the body at url. It uses no proxy, follows no redirect and keeps no connection.
func httpGet(ctx context.Context, url string, tlsConfig *tls.Config) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}

	transport := &http.Transport{TLSClientConfig: tlsConfig, DisableKeepAlives: true}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()

	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("GET %s: %s", url, response.Status)
	}

	return io.ReadAll(response.Body)
}

// loadTLSConfig reads the certificates. It returns nil, which means no TLS, if files is nil.
func loadTLSConfig(files *member.CredentialFiles) (*tls.Config, error) {
	if files == nil {
		return nil, nil
	}

	ca, err := os.ReadFile(files.CA)
	if err != nil {
		return nil, err
	}

	serverCert, err := os.ReadFile(files.ServerCert)
	if err != nil {
		return nil, err
	}

	cert, err := os.ReadFile(files.Cert)
	if err != nil {
		return nil, err
	}

	key, err := os.ReadFile(files.Key)
	if err != nil {
		return nil, err
	}

	return member.Credentials{CA: ca, ServerCert: serverCert, Cert: cert, Key: key}.TLSConfig()
}
