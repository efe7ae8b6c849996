package fleet

import (
	"bytes"
	"encoding/pem"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/quartet-operators/quartet/shared/testkit/internal/kubesim"
)

// Intent is the key in Cost.Writes for what Pass.Record writes.
const Intent = "intent"

// proxy counts the requests that it passes on to the API server.
type proxy struct {
	config *rest.Config

	mu     sync.Mutex
	writes map[string]int
	reads  int
	// created are the paths of the objects that have been applied for the first time.
	created []string
}

func startProxy(t *testing.T, account *rest.Config) (*proxy, error) {
	target, err := url.Parse(account.Host)
	if err != nil {
		return nil, err
	}

	p := &proxy{writes: map[string]int{}}
	forward := &httputil.ReverseProxy{
		Rewrite:        func(r *httputil.ProxyRequest) { r.SetURL(target) },
		ModifyResponse: p.noteCreation,
		FlushInterval:  -1,
		ErrorLog:       log.New(io.Discard, "", 0),
	}

	forward.Transport, err = rest.TransportFor(account)
	if err != nil {
		return nil, err
	}

	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		p.count(request)
		forward.ServeHTTP(w, request)
	}))

	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(server.Close)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	p.config = &rest.Config{Host: server.URL, QPS: -1, TLSClientConfig: rest.TLSClientConfig{CAData: authority}}

	return p, nil
}

func (p *proxy) count(request *http.Request) {
	// The object's name is left out, so that "etcds/one/status" counts as "etcds/status".
	parts := strings.Split(kubesim.Target(request), "/")
	if len(parts) > 1 {
		parts = slices.Delete(parts, 1, 2)
	}

	if request.Header.Get("Content-Type") == string(types.MergePatchType) {
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(body))

		if bytes.HasPrefix(body, []byte(`{"metadata":{"annotations"`)) {
			parts = []string{Intent}
		}
	}

	p.mu.Lock()
	defer p.mu.Unlock()

	if kubesim.IsWrite(request) {
		p.writes[strings.Join(parts, "/")]++
	} else {
		p.reads++
	}
}

func (p *proxy) noteCreation(response *http.Response) error {
	request := response.Request
	if response.StatusCode == http.StatusCreated && request.Method == http.MethodPatch && kubesim.IsWrite(request) {
		p.mu.Lock()
		defer p.mu.Unlock()

		p.created = append(p.created, request.URL.Path)
	}

	return nil
}

func (p *proxy) creations() []string {
	p.mu.Lock()
	defer p.mu.Unlock()

	return slices.Clip(p.created)
}

func (p *proxy) requests() (writes map[string]int, reads int) {
	p.mu.Lock()
	defer p.mu.Unlock()

	return maps.Clone(p.writes), p.reads
}
