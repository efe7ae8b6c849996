package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

// HealthPath is the HTTP path at which an FE and a BE answer probes.
const HealthPath = "/api/health"

var errMetaServiceRefuses = errors.New("the meta service refuses")

// serveHTTP serves any port of a process other than an FE's query port.
func (n Network) serveHTTP(proc *process, portKey string, listener net.Listener) {
	handler := func(writer http.ResponseWriter, request *http.Request) {
		switch portKey {
		case httpPortKey:
			n.serveFrontendHTTP(proc, writer, request)
		case webserverPortKey:
			serveBackendHTTP(writer, request)
		case metaServicePortKey:
			n.serveMetaService(proc, writer, request)
		default:
			// The protocol of this port is not simulated. The connection is closed without an answer.
			panic(http.ErrAbortHandler)
		}
	}

	server := &http.Server{Handler: http.HandlerFunc(handler)}
	server.SetKeepAlivesEnabled(false)

	_ = server.Serve(listener)
}

// serveFrontendHTTP answers an FE's health probe.
// Source: HealthAction.java.
func (n Network) serveFrontendHTTP(fe *process, writer http.ResponseWriter, request *http.Request) {
	const body = `{"msg":"success","code":0,"data":{"online_backend_num":%d,"total_backend_num":%d},"count":0}`

	if request.URL.Path != HealthPath {
		http.NotFound(writer, request)
		return
	}

	n.Sim.mu.Lock()
	defer n.Sim.mu.Unlock()

	backends := fe.metadata.cluster.backends
	fmt.Fprintf(writer, body, count(backends, (*backend).isAlive), len(backends))
}

// serveBackendHTTP answers a BE's health probe.
// Source: health_action.cpp.
func serveBackendHTTP(writer http.ResponseWriter, request *http.Request) {
	if request.URL.Path != HealthPath {
		http.NotFound(writer, request)
		return
	}

	fmt.Fprint(writer, `{"status":"OK","msg":"OK"}`)
}

// metaServiceCall is one call of a meta service's API.
type metaServiceCall struct {
	store     *meta.Store
	operation string
	request   meta.Request

	// reply is nil until the call has been performed, unless the request could not be parsed.
	reply *meta.Reply
	// body is the reply as JSON.
	body []byte
}

// effect describes the call in the form "OPERATION INSTANCE CLUSTER NODE...", without the parts that are empty.
func (c *metaServiceCall) effect() string {
	words := strings.Fields(c.operation + " " + c.request.InstanceID + " " + c.request.Cluster.ID)
	for _, record := range c.request.Cluster.Nodes {
		words = append(words, record.CloudUniqueID)
	}

	return strings.Join(words, " ")
}

// serveMetaService answers a call of the meta service's API.
// Source: meta_service_http.cpp.
func (n Network) serveMetaService(service *process, writer http.ResponseWriter, request *http.Request) {
	if service.isRecycler() || !strings.HasPrefix(request.URL.Path, meta.PathPrefix) {
		http.NotFound(writer, request)
		return
	}

	token := request.URL.Query().Get("token")
	if token != service.httpToken() {
		http.Error(writer, "incorrect token, token="+token, http.StatusForbidden)
		return
	}

	body, _ := io.ReadAll(request.Body)

	call := &metaServiceCall{store: service.store}
	call.operation, call.request, call.reply = meta.Parse(request.URL, body)

	if meta.IsChange(call.operation) {
		err := n.write(call.effect(), func() error { return n.Sim.changeMetaService(call) })
		if err != nil && !errors.Is(err, errMetaServiceRefuses) {
			// The hook has failed, so the connection is closed without an answer.
			panic(http.ErrAbortHandler)
		}
	} else {
		n.Sim.readMetaService(call)
	}

	writer.Header().Set("Content-Type", "application/json")
	writer.WriteHeader(call.reply.Status)

	_, _ = writer.Write(call.body)
}

// perform fills in the reply and its body. The simulator must be locked, because the reply points into the store.
func (c *metaServiceCall) perform() {
	if c.reply == nil {
		reply := c.store.Call(c.operation, c.request)
		c.reply = &reply
	}

	c.body, _ = json.Marshal(c.reply)
}

// readMetaService takes the lock, and performs a call that changes nothing.
func (s *Sim) readMetaService(call *metaServiceCall) {
	s.mu.Lock()
	defer s.mu.Unlock()

	call.perform()
}

// changeMetaService takes the lock, and performs and records a call that may change the store.
func (s *Sim) changeMetaService(call *metaServiceCall) error {
	s.mu.Lock()
	defer s.mu.Unlock()

	call.perform()
	s.statements = append(s.statements, call.effect())

	if !call.reply.OK() {
		return errMetaServiceRefuses
	}

	s.busy = true

	if call.operation == "drop_instance" {
		s.recordHarm(InstanceDropped,
			"instance %s has been dropped, and the recycler erases its data", call.request.InstanceID)
	}

	return nil
}
