package connect

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"sync/atomic"
)

// gcsTransport authorises the SDK's requests, and closes two gaps in the SDK: it would take any JSON object for an
// empty listing, and it would resume a broken download for ever.
type gcsTransport struct {
	identity *gcsIdentity
	next     http.RoundTripper
}

func (t gcsTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if isResuming(request.Context()) {
		return nil, errCutOff
	}

	request = request.Clone(request.Context())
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

	isListing := request.URL.Query().Has("prefix")
	if isListing && response.StatusCode/100 == 2 {
		if err := checkListing(response, request.URL.Query().Get("pageToken")); err != nil {
			return nil, err
		}
	}

	return response, nil
}

// checkListing matters because a new cluster starts empty if its store seems to hold no backups.
func checkListing(response *http.Response, pageToken string) error {
	defer response.Body.Close()

	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}

	var page struct{ Kind, NextPageToken string }
	if json.Unmarshal(body, &page) != nil || page.Kind != "storage#objects" {
		return errGarbled
	}

	repeatsItself := pageToken != "" && page.NextPageToken == pageToken
	if repeatsItself {
		return errGarbled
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
