package fleet

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	"github.com/quartet-operators/quartet/shared/internal/kubesim"
	"github.com/quartet-operators/quartet/shared/testenv"
)

// operator is the program under test, behind a proxy that counts its requests.
type operator struct {
	process procfs.Proc
	logFile string
	started time.Time

	mu     sync.Mutex
	writes map[string]int
	reads  int
}

// startOperator runs the program until the test ends.
func startOperator(t *testing.T, program, namespace string, account *rest.Config) (*operator, error) {
	o := &operator{writes: map[string]int{}, logFile: filepath.Join(t.TempDir(), "operator.log"), started: time.Now()}
	proxy, err := o.startProxy(t, account)
	if err != nil {
		return nil, err
	}
	output, err := os.Create(o.logFile)
	if err != nil {
		return nil, err
	}
	defer output.Close()
	command := exec.CommandContext(t.Context(), program, "--namespace", namespace, "--metrics-bind-address=0", "--health-probe-bind-address=0")
	command.Env, command.Stderr = append(os.Environ(), "KUBECONFIG="+testenv.Kubeconfig(t, proxy)), output
	if err := command.Start(); err != nil {
		return nil, err
	}
	t.Cleanup(func() { _ = command.Wait() })
	if o.process, err = procfs.NewProc(command.Process.Pid); err != nil {
		return nil, err
	}
	return o, await(t.Context(), time.Minute, "the operator's workers to start", func() (bool, error) {
		return strings.Contains(o.log(), "Starting workers"), nil
	})
}

func (o *operator) startProxy(t *testing.T, account *rest.Config) (*rest.Config, error) {
	target, err := url.Parse(account.Host)
	if err != nil {
		return nil, err
	}
	forward := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0)}
	if forward.Transport, err = rest.TransportFor(account); err != nil {
		return nil, err
	}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		o.count(request)
		forward.ServeHTTP(w, request)
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(server.Close)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	return &rest.Config{Host: server.URL, TLSClientConfig: rest.TLSClientConfig{CAData: authority}}, nil
}

func (o *operator) count(request *http.Request) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if request.Method == http.MethodGet {
		o.reads++
		return
	}
	parts := strings.Split(kubesim.Target(request), "/")
	if len(parts) > 1 {
		parts = slices.Delete(parts, 1, 2)
	}
	o.writes[strings.Join(parts, "/")]++
}

// cost is what the operator has used since it started.
func (o *operator) cost() (Cost, error) {
	stat, err := o.process.Stat()
	o.mu.Lock()
	defer o.mu.Unlock()
	return Cost{Time: time.Since(o.started), CPU: time.Duration(stat.CPUTime() * float64(time.Second)), Writes: maps.Clone(o.writes), Reads: o.reads}, err
}

func (o *operator) log() string {
	text, _ := os.ReadFile(o.logFile)
	return string(text)
}

func await(ctx context.Context, limit time.Duration, what string, done func() (bool, error)) error {
	err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, limit, true, func(context.Context) (bool, error) { return done() })
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}
	return nil
}
