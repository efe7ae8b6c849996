// Command image is every program of the simulator's image, told apart by the name that it is called by. One pod
// runs the hub, which holds the simulator. Each Doris pod runs a node, which shows the hub what Kubernetes has
// really given it, and passes its ports on.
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

// hubAddress is the Service of e2e/doris/simulator.yaml.
const hubAddress = "hub.doris-simulator:7000"

func main() {
	var err error
	name := path.Base(os.Args[0])
	switch {
	case name == "hub":
		err = runHub()
	case name == "mysql":
		log.SetFlags(0)

		err = mysqlcli.Client{
			Password: os.Getenv("MYSQL_PWD"),
			Output:   os.Stdout,
		}.Run(context.Background(), os.Args[1:])
	case strings.HasSuffix(name, "_entrypoint.sh"):
		err = runNode()
	case strings.HasSuffix(name, "_probe.sh"), strings.HasSuffix(name, "_is_alive.sh"):
		err = runProbe()
	case strings.HasPrefix(name, "start_"):
		// It only has to be seen, by the guard.
		time.Sleep(time.Minute)
	}

	if err != nil {
		log.Fatal(err)
	}
}
