package engine

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// These are the columns of Doris 3.
// Source: FrontendsProcNode.java, BackendsProcDir.java, BrokerMgr.java.
var (
	frontendColumns = strings.Fields(`
		Name Host EditLogPort HttpPort QueryPort RpcPort ArrowFlightSqlPort Role IsMaster ClusterId Join Alive
		ReplayedJournalId LastStartTime LastHeartbeat IsHelper ErrMsg Version CurrentConnected`)

	backendColumns = strings.Fields(`
		BackendId Host HeartbeatPort BePort HttpPort BrpcPort ArrowFlightSqlPort LastStartTime LastHeartbeat Alive
		SystemDecommissioned TabletNum DataUsedCapacity TrashUsedCapacity AvailCapacity TotalCapacity UsedPct
		MaxDiskUsedPct RemoteUsedCapacity Tag ErrMsg Version Status HeartbeatFailureCounter NodeRole CpuCores Memory`)

	brokerColumns = strings.Fields(`Name Host Port Alive LastStartTime LastUpdateTime ErrMsg`)
)

// shownVersion is the version that an official image has been seen to report.
const shownVersion = "doris-0.0.0-unknown"

// shownStartTime returns NULL until the node has answered a heartbeat.
func (n *node) shownStartTime() string {
	if n.process == nil {
		return Null
	}

	return timeAt(n.process.launchedAt).Format(time.DateTime)
}

// shownHeartbeatTime returns NULL until the node has answered a heartbeat.
func (n *node) shownHeartbeatTime() string {
	if n.process == nil {
		return Null
	}

	return timeAt(n.lastHeartbeatAt).Format(time.DateTime)
}

// shownPort returns -1 until the node has answered a heartbeat.
func (n *node) shownPort(key string) int {
	if n.process == nil || n.process.ports[key] == 0 {
		return noPort
	}

	return n.process.ports[key]
}

// showFrontends handles SHOW FRONTENDS.
// Source: FrontendsProcNode.java.
func showFrontends(call statementCall) (Result, error) {
	master := call.cluster.servingMaster()

	answering := master
	if call.session.local {
		answering = call.session.fe
	}

	result := Result{Columns: frontendColumns}

	for _, fe := range call.cluster.frontends {
		result.addRow(map[string]any{
			"Name":               fe.name,
			"Host":               fe.host,
			"EditLogPort":        fe.port,
			"HttpPort":           fe.shownPort(httpPortKey),
			"QueryPort":          fe.shownPort(queryPortKey),
			"RpcPort":            fe.shownPort(rpcPortKey),
			"ArrowFlightSqlPort": noPort,
			"Role":               fe.role(),
			"IsMaster":           master != nil && master.metadata.self == fe,
			"ClusterId":          call.cluster.id,
			"Join":               fe.joined,
			"Alive":              fe.alive,
			"ReplayedJournalId":  fe.lastHeartbeatAt,
			"LastStartTime":      fe.shownStartTime(),
			"LastHeartbeat":      fe.shownHeartbeatTime(),
			"IsHelper":           fe.follower,
			"ErrMsg":             fe.problem,
			"Version":            shownVersion,
			"CurrentConnected":   yesOrNo(fe == answering.metadata.self),
		})
	}

	return result, nil
}

func yesOrNo(value bool) string {
	if value {
		return "Yes"
	}

	return "No"
}

// showBackends handles SHOW BACKENDS.
// Source: BackendsProcDir.java.
func showBackends(call statementCall) (Result, error) {
	result := Result{Columns: backendColumns}
	for _, be := range call.cluster.backends {
		result.addRow(backendRow(call, be))
	}

	return result, nil
}

func backendRow(call statementCall, be *backend) map[string]any {
	const status = `{"lastSuccessReportTabletsTime":%q,"isQueryDisabled":false,"isLoadDisabled":false}`

	tablets := call.cluster.tabletsOn(be)
	usedBytes := call.sim.usedBytes(call.cluster, be)
	usedPercent := fmt.Sprintf("%.2f %%", 100*float64(usedBytes)/diskBytes)

	// The master learns the size of the disk from the backend.
	totalBytes := 0
	if be.process != nil {
		totalBytes = diskBytes
	}

	return map[string]any{
		"BackendId":               be.id,
		"Host":                    be.host,
		"HeartbeatPort":           be.port,
		"BePort":                  be.shownPort(bePortKey),
		"HttpPort":                be.shownPort(webserverPortKey),
		"BrpcPort":                be.shownPort(brpcPortKey),
		"ArrowFlightSqlPort":      noPort,
		"LastStartTime":           be.shownStartTime(),
		"LastHeartbeat":           be.shownHeartbeatTime(),
		"Alive":                   be.alive,
		"SystemDecommissioned":    call.showsDecommissioned(be),
		"TabletNum":               tablets,
		"DataUsedCapacity":        formatSize(tablets * tabletBytes),
		"TrashUsedCapacity":       formatSize(0),
		"AvailCapacity":           formatSize(totalBytes - usedBytes),
		"TotalCapacity":           formatSize(totalBytes),
		"UsedPct":                 usedPercent,
		"MaxDiskUsedPct":          usedPercent,
		"RemoteUsedCapacity":      formatSize(0),
		"Tag":                     be.shownTags(call.cluster.mode),
		"ErrMsg":                  be.problem,
		"Version":                 shownVersion,
		"Status":                  fmt.Sprintf(status, be.shownHeartbeatTime()),
		"HeartbeatFailureCounter": be.missedHeartbeats,
		"NodeRole":                be.shownRole(),
		"CpuCores":                8,
		"Memory":                  formatSize(16 << 30),
	}
}

// showsDecommissioned returns the column SystemDecommissioned. For a compute node of 4.0, it becomes true only when
// the decommission has ended.
// Source: BackendsProcDir.java, CloudClusterChecker.java.
func (c statementCall) showsDecommissioned(be *backend) bool {
	if c.cluster.mode == modeCloud && c.release() == Release40 {
		return be.decommissioned
	}

	return be.decommissioning
}

// shownTags returns the backend's tags as JSON.
func (b *backend) shownTags(clusterMode mode) string {
	tags := map[string]string{"location": b.location}

	if b.groupID != "" {
		prefix := "compute_group"
		if clusterMode == modeRegistered {
			prefix = "cloud_cluster"
		}

		tags[prefix+"_id"] = b.groupID
		tags[prefix+"_name"] = b.groupName
	}

	text, _ := json.Marshal(tags)

	return string(text)
}

func (b *backend) shownRole() string {
	switch {
	case !b.alive:
		return ""
	case b.computation:
		return "computation"
	default:
		return "mix"
	}
}

// formatSize returns a size such as "10.505 GB". A size below 1 KB has no unit.
// Source: DebugUtil.java.
func formatSize(bytes int) string {
	value := float64(bytes)
	unit := ""

	for _, largerUnit := range []string{"KB", "MB", "GB", "TB"} {
		if value < 1024 {
			break
		}

		value /= 1024
		unit = largerUnit
	}

	return fmt.Sprintf("%.3f %s", value, unit)
}

// showBrokers handles SHOW BROKER.
// Source: BrokerMgr.java.
func showBrokers(call statementCall) (Result, error) {
	result := Result{Columns: brokerColumns}

	for _, broker := range call.cluster.brokers {
		result.addRow(map[string]any{
			"Name":           broker.name,
			"Host":           broker.host,
			"Port":           broker.port,
			"Alive":          broker.alive,
			"LastStartTime":  broker.shownStartTime(),
			"LastUpdateTime": broker.shownHeartbeatTime(),
			"ErrMsg":         broker.problem,
		})
	}

	return result, nil
}
