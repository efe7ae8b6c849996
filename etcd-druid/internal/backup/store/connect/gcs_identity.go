package connect

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"path/filepath"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
)

const (
	gcsScope  = "https://www.googleapis.com/auth/devstorage.read_write"
	gcsRemedy = "check the Secret's serviceaccount.json, or the pod's Google workload identity"
)

// gcsIdentity gets access tokens. The library cannot be interrupted, and keeps only the text of a network
// error, so this runs it aside and watches its requests.
type gcsIdentity struct {
	tokens    oauth2.TokenSource
	transport http.RoundTripper
	// turn is held while a token is being fetched, and guards failure.
	turn    chan struct{}
	failure error
}

// newGCSIdentity returns nil for an emulator.
func newGCSIdentity(s session) (*gcsIdentity, error) {
	identity := &gcsIdentity{transport: s.transport, turn: make(chan struct{}, 1)}

	// Every later refresh uses this context, so it is no operation's.
	ctx := context.WithValue(context.Background(), oauth2.HTTPClient, &http.Client{Transport: identity})
	var found *google.Credentials
	var err error
	file := s.GCS.Credentials
	switch {
	case s.dir == "":
		found, err = google.FindDefaultCredentials(ctx, gcsScope)
	case file == nil:
		return nil, nil
	default:
		if s.GCS.Federated {
			file, err = withTokenFile(file, filepath.Join(s.dir, "token"))
		}

		if err == nil {
			found, err = google.CredentialsFromJSONWithType(ctx, file, google.CredentialsType(s.GCS.Type), gcsScope)
		}
	}

	if err != nil {
		return nil, plainf("there are no usable Google credentials; %s", gcsRemedy)
	}

	identity.tokens = found.TokenSource

	return identity, nil
}

// withTokenFile corrects a file that was written for a pod which has the Secret mounted elsewhere.
func withTokenFile(file []byte, path string) ([]byte, error) {
	var fields map[string]any
	if err := json.Unmarshal(file, &fields); err != nil {
		return nil, err
	}

	fields["credential_source"] = map[string]any{"file": path}

	return json.Marshal(fields)
}

func (i *gcsIdentity) RoundTrip(request *http.Request) (response *http.Response, err error) {
	response, i.failure = i.transport.RoundTrip(request)
	return response, i.failure
}

func (i *gcsIdentity) authorize(request *http.Request) error {
	if i == nil {
		return nil
	}

	ctx := request.Context()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case i.turn <- struct{}{}:
	}

	var token *oauth2.Token
	fetched := make(chan error, 1)
	go func() {
		defer func() { <-i.turn }()

		var err error
		token, err = i.tokens.Token()
		if err != nil {
			err = noIdentity(cmp.Or(i.failure, err), gcsRemedy)
		}

		i.failure = nil
		fetched <- err
	}()

	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-fetched:
		if err == nil {
			token.SetAuthHeader(request)
		}

		return err
	}
}
