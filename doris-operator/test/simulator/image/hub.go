package main

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
)

// hub runs one simulator for all nodes.
type hub struct {
	sim *engine.Sim
	// containers holds the engine.Container of each node that is connected, by ID.
	containers sync.Map
}

func runHub() error {
	h := &hub{sim: engine.New()}

	h.sim.Services = h.serviceEndpoints
	h.sim.Settings = engine.Settings{
		MasterSearch:   6,
		CatchUp:        4,
		ReplaceAfter:   1200,
		SafeTime:       20,
		MetaServiceLag: 6,
		MovesPerTick:   1,
	}

	go func() {
		for range time.Tick(tickPeriod) {
			h.sim.Tick()
		}
	}()

	return listenAndServe(":"+hubPort, h.serve)
}

// serviceEndpoints assumes that a Service leads to the pods of the StatefulSet with whose name its own begins. Each
// node checks for itself whether the real Service works: see unreachablePeers.
func (h *hub) serviceEndpoints(namespace, service string, port int) []engine.Endpoint {
	var endpoints []engine.Endpoint

	for _, value := range h.containers.Range {
		container := value.(engine.Container)
		if container.Namespace == namespace && strings.HasPrefix(service, container.Group()) {
			endpoints = append(endpoints, engine.Endpoint{IP: container.IP, Port: port})
		}
	}

	return endpoints
}

// serve handles one connection from a node.
func (h *hub) serve(conn net.Conn) {
	requests := json.NewDecoder(conn)

	var first request
	if err := requests.Decode(&first); err != nil {
		return
	}

	if first.Tunnel == "" {
		h.serveContainer(first, requests, json.NewEncoder(conn))
		return
	}

	server, err := h.sim.Dial(context.Background(), first.Tunnel)
	if err != nil {
		return
	}

	// The decoder may already have read the first bytes of the tunnel.
	forward(io.MultiReader(requests.Buffered(), conn), conn, server)
}

// serveContainer gives a container a turn for each request. It stops the container when the connection ends.
func (h *hub) serveContainer(first request, requests *json.Decoder, statuses *json.Encoder) {
	id := first.Container.ID

	h.containers.Store(id, first.Container)
	defer h.containers.Delete(id)
	defer h.sim.Stop(id)

	if first.Empty {
		metaDir := first.Container.DataDirs()[0]
		h.sim.SetAside(first.Container, metaDir)
	}

	turn := first

	for {
		if turn.Launch {
			h.sim.Launch(id)
		}

		status := h.sim.Run(turn.Container)
		if err := statuses.Encode(status); err != nil {
			return
		}

		// Decoding into the previous request would merge their maps.
		turn = request{}
		if err := requests.Decode(&turn); err != nil {
			return
		}
	}
}
