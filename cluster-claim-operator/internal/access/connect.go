package access

import (
	"errors"
	"net/http"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/pki"
)

const (
	requestTimeout = 10 * time.Second
	// maxReplyBytes is about ten times the largest object that etcd stores by default.
	maxReplyBytes = 16 << 20
)

// Credentials are what it takes to administer one cluster, and to issue certificates for it.
type Credentials struct {
	Admin *rest.Config
	// Signer is the cluster's CA.
	Signer pki.Pair
}

// Connect returns a client for a claimed cluster. Its calls end soon and use bounded memory, whatever the cluster's
// owner makes the API server answer.
func Connect(login *rest.Config) (client.Client, error) {
	bounded := rest.CopyConfig(login)
	bounded.Timeout = requestTimeout
	bounded.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return boundedReplies{next: next}
	})

	return client.New(bounded, client.Options{})
}

type boundedReplies struct {
	next http.RoundTripper
}

func (b boundedReplies) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := b.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}

	response.Body = http.MaxBytesReader(nil, response.Body, maxReplyBytes)

	return response, nil
}

// StableMessage returns the innermost cause of an error, for a status. The text around a network error has ports and
// URLs that differ on every call, which would cause a status write each time.
func StableMessage(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}

	return err.Error()
}
