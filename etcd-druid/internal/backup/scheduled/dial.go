package scheduled

import (
	"crypto/tls"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
)

// LoadTLS returns the TLS configuration from a directory that has a file for each key of a client's Secret.
func LoadTLS(dir string) (*tls.Config, error) {
	data := map[string][]byte{}

	for _, key := range []string{source.CAKey, source.CertKey, source.PrivateKeyKey} {
		// A missing file is reported below, as a missing key.
		value, err := os.ReadFile(filepath.Join(dir, key))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}

		data[key] = value
	}

	authorities, problem := source.ParseCAs(data, source.CAKey)
	if problem != nil {
		return nil, problem
	}

	certificate, problem := source.ParseClientCertificate(data, time.Now())
	if problem != nil {
		return nil, problem
	}

	config := &tls.Config{RootCAs: authorities}

	// With the field Certificates, Go would withhold a certificate from a CA that etcd does not name. A wrong
	// certificate would then look like a missing one.
	if certificate != nil {
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
			return certificate, nil
		}
	}

	return config, nil
}

func (r Run) dial(endpoint source.Endpoint) (*grpc.ClientConn, error) {
	security := insecure.NewCredentials()
	if endpoint.Secure {
		security = credentials.NewTLS(r.TLS)
	}

	return grpc.NewClient("passthrough:///"+endpoint.Address,
		grpc.WithTransportCredentials(security),
		grpc.WithNoProxy(),
	)
}
