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

const tick = 500 * time.Millisecond

// request either opens a tunnel, or is a container's turn. A container lives as long as its connection.
type request struct {
	Tunnel    string
	Container engine.Container
	Launch    bool
	// Empty is true if an FE finds no metadata on its volume, as after the guard has set it aside.
	Empty bool
}

type hub struct {
	*engine.Sim
	// containers are by ID.
	containers sync.Map
}

func runHub() error {
	h := &hub{Sim: engine.New()}
	h.Settings, h.Services = engine.Settings{
		Search:   6,
		CatchUp:  4,
		Replace:  1200,
		SafeTime: 20,
		Moves:    1,
		Lag:      6,
	}, h.endpoints

	go func() {
		for range time.Tick(tick) {
			h.Tick()
		}
	}()

	_, port, _ := net.SplitHostPort(hubAddress)

	return accept(":"+port, h.serve)
}

func accept(address string, serve func(net.Conn)) error {
	listener, err := net.Listen("tcp", address)
	for err == nil {
		var conn net.Conn
		conn, err = listener.Accept()
		if err == nil {
			go func() {
				defer func() { _ = conn.Close() }()

				serve(conn)
			}()
		}
	}

	return err
}

// endpoints goes by names alone. Whether the real Service leads anywhere, each node tries for itself.
func (h *hub) endpoints(namespace, name string, port int) (endpoints []engine.Endpoint) {
	for _, value := range h.containers.Range {
		if c := value.(engine.Container); c.Namespace == namespace && strings.HasPrefix(name, c.Group()) {
			endpoints = append(endpoints, engine.Endpoint{IP: c.IP, Port: port})
		}
	}

	return endpoints
}

func (h *hub) serve(conn net.Conn) {
	var r request
	requests := json.NewDecoder(conn)
	if requests.Decode(&r) != nil {
		return
	}

	if r.Tunnel != "" {
		if inside, err := h.Dial(context.Background(), r.Tunnel); err == nil {
			splice(inside, io.MultiReader(requests.Buffered(), conn), conn)
		}

		return
	}

	id := r.Container.ID
	h.containers.Store(id, r.Container)
	defer h.containers.Delete(id)
	defer h.Stop(id)

	if r.Empty {
		h.SetAside(r.Container, r.Container.DataDirs()[0])
	}

	for {
		if r.Launch {
			h.Launch(id)
		}

		if json.NewEncoder(conn).Encode(h.Run(r.Container)) != nil {
			return
		}

		r = (request{})
		if requests.Decode(&r) != nil {
			return
		}
	}
}

// splice ends when either side does.
func splice(far net.Conn, from io.Reader, to io.Writer) {
	go func() {
		_, _ = io.Copy(far, from)
		_ = far.Close()
	}()

	_, _ = io.Copy(to, far)
}
