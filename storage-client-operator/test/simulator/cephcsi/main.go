// Command standin takes the place of ceph-csi in tests, where that cannot be had. It takes the real
// driver's flags, config and Secrets, advertises its capabilities, and sends its commands to a real Ceph.
// It uses Ceph's programs where the real driver uses their libraries.
//
// Comments name the file of ceph-csi, below internal/, that each rule follows. They follow the source of
// October 2024 (52fcb7b00). Those marked "3.17" follow files from 2026, since that release's tag was not
// at hand.
//
// It cannot map block devices, encrypt, flatten long chains of clones, or fence.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"os"
	"strings"

	"github.com/container-storage-interface/spec/lib/go/csi"
	"google.golang.org/grpc"
)

// options are the flags of cmd/cephcsi.go that the stand-in acts on.
type options struct {
	kind, name, nodeID, endpoint, configFile string
	controller, node                         bool
}

func main() {
	var given options
	flag.StringVar(&given.kind, "type", "", "rbd or cephfs")
	flag.StringVar(&given.name, "drivername", "", "the driver's name")
	flag.StringVar(&given.nodeID, "nodeid", "", "the node's name")
	flag.StringVar(&given.endpoint, "endpoint", "", "the socket to serve")
	flag.BoolVar(&given.controller, "controllerserver", false, "serve the controller service")
	flag.BoolVar(&given.node, "nodeserver", false, "serve the node service")
	flag.StringVar(&given.configFile, "config", "/etc/ceph-csi-config/config.json", "the stand-in's own flag")
	flag.Int("pidlimit", 0, "ignored")
	flag.String("csi-addons-endpoint", "", "ignored")
	flag.Parse()

	if err := serve(given); err != nil {
		log.Fatal(err)
	}
}

func serve(given options) error {
	backend, known := map[string]backend{"rbd": images{}, "cephfs": subvolumes{}}[given.kind]
	if !known {
		return fmt.Errorf("--type must be rbd or cephfs, not %q", given.kind)
	}

	socket := strings.TrimPrefix(given.endpoint, "unix://")
	if err := os.RemoveAll(socket); err != nil {
		return err
	}

	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}

	shared := driver{options: given, backend: backend}
	server := grpc.NewServer()
	csi.RegisterIdentityServer(server, identityServer{driver: shared})

	if given.controller {
		csi.RegisterControllerServer(server, controllerServer{driver: shared})
	}

	if given.node {
		csi.RegisterNodeServer(server, nodeServer{driver: shared})
	}

	return server.Serve(listener)
}
