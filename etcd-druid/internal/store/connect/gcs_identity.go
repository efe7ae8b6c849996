package connect

import (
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

func gcsTokens(s session) (oauth2.TokenSource, error) {
	// Every later refresh uses this context, so it is no operation's.
	ctx := context.WithValue(context.Background(), oauth2.HTTPClient, s.transport.client())
	var found *google.Credentials
	var err error
	switch file := s.GCS.Credentials; {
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
	return found.TokenSource, nil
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

// authorize gives up with the request, although a token source cannot be interrupted.
func authorize(request *http.Request, tokens oauth2.TokenSource) error {
	if tokens == nil {
		return nil
	}
	var token *oauth2.Token
	fetched := make(chan error, 1)
	go func() {
		var err error
		token, err = tokens.Token()
		fetched <- err
	}()
	select {
	case <-request.Context().Done():
		return request.Context().Err()
	case err := <-fetched:
		if err != nil {
			return noIdentity(err, gcsRemedy+", and that the token service is up")
		}
		token.SetAuthHeader(request)
		return nil
	}
}
