package engine

import (
	"fmt"
	"strconv"
	"strings"
)

// These are the keys of the ports in the conf files.
const (
	httpPortKey    = "http_port"
	rpcPortKey     = "rpc_port"
	queryPortKey   = "query_port"
	editLogPortKey = "edit_log_port"

	bePortKey        = "be_port"
	webserverPortKey = "webserver_port"
	heartbeatPortKey = "heartbeat_service_port"
	brpcPortKey      = "brpc_port"

	brokerPortKey      = "broker_ipc_port"
	metaServicePortKey = "brpc_listen_port"
)

// noPort is the value of a port that is not open, or not known.
const noPort = -1

// defaultPorts holds the ports that each program opens.
// Source: Config.java, config.cpp, config.h, BrokerConfig.java.
var defaultPorts = map[Role]map[string]int{
	FE:          {httpPortKey: 8030, rpcPortKey: 9020, queryPortKey: 9030, editLogPortKey: 9010},
	BE:          {bePortKey: 9060, webserverPortKey: 8040, heartbeatPortKey: 9050, brpcPortKey: 8060},
	Broker:      {brokerPortKey: 8000},
	MetaService: {metaServicePortKey: 5000},
}

var livenessPortKeys = map[Role]string{
	FE:          queryPortKey,
	BE:          heartbeatPortKey,
	Broker:      brokerPortKey,
	MetaService: metaServicePortKey,
}

// Port returns the port with a key in the conf. It returns -1 if the program has no such port.
func (c Container) Port(key string) int {
	configured, _ := strconv.Atoi(c.Conf(key))
	if configured != 0 {
		return configured
	}

	if port, known := defaultPorts[c.Role()][key]; known {
		return port
	}

	return noPort
}

// Ports returns the ports that Doris opens, by their keys in the conf.
func (c Container) Ports() map[string]int {
	ports := map[string]int{}
	for key := range defaultPorts[c.Role()] {
		ports[key] = c.Port(key)
	}

	return ports
}

// HealthPort returns the port on which an FE or a BE answers at HealthPath. It returns -1 for other programs.
func (c Container) HealthPort() int {
	switch c.Role() {
	case FE:
		return c.Port(httpPortKey)
	case BE:
		return c.Port(webserverPortKey)
	default:
		return noPort
	}
}

// LivenessPort returns the port that liveness probes check. A container in debug mode opens only this one.
func (c Container) LivenessPort() int {
	return c.Port(livenessPortKeys[c.Role()])
}

// ProbedPort returns the port that one of the image's probe scripts checks when it is run with the command.
// Source: the *_disaggregated_probe.sh files, broker_is_alive.sh.
func (c Container) ProbedPort(command []string) (int, error) {
	script, argument, _ := strings.Cut(strings.Join(command, " "), " ")
	if script != c.probeScript() {
		return 0, fmt.Errorf("the image has no probe %q", command)
	}

	switch {
	case c.Role() == Broker:
		return strconv.Atoi(argument)
	case argument == "ready" && c.Role() != MetaService:
		return c.HealthPort(), nil
	default:
		return c.LivenessPort(), nil
	}
}

func (c Container) probeScript() string {
	if c.Role() == Broker {
		return Root + "/broker_is_alive.sh"
	}

	return Root + "/" + string(c.Role()) + "_disaggregated_probe.sh"
}
