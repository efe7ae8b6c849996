package engine

import (
	"fmt"
	"strconv"
	"strings"
)

// LivenessPort is the one that a parked container opens.
func (c Container) LivenessPort() int {
	return c.Port(map[Role]string{
		FE:          "query_port",
		BE:          "heartbeat_service_port",
		Broker:      "broker_ipc_port",
		MetaService: "brpc_listen_port",
	}[c.Role()])
}

// ProbedPort is the port that one of the image's probe scripts looks at.
// Source: the *_disaggregated_probe.sh files, broker_is_alive.sh.
func (c Container) ProbedPort(command []string) (int, error) {
	script, argument, _ := strings.Cut(strings.Join(command, " "), " ")
	switch {
	case c.Role() == Broker && script == Root+"/broker_is_alive.sh":
		return strconv.Atoi(argument)
	case c.Role() == Broker || script != Root+"/"+string(c.Role())+"_disaggregated_probe.sh":
		return 0, fmt.Errorf("the image has no probe %q", command)
	case argument == "ready" && c.Role() != MetaService:
		return max(c.Ports()["http_port"], c.Ports()["webserver_port"]), nil
	}

	return c.LivenessPort(), nil
}
