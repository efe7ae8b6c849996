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

// HealthPath is where an FE and a BE answer probes.
const HealthPath = "/api/health"

// serveHTTP also takes the ports whose protocols are not simulated, where it answers nothing.
// Source: HealthAction.java, health_action.cpp.
func (n Network) serveHTTP(p *process, key string, pipe net.Listener) {
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case key == "brpc_listen_port" && p.argument() != "recycler" && strings.HasPrefix(r.URL.Path, "/MetaService/http/"):
			n.callMetaService(p, w, r)
		case key == "http_port" && r.URL.Path == HealthPath:
			defer n.Sim.lock()()

			all := p.metadata.cluster.backends
			fmt.Fprintf(w, `{"msg":"success","code":0,"data":{"online_backend_num":%d,"total_backend_num":%d},"count":0}`,
				len(where(all, func(b *backend) bool { return b.alive })), len(all))
		case key == "webserver_port" && r.URL.Path == HealthPath:
			fmt.Fprint(w, `{"status":"OK","msg":"OK"}`)
		case key == "http_port" || key == "webserver_port" || key == "brpc_listen_port":
			http.NotFound(w, r)
		default:
			panic(http.ErrAbortHandler)
		}
	})}

	server.SetKeepAlivesEnabled(false)
	_ = server.Serve(pipe)
}

var errRefused = errors.New("the meta service refuses")

// callMetaService follows meta_service_http.cpp.
func (n Network) callMetaService(p *process, w http.ResponseWriter, r *http.Request) {
	if token := r.URL.Query().Get("token"); token != p.token() {
		http.Error(w, "incorrect token, token="+token, http.StatusForbidden)
		return
	}

	body, _ := io.ReadAll(r.Body)
	name, request, reply := meta.Parse(r.URL, body)
	words := strings.Fields(name + " " + request.InstanceID + " " + request.Cluster.ID)
	for _, node := range request.Cluster.Nodes {
		words = append(words, node.CloudUniqueID)
	}

	effect := strings.Join(words, " ")
	var answer []byte
	call := func() error {
		defer n.Sim.lock()()

		if reply == nil {
			reply = new(p.store.Call(name, request))
		}

		answer, _ = json.Marshal(reply)

		if !meta.Changes(name) {
			return nil
		}

		n.Sim.statements = append(n.Sim.statements, effect)

		if !reply.OK() {
			return errRefused
		}

		n.Sim.busy = true
		if name == "drop_instance" {
			n.Sim.harm(InstanceDropped,
				"instance %s has been dropped, and the recycler erases its data", request.InstanceID)
		}

		return nil
	}

	if !meta.Changes(name) {
		_ = call()
	} else if err := n.Writes(effect, call); err != nil && !errors.Is(err, errRefused) {
		panic(http.ErrAbortHandler)
	}

	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(reply.Status)
	_, _ = w.Write(answer)
}
