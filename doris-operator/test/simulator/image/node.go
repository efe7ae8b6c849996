package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/quartet-operators/quartet/doris-operator/internal/guard"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
)

const (
	// entryPointFile tells the probes, which are other processes, which entry point the container runs.
	entryPointFile = "/dev/shm/command"

	// jvmStartTime stands for the time that a JVM needs before it writes anything.
	jvmStartTime = time.Second
)

// node plays one container's entry point, and then Doris, according to what the hub says.
type node struct {
	hub      net.Conn
	statuses *json.Decoder

	// next is the request for the next turn.
	next request
	// last is the status after the previous turn.
	last engine.Status

	// roleFile is the path of an FE's image/ROLE.
	roleFile  string
	launched  bool
	portsOpen bool
}

// runNode takes a turn in every tick, until the simulated container exits or the real one is terminated.
func runNode() error {
	// A container's first process ignores the signals that it does not handle.
	terminated := make(chan os.Signal, 1)
	signal.Notify(terminated, syscall.SIGTERM)

	self, err := newNode()
	if err != nil {
		return err
	}

	for {
		if err := self.takeTurn(); err != nil {
			return err
		}

		select {
		case <-terminated:
			return nil
		case <-time.After(tickPeriod):
		}
	}
}

// newNode looks at the container, and connects to the hub.
func newNode() (*node, error) {
	container, err := thisContainer(os.Args)
	if err != nil {
		return nil, err
	}

	if err := os.WriteFile(entryPointFile, []byte(os.Args[0]), 0o644); err != nil {
		return nil, err
	}

	conn, err := net.Dial("tcp", hubAddress)
	if err != nil {
		return nil, err
	}

	self := &node{hub: conn, statuses: json.NewDecoder(conn), next: request{Container: container}}
	if container.Role() == engine.FE {
		self.inspectMetadata()
	}

	return self, nil
}

// inspectMetadata finds out what the real guard has done to the FE's metadata.
func (n *node) inspectMetadata() {
	metaDir := n.next.Container.DataDirs()[0]
	n.roleFile = filepath.Join(metaDir, guard.RoleFile)

	_, err := os.Stat(n.roleFile)
	n.next.Empty = err != nil

	linkTarget, _ := os.Readlink(filepath.Join(engine.DefaultMetaDir, guard.RoleFile))
	n.next.Container.RoleFileLinked = linkTarget == n.roleFile
}

// takeTurn asks the hub for a turn, and does in the real container what the simulated one has done. It returns an
// error if the container has to exit.
func (n *node) takeTurn() error {
	if !n.launched {
		n.next.Container.Files = mountedFiles()
		n.next.Container.Unreachable = unreachablePeers(n.next.Container)
	}

	status, err := n.askHub()
	if err != nil {
		return err
	}

	if status.Exited || status.Failed {
		return errors.New(status.Note)
	}

	if status.Note != "" && status.Note != n.last.Note {
		log.Print(status.Note)
	}

	if status.RoleFile != n.last.RoleFile {
		if err := writeFile(n.roleFile, status.RoleFile); err != nil {
			return err
		}
	}

	// The hub is told of the launch only after the guard has had its chance to kill this process.
	n.next.Launch = status.Launch != nil
	if n.next.Launch {
		n.launched = true

		if err := runStartScript(status.Launch); err != nil {
			return err
		}
	}

	if status.Serving && !n.portsOpen {
		// With the hub's IP address, no probe has to wait for the cluster's DNS.
		openPorts(n.next.Container, n.hub.RemoteAddr().String())
		n.portsOpen = true
	}

	n.last = status

	return nil
}

func (n *node) askHub() (engine.Status, error) {
	if err := json.NewEncoder(n.hub).Encode(n.next); err != nil {
		return engine.Status{}, err
	}

	var status engine.Status
	if err := n.statuses.Decode(&status); err != nil {
		return engine.Status{}, err
	}

	return status, nil
}

// runStartScript runs the start script for a moment, so that the guard can see it.
func runStartScript(command []string) error {
	log.Print("starting ", command)

	script := exec.Command(command[0], command[1:]...)
	if err := script.Start(); err != nil {
		return err
	}

	time.Sleep(jvmStartTime)

	_ = script.Process.Kill()
	_ = script.Wait()

	return nil
}

// unreachablePeers returns the addresses that the entry point calls, and to which it cannot really connect.
func unreachablePeers(container engine.Container) []string {
	peers, metaService := container.Peers()
	if metaService != "" {
		peers = append(peers, metaService)
	}

	var unreachable []string

	for _, address := range peers {
		if err := tryConnect(address); err != nil {
			unreachable = append(unreachable, address)
		}
	}

	return unreachable
}

func tryConnect(address string) error {
	conn, err := net.DialTimeout("tcp", address, time.Second)
	if err != nil {
		return err
	}

	return conn.Close()
}

// openPorts listens on each of Doris's ports, and forwards the connections to the same port in the simulator.
func openPorts(container engine.Container, hub string) {
	for _, number := range container.Ports() {
		port := strconv.Itoa(number)
		target := net.JoinHostPort(container.IP, port)

		go func() {
			err := listenAndServe(":"+port, func(client net.Conn) { tunnel(client, hub, target) })
			log.Fatal(err)
		}()
	}
}

// tunnel forwards a client's connection through the hub, to an address in the simulator.
func tunnel(client net.Conn, hub, target string) {
	conn, err := net.Dial("tcp", hub)
	if err != nil {
		return
	}

	// An Encoder would add a newline, which the hub would take for the first byte of the tunnel.
	header, _ := json.Marshal(request{Tunnel: target})

	forward(io.MultiReader(bytes.NewReader(header), client), client, conn)
}

// runProbe plays a probe script. It succeeds if the port that the real script checks is open.
func runProbe() error {
	entryPoint, err := os.ReadFile(entryPointFile)
	if err != nil {
		return err
	}

	container := engine.Container{Command: []string{string(entryPoint)}, Env: environment(), Files: mountedFiles()}

	port, err := container.ProbedPort(os.Args)
	if err != nil {
		return err
	}

	return tryConnect(net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
}
