// Command image is every program in the simulator's image, which the e2e tests run on kind in place of Doris's
// images. The name by which it is called decides what it does.
//
// One pod runs the hub (hub.go), which holds the simulator of package engine. Each Doris pod runs a node (node.go) as
// its entry point. The node tells the hub what Kubernetes has really given the container, and forwards the
// container's ports to the hub.
package main

import (
	"context"
	"log"
	"os"
	"path"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/mysqlcli"
)

const (
	hubPort = "7000"
	// hubAddress is the Service in e2e/doris/simulator.yaml.
	hubAddress = "hub.doris-simulator:" + hubPort

	// tickPeriod is the real time of one tick of the simulator, and of one turn of a node.
	tickPeriod = 500 * time.Millisecond
)

func main() {
	if err := runProgram(path.Base(os.Args[0])); err != nil {
		log.Fatal(err)
	}
}

func runProgram(name string) error {
	switch {
	case name == "hub":
		return runHub()
	case name == "mysql":
		return runMySQL()
	case strings.HasSuffix(name, "_entrypoint.sh"):
		return runNode()
	case strings.HasSuffix(name, "_probe.sh"), strings.HasSuffix(name, "_is_alive.sh"):
		return runProbe()
	case strings.HasPrefix(name, "start_"):
		// A start script only has to exist as a process for a while, so that the guard sees its command line.
		time.Sleep(time.Minute)
		return nil
	default:
		// Any other script, such as one that stops Doris, simply succeeds.
		return nil
	}
}

func runMySQL() error {
	// An error has to begin like the real program's, and so without a timestamp.
	log.SetFlags(0)

	client := mysqlcli.Client{Password: os.Getenv("MYSQL_PWD"), Output: os.Stdout}

	return client.Run(context.Background(), os.Args[1:])
}
