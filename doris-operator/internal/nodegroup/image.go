package nodegroup

import (
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/conf"
)

// The directories that Doris's official images use.
const (
	// ConfDir holds files that replace those of the same name in the image's conf directory.
	ConfDir = "/etc/doris"

	dorisRoot  = "/opt/apache-doris"
	podInfoDir = "/etc/podinfo"
)

const (
	// DefaultQueryPort is the port on which an FE accepts MySQL clients, unless its conf sets another.
	DefaultQueryPort = 9030
	// QueryPortName is the name of that port in containers and Services.
	QueryPortName = "query-port"
)

// imageLayout describes how an official image runs one role.
type imageLayout struct {
	containerName string
	home          string
	confFile      string
	// scriptPrefix starts the names of the entry point, the stop hook and the probe.
	scriptPrefix string
	// ports starts with the port that is open while the node lives. The second, if any, serves /api/health.
	ports []portSetting
	// stopSeconds is the pod's default grace period.
	stopSeconds int32
}

// portSetting is a port that a conf file can move.
type portSetting struct {
	// name is the port's name in the container and the Services.
	name          string
	confKey       string
	defaultNumber int32
}

var (
	arrowFlightPort = portSetting{name: "arrow-flight", confKey: "arrow_flight_sql_port", defaultNumber: conf.Off}

	frontendPorts = []portSetting{
		{name: QueryPortName, confKey: "query_port", defaultNumber: DefaultQueryPort},
		{name: "http-port", confKey: "http_port", defaultNumber: 8030},
		{name: "rpc-port", confKey: "rpc_port", defaultNumber: 9020},
		{name: "edit-log-port", confKey: "edit_log_port", defaultNumber: 9010},
		arrowFlightPort,
	}

	backendPorts = []portSetting{
		{name: "heartbeat-port", confKey: "heartbeat_service_port", defaultNumber: 9050},
		{name: "webserver-port", confKey: "webserver_port", defaultNumber: 8040},
		{name: "be-port", confKey: "be_port", defaultNumber: 9060},
		{name: "brpc-port", confKey: "brpc_port", defaultNumber: 8060},
		arrowFlightPort,
	}

	brokerPorts = []portSetting{
		{name: "broker-ipc-port", confKey: "broker_ipc_port", defaultNumber: 8000},
	}

	metaServicePorts = []portSetting{
		{name: "brpc-port", confKey: "brpc_listen_port", defaultNumber: 5000},
	}
)

var imageLayouts = map[doris.Role]imageLayout{
	doris.FE: {
		containerName: "fe",
		home:          dorisRoot + "/fe",
		confFile:      "fe.conf",
		scriptPrefix:  "fe",
		ports:         frontendPorts,
		stopSeconds:   330,
	},
	doris.Broker: {
		containerName: "broker",
		home:          dorisRoot + "/apache_hdfs_broker",
		confFile:      "apache_hdfs_broker.conf",
		scriptPrefix:  "broker",
		ports:         brokerPorts,
		stopSeconds:   30,
	},
	doris.BE:          backendLayout("be"),
	doris.CN:          backendLayout("cn"),
	doris.Compute:     backendLayout("compute"),
	doris.MetaService: metaServiceLayout("metaservice"),
	doris.Recycler:    metaServiceLayout("recycler"),
}

func backendLayout(containerName string) imageLayout {
	return imageLayout{
		containerName: containerName,
		home:          dorisRoot + "/be",
		confFile:      "be.conf",
		scriptPrefix:  "be",
		ports:         backendPorts,
		stopSeconds:   200,
	}
}

func metaServiceLayout(containerName string) imageLayout {
	return imageLayout{
		containerName: containerName,
		home:          dorisRoot + "/ms",
		confFile:      "doris_cloud.conf",
		scriptPrefix:  "ms",
		ports:         metaServicePorts,
		stopSeconds:   30,
	}
}

func (g Group) layout() imageLayout {
	return imageLayouts[g.Role]
}

// Home returns the group's DORIS_HOME.
func (g Group) Home() string {
	return g.layout().home
}

// ConfFile returns the name of the group's conf file, such as fe.conf.
func (g Group) ConfFile() string {
	return g.layout().confFile
}

// CustomConfFile returns the name of the file that an FE or a backend reads after its ConfFile, such as
// fe_custom.conf.
func (g Group) CustomConfFile() string {
	return strings.TrimSuffix(g.ConfFile(), ".conf") + "_custom.conf"
}

// script returns the path of one of the image's scripts, such as /opt/apache-doris/fe_entrypoint.sh.
func (c Cluster) script(group Group, purpose string) string {
	if c.Mode != doris.Classic {
		purpose = "disaggregated_" + purpose
	}

	return dorisRoot + "/" + group.layout().scriptPrefix + "_" + purpose + ".sh"
}
