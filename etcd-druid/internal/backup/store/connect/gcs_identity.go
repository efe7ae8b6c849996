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

// gcsIdentity gets access tokens. The OAuth library cannot be interrupted, and keeps only the text of a network
// error. So this type calls it in a goroutine, and serves as its transport in order to see such errors.
type gcsIdentity struct {
	tokens    oauth2.TokenSource
	transport http.RoundTripper
	// fetching is held while a token is being fetched, and guards failure.
	fetching chan struct{}
	failure  error
}

// newGCSIdentity returns nil for an emulator, which needs no token.
func newGCSIdentity(session session) (*gcsIdentity, error) {
	if session.credentialsDir != "" && session.GCS.Credentials == nil {
		return nil, nil
	}

	identity := &gcsIdentity{transport: session.transport, fetching: make(chan struct{}, 1)}

	// Every later refresh uses this context, so it must outlive the present operation.
	ctx := context.WithValue(context.Background(), oauth2.HTTPClient, &http.Client{Transport: identity})

	credentials, err := googleCredentials(ctx, session)
	if err != nil {
		return nil, safeErrorf("there are no usable Google credentials; %s", gcsRemedy)
	}

	identity.tokens = credentials.TokenSource

	return identity, nil
}

func googleCredentials(ctx context.Context, session session) (*google.Credentials, error) {
	if session.credentialsDir == "" {
		return google.FindDefaultCredentials(ctx, gcsScope)
	}

	file := session.GCS.Credentials
	if session.GCS.Federated {
		corrected, err := withTokenFile(file, filepath.Join(session.credentialsDir, "token"))
		if err != nil {
			return nil, err
		}

		file = corrected
	}

	return google.CredentialsFromJSONWithType(ctx, file, google.CredentialsType(session.GCS.Type), gcsScope)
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

// RoundTrip carries the OAuth library's requests, and remembers the last one's error.
func (i *gcsIdentity) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := i.transport.RoundTrip(request)
	i.failure = err

	return response, err
}

// authorize adds an access token to the request. It returns as soon as the request is cancelled.
func (i *gcsIdentity) authorize(request *http.Request) error {
	if i == nil {
		return nil
	}

	ctx := request.Context()

	select {
	case <-ctx.Done():
		return ctx.Err()
	case i.fetching <- struct{}{}:
	}

	fetched := make(chan tokenResult, 1)

	go func() {
		defer func() { <-i.fetching }()

		fetched <- i.fetchToken()
	}()

	select {
	case <-ctx.Done():
		return ctx.Err()
	case result := <-fetched:
		if result.err != nil {
			return result.err
		}

		result.token.SetAuthHeader(request)

		return nil
	}
}

type tokenResult struct {
	token *oauth2.Token
	err   error
}

func (i *gcsIdentity) fetchToken() tokenResult {
	i.failure = nil

	token, err := i.tokens.Token()
	if err != nil {
		return tokenResult{err: tokenError(cmp.Or(i.failure, err), gcsRemedy)}
	}

	return tokenResult{token: token}
}
