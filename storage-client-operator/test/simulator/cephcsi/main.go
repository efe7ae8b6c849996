package main

import (
	"flag"
	"log"
	"net"
	"os"
	"strings"

	"github.com/container-storage-interface/spec/lib/go/csi"
	"google.golang.org/grpc"
)

// options are the flags of cmd/cephcsi.go that the simulator acts on.
type options struct {
	driverType string
	name       string
	nodeID     string
	endpoint   string
	configFile string

	servesController bool
	servesNode       bool
}

func main() {
	var opts options

	flag.StringVar(&opts.driverType, "type", "", "rbd or cephfs")
	flag.StringVar(&opts.name, "drivername", "", "the driver's name")
	flag.StringVar(&opts.nodeID, "nodeid", "", "the node's name")
	flag.StringVar(&opts.endpoint, "endpoint", "", "the socket to serve")
	flag.BoolVar(&opts.servesController, "controllerserver", false, "serve the controller service")
	flag.BoolVar(&opts.servesNode, "nodeserver", false, "serve the node service")
	flag.StringVar(&opts.configFile, "config", "/etc/ceph-csi-config/config.json",
		"the config file; the real driver has no such flag")

	flag.Int("pidlimit", 0, "ignored")
	flag.String("csi-addons-endpoint", "", "ignored")

	flag.Parse()

	if err := serve(opts); err != nil {
		log.Fatal(err)
	}
}

func serve(opts options) error {
	backend, err := backendFor(opts.driverType)
	if err != nil {
		return err
	}

	socket := strings.TrimPrefix(opts.endpoint, "unix://")
	if err := os.RemoveAll(socket); err != nil {
		return err
	}

	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}

	shared := driver{options: opts, backend: backend}

	server := grpc.NewServer()
	csi.RegisterIdentityServer(server, identityServer{driver: shared})

	if opts.servesController {
		csi.RegisterControllerServer(server, controllerServer{driver: shared})
	}

	if opts.servesNode {
		csi.RegisterNodeServer(server, nodeServer{driver: shared})
	}

	return server.Serve(listener)
}
