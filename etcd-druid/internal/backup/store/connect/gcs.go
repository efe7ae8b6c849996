package connect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// gcsBucket speaks Cloud Storage's JSON API. It needs five calls, for which Google's client would bring
// more code than the other two SDKs together, and hold each part of an upload in memory.
type gcsBucket struct {
	client       *http.Client
	identity     *gcsIdentity
	server, name string
	pageSize     int32
}

func newGCS(s session) (driver, error) {
	identity, err := newGCSIdentity(s)
	server := strings.TrimSuffix(cmp.Or(s.Endpoint, "https://storage.googleapis.com"), "/storage/v1")

	return gcsBucket{
		client:   s.transport.client(),
		identity: identity,
		server:   server,
		name:     s.location.Container,
		pageSize: s.pageSize,
	}, err
}

// gcsCall is a request that can be sent again.
type gcsCall struct {
	method, url string
	header      http.Header
	body        *io.SectionReader
}

// statusIncomplete is the answer to each part of an upload but the last.
const statusIncomplete = 308

func (b gcsBucket) do(ctx context.Context, call gcsCall) (*http.Response, error) {
	for attempt := 1; ; attempt++ {
		response, err := b.send(ctx, call)
		if err == nil || attempt == attempts || !mayPass(err) {
			return response, err
		}

		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(retryPause):
		}
	}
}

func mayPass(err error) bool {
	_, refused := errors.AsType[refusal](err)
	return refused && !isDenied(err) || explainNetwork(err) != nil
}

func (b gcsBucket) send(ctx context.Context, call gcsCall) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, call.method, call.url, nil)
	if err != nil {
		return nil, errGarbled
	}

	if call.header != nil {
		request.Header = call.header.Clone()
	}

	if call.body != nil && call.body.Size() > 0 {
		request.Body = io.NopCloser(fromStart(call.body))
		request.ContentLength = call.body.Size()
	}

	if err := b.identity.authorize(request); err != nil {
		return nil, err
	}

	response, err := b.client.Do(request)
	if err != nil || response.StatusCode/100 == 2 || response.StatusCode == statusIncomplete && call.method == http.MethodPut {
		return response, err
	}
	defer response.Body.Close()

	return nil, gcsError(response)
}

func gcsError(response *http.Response) error {
	var answer struct {
		Error struct {
			Message string
			Errors  []struct{ Reason string }
		}
	}

	// The status is enough to go on, should the body be something else.
	_ = json.NewDecoder(io.LimitReader(response.Body, 64<<10)).Decode(&answer)

	refused := refusal{status: response.StatusCode}
	if len(answer.Error.Errors) > 0 {
		refused.code = answer.Error.Errors[0].Reason
	}

	if refused.code == "retentionPolicyNotMet" || refused.code == "objectUnderActiveHold" ||
		refused.status == http.StatusForbidden && strings.Contains(answer.Error.Message, "cannot be deleted") {
		return store.ErrLocked
	}

	return refused
}

func isMissing(err error) bool {
	refused, ok := errors.AsType[refusal](err)
	return ok && refused.status == http.StatusNotFound
}

func decode(body io.Reader, into any) error {
	text, err := io.ReadAll(body)
	if err == nil && json.Unmarshal(text, into) != nil {
		return errGarbled
	}

	return err
}
