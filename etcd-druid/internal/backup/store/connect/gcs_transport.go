package connect

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"sync/atomic"
	"time"
)

// gcsTransport authorises the SDK's requests, and closes three gaps in the SDK. It would take any JSON for a listing
// or a stored object, resume a broken download for ever, and drop an endpoint's path from an upload.
type gcsTransport struct {
	identity *gcsIdentity
	// pathPrefix is the path of an endpoint such as https://proxy.example/gcs.
	pathPrefix string
	next       http.RoundTripper
}

func (t gcsTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if isResuming(request.Context()) {
		return nil, errCutOff
	}

	request = request.Clone(request.Context())

	isUpload := request.URL.Query().Has("uploadType")
	if isUpload {
		request.URL.Path = t.pathPrefix + request.URL.Path
		request.URL.RawPath = ""
	}

	if err := t.identity.authorize(request); err != nil {
		// An upload's writer waits until its body is read or closed.
		if request.Body != nil {
			_ = request.Body.Close()
		}

		return nil, err
	}

	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}

	if response.StatusCode/100 != 2 {
		return response, nil
	}

	switch {
	case isUpload:
		err = checkUpload(response, request.URL.Query().Get("name"))
	case request.URL.Query().Has("prefix"):
		err = checkListing(response, request.URL.Query().Get("pageToken"))
	}
	if err != nil {
		return nil, err
	}

	return response, nil
}

// checkUpload matters because a web server that is not a store may answer any request with success.
func checkUpload(response *http.Response, name string) error {
	var stored struct{ Name string }
	if err := peekJSON(response, &stored); err != nil {
		return err
	}

	if stored.Name != name {
		return errInvalidResponse
	}

	return nil
}

// checkListing matters because a new cluster starts empty if its store seems to hold no backups.
func checkListing(response *http.Response, pageToken string) error {
	var page struct {
		Kind          string
		NextPageToken string
		// The SDK would take an unreadable time for none, and so a locked object for an unlocked one.
		Items []*struct{ RetentionExpirationTime time.Time }
	}
	if err := peekJSON(response, &page); err != nil {
		return err
	}

	repeatsItself := pageToken != "" && page.NextPageToken == pageToken
	if page.Kind != "storage#objects" || repeatsItself || slices.Contains(page.Items, nil) {
		return errInvalidResponse
	}

	return nil
}

// peekJSON decodes a response's body, and leaves it for the SDK to read again.
func peekJSON(response *http.Response, into any) error {
	defer response.Body.Close()

	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}

	if json.Unmarshal(body, into) != nil {
		return errInvalidResponse
	}

	response.Body = io.NopCloser(bytes.NewReader(body))

	return nil
}

// downloadStartedKey is the context key of an *atomic.Bool.
type downloadStartedKey struct{}

// withoutResuming returns a context for one download. After forbid is called, its further requests fail, so that
// the caller learns of a broken connection as it does with the other providers.
func withoutResuming(ctx context.Context) (download context.Context, forbid func()) {
	started := &atomic.Bool{}

	return context.WithValue(ctx, downloadStartedKey{}, started), func() { started.Store(true) }
}

func isResuming(ctx context.Context) bool {
	started, isDownload := ctx.Value(downloadStartedKey{}).(*atomic.Bool)

	return isDownload && started.Load()
}
