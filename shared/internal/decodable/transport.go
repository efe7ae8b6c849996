package decodable

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
)

// A proxy may put a prefix in front of the API's own path.
var groupInPath = regexp.MustCompile(`/apis/([^/]+)/[^/]+/`)

// Transport repairs the custom resources in the API server's answers. Every reader of a connection goes
// through it: informers, live reads, and the answers to writes.
type Transport struct {
	Scheme *runtime.Scheme
	Next   http.RoundTripper
}

// IsCustom reports whether a group is a CRD's and has Go types here. The API server decodes Kubernetes' own
// kinds before it stores them.
func IsCustom(scheme *runtime.Scheme, group string) bool {
	// A CRD's group has a dot. Groups below k8s.io belong to the Kubernetes project.
	return strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io") && scheme.IsGroupRegistered(group)
}

// RoundTrip implements http.RoundTripper.
func (t Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	group := groupInPath.FindStringSubmatch(request.URL.Path)
	if group == nil || !IsCustom(t.Scheme, group[1]) {
		return t.Next.RoundTrip(request)
	}

	response, err := t.Next.RoundTrip(request)
	if err != nil {
		return nil, err
	}

	isSuccess := response.StatusCode < http.StatusMultipleChoices
	isJSON := strings.HasPrefix(response.Header.Get("Content-Type"), runtime.ContentTypeJSON)

	if isSuccess && isJSON {
		response.Body = &repairedBody{Closer: response.Body, scheme: t.Scheme, values: json.NewDecoder(response.Body)}
		response.ContentLength = -1
	}

	return response, nil
}

// WrappedRoundTripper lets client-go reach the connection below.
func (t Transport) WrappedRoundTripper() http.RoundTripper { return t.Next }

// repairedBody passes on one JSON value after the other, since a watch has no end.
type repairedBody struct {
	io.Closer

	scheme *runtime.Scheme
	values *json.Decoder
	unread bytes.Reader
}

func (b *repairedBody) Read(into []byte) (int, error) {
	if b.unread.Len() == 0 {
		var value json.RawMessage
		if err := b.values.Decode(&value); err != nil {
			return 0, err
		}

		repaired, err := repair(b.scheme, value)
		if err != nil {
			return 0, err
		}

		b.unread.Reset(repaired)
	}

	return b.unread.Read(into)
}
