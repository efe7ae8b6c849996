package main

import (
	"io"
	"net"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
)

// request is what a node sends to the hub, as JSON. The first request on a connection decides what it is for:
//
//   - If Tunnel is set, the rest of the connection is forwarded to that address in the simulator.
//   - Otherwise each request is one turn of a container, and the hub answers with an engine.Status. The container
//     lives as long as the connection.
type request struct {
	Tunnel string

	Container engine.Container
	// Launch lets the entry point run the command that the last status has announced.
	Launch bool
	// Empty is true if an FE finds no metadata on its volume, for example because the guard has set it aside.
	Empty bool
}

// listenAndServe calls serve for each TCP connection, and closes the connection afterwards. It returns only if it
// cannot accept connections.
func listenAndServe(address string, serve func(net.Conn)) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}

	for {
		conn, err := listener.Accept()
		if err != nil {
			return err
		}

		go func() {
			defer func() { _ = conn.Close() }()

			serve(conn)
		}()
	}
}

// forward copies data in both directions between a client and a server, until either side ends.
func forward(fromClient io.Reader, toClient io.Writer, server net.Conn) {
	go func() {
		_, _ = io.Copy(server, fromClient)
		_ = server.Close()
	}()

	_, _ = io.Copy(toClient, server)
}
