package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// The columns are those of Doris 3.
// Source: FrontendsProcNode.java, BackendsProcDir.java, BrokerMgr.java, TabletHealthProcDir.java,
// IncompleteTabletsProcNode.java.
var (
	frontendColumns = strings.Fields(`Name Host EditLogPort HttpPort QueryPort RpcPort ArrowFlightSqlPort Role IsMaster ClusterId Join Alive
		ReplayedJournalId LastStartTime LastHeartbeat IsHelper ErrMsg Version CurrentConnected`)
	backendColumns = strings.Fields(`BackendId Host HeartbeatPort BePort HttpPort BrpcPort ArrowFlightSqlPort LastStartTime LastHeartbeat Alive
		SystemDecommissioned TabletNum DataUsedCapacity TrashUsedCapacity AvailCapacity TotalCapacity UsedPct MaxDiskUsedPct RemoteUsedCapacity
		Tag ErrMsg Version Status HeartbeatFailureCounter NodeRole CpuCores Memory`)
	brokerColumns = strings.Fields(`Name Host Port Alive LastStartTime LastUpdateTime ErrMsg`)
	healthColumns = strings.Fields(`DbId DbName TabletNum HealthyNum ReplicaMissingNum VersionIncompleteNum ReplicaRelocatingNum RedundantNum
		ReplicaMissingInClusterNum ReplicaMissingForTagNum ForceRedundantNum ColocateMismatchNum ColocateRedundantNum NeedFurtherRepairNum
		UnrecoverableNum ReplicaCompactionTooSlowNum InconsistentNum OversizeNum CloningNum`)
	unhealthyColumns = strings.Fields(`ReplicaMissingTablets VersionIncompleteTablets ReplicaRelocatingTablets RedundantTablets
		ReplicaMissingForTagTablets ForceRedundantTablets ColocateMismatchTablets ColocateRedundantTablets NeedFurtherRepairTablets
		UnrecoverableTablets ReplicaCompactionTooSlowTablets InconsistentTablets OversizeTablets`)
)

// version is what an official image has been seen to report.
const version = "doris-0.0.0-unknown"

func (r *Result) add(values ...any) {
	row := make([]string, len(values))
	for i, value := range values {
		row[i] = fmt.Sprint(value)
	}

	r.Rows = append(r.Rows, row)
}

// times are NULL, and ports -1, until a node has answered a heartbeat.
func (n *node) times() (started, heard string) {
	if n.heard == nil {
		return Null, Null
	}

	return timeAt(n.heard.launched).Format(time.DateTime), timeAt(n.lastBeat).Format(time.DateTime)
}

func (n *node) reported(key string) int {
	if n.heard == nil {
		return -1
	}

	return cmp.Or(n.heard.ports[key], -1)
}

// showFrontends follows FrontendsProcNode.java.
func showFrontends(x call) (Result, error) {
	result := Result{Columns: frontendColumns}
	master := x.master()
	answering := master
	if x.local {
		answering = x.fe
	}

	for _, f := range x.c.frontends {
		started, heard := f.times()

		connected := "No"
		if f == answering.metadata.member {
			connected = "Yes"
		}

		result.add(f.name, f.host, f.port, f.reported("http_port"), f.reported("query_port"), f.reported("rpc_port"), -1, f.role(),
			master != nil && master.metadata.member == f, x.c.id, f.joined, f.alive, f.lastBeat, started, heard, f.follower, f.problem, version, connected)
	}

	return result, nil
}

// showBackends follows BackendsProcDir.java. TabletNum includes the recycle bin.
func showBackends(x call) (Result, error) {
	result := Result{Columns: backendColumns}
	for _, b := range x.c.backends {
		started, heard := b.times()
		tags := map[string]string{"location": b.location}
		role := ""

		if b.groupID != "" {
			prefix := map[mode]string{cloud: "compute_group", registered: "cloud_cluster"}[x.c.mode]
			tags[prefix+"_id"] = b.groupID
			tags[prefix+"_name"] = b.groupName
		}

		if b.alive {
			role = map[bool]string{false: "mix", true: "computation"}[b.computation]
		}

		tag, _ := json.Marshal(tags)
		tablets := x.c.tabletsOn(b)
		used := x.usedSpace(x.c, b)

		total := diskSize
		if b.heard == nil {
			total = 0
		}

		percent := fmt.Sprintf("%.2f %%", 100*float64(used)/diskSize)
		result.add(b.id, b.host, b.port, b.reported("be_port"), b.reported("webserver_port"), b.reported("brpc_port"), -1, started, heard, b.alive,
			x.showsDecommissioned(b), tablets, size(tablets*tabletSize), size(0), size(total-used), size(total),
			percent, percent, size(0), string(tag), b.problem, version,
			fmt.Sprintf(`{"lastSuccessReportTabletsTime":%q,"isQueryDisabled":false,"isLoadDisabled":false}`, heard), b.misses, role, 8, size(16<<30))
	}

	return result, nil
}

// size follows DebugUtil.java.
func size(bytes int) string {
	value := float64(bytes)
	unit := ""
	for _, next := range []string{"KB", "MB", "GB", "TB"} {
		if value >= 1024 {
			value = value / 1024
			unit = next
		}
	}

	return fmt.Sprintf("%.3f %s", value, unit)
}

// showBrokers follows BrokerMgr.java.
func showBrokers(x call) (Result, error) {
	result := Result{Columns: brokerColumns}
	for _, b := range x.c.brokers {
		started, heard := b.times()
		result.add(b.name, b.host, b.port, b.alive, started, heard, b.problem)
	}

	return result, nil
}
