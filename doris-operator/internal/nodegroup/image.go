package nodegroup

import (
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/conf"
	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

// Where the official images look for things.
const (
	root = "/opt/apache-doris"
	// ConfDir holds files that replace those of the same name in the image's conf directory.
	ConfDir    = "/etc/doris"
	authDir    = guardcontract.AuthDir
	podInfoDir = "/etc/podinfo"
)

// image is how an official image runs one role.
type image struct {
	container, home, confFile string
	// script starts the names of its entry point, stop hook and probe.
	script string
	// ports begin with the one that is open while the node lives, and then any that serves /api/health.
	ports []portKey
	// grace is how many seconds it may take to stop.
	grace int32
}

type portKey struct {
	name, key string
	otherwise int32
}

var (
	arrowFlight = portKey{"arrow-flight", "arrow_flight_sql_port", conf.Off}
	fePorts     = []portKey{
		{QueryPortName, "query_port", DefaultQueryPort},
		{"http-port", "http_port", 8030},
		{"rpc-port", "rpc_port", 9020},
		{"edit-log-port", "edit_log_port", 9010},
		arrowFlight,
	}
	bePorts = []portKey{
		{"heartbeat-port", "heartbeat_service_port", 9050},
		{"webserver-port", "webserver_port", 8040},
		{"be-port", "be_port", 9060},
		{"brpc-port", "brpc_port", 8060},
		arrowFlight,
	}
	msPorts = []portKey{{"brpc-port", "brpc_listen_port", 5000}}
)

// DefaultQueryPort is where an FE takes SQL.
const DefaultQueryPort = 9030

var images = map[doris.Role]image{
	doris.FE:          {"fe", root + "/fe", "fe.conf", "fe", fePorts, 330},
	doris.BE:          {"be", root + "/be", "be.conf", "be", bePorts, 200},
	doris.CN:          {"cn", root + "/be", "be.conf", "be", bePorts, 200},
	doris.Compute:     {"compute", root + "/be", "be.conf", "be", bePorts, 200},
	doris.Broker:      {"broker", root + "/apache_hdfs_broker", "apache_hdfs_broker.conf", "broker", []portKey{{"broker-ipc-port", "broker_ipc_port", 8000}}, 30},
	doris.MetaService: {"metaservice", root + "/ms", "doris_cloud.conf", "ms", msPorts, 30},
	doris.Recycler:    {"recycler", root + "/ms", "doris_cloud.conf", "ms", msPorts, 30},
}

// Home is the group's DORIS_HOME.
func (g Group) Home() string { return images[g.Role].home }

// ConfFile is the name of its conf file.
func (g Group) ConfFile() string { return images[g.Role].confFile }

// CustomConfFile is the name of one that an FE or a backend reads after it.
func (g Group) CustomConfFile() string {
	return strings.TrimSuffix(g.ConfFile(), ".conf") + "_custom.conf"
}

func (c Cluster) script(g Group, purpose string) string {
	if c.Mode != doris.Classic {
		purpose = "disaggregated_" + purpose
	}

	return root + "/" + images[g.Role].script + "_" + purpose + ".sh"
}
