package doris

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// row is read by name, since each release has other columns. NULL is empty.
type row map[string]string

func (r row) is(column string) bool { return strings.EqualFold(r[column], "true") }

func (r row) number(column string) (int64, error) {
	value, err := strconv.ParseInt(strings.TrimSpace(r[column]), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("column %s holds %q, which is no number", column, r[column])
	}

	return value, nil
}

// parseNode fails rather than take a backend whose tablets it cannot count for an empty one.
func parseNode(list List, r row) (node Node, err error) {
	node = Node{
		List:    list,
		Name:    r["Name"],
		Host:    cmp.Or(r["Host"], r["IP"]),
		Alive:   r.is("Alive"),
		Started: r["LastStartTime"],
		Error:   r["ErrMsg"],
	}

	switch list {
	case Frontends:
		node.ID = node.Name
		node.Port = r["EditLogPort"]
		node.Follower = r["Role"] != "OBSERVER"
		node.Master = r.is("IsMaster")
	case Brokers:
		node.Port = r["Port"]
	case Backends:
		var tag struct {
			Location       string `json:"location"`
			ComputeGroupID string `json:"compute_group_id"`
			ClusterID      string `json:"cloud_cluster_id"`
		}

		_ = json.Unmarshal([]byte(r["Tag"]), &tag)
		node.Port = r["HeartbeatPort"]
		node.Location = tag.Location
		node.ComputeGroupID = cmp.Or(tag.ComputeGroupID, tag.ClusterID)
		node.Decommissioning = r.is("SystemDecommissioned")
		node.Computation = r["NodeRole"] == "computation"
		node.Used = parseSize(r["DataUsedCapacity"])
		node.Free = parseSize(r["AvailCapacity"])
		node.Total = parseSize(r["TotalCapacity"])
		node.ID = r["BackendId"]
		node.Tablets, err = r.number("TabletNum")
	}

	if node.Host == "" || node.Port == "" {
		err = errors.New("a row has no host or port")
	}

	return node, err
}

// parseSize reads such as "10.505 GB", where a GB is 2^30 bytes. It is zero for anything else.
func parseSize(text string) int64 {
	number, unit, _ := strings.Cut(strings.TrimSpace(text), " ")
	value, _ := strconv.ParseFloat(number, 64)
	unit = strings.TrimSpace(unit)
	if len(unit) == 2 {
		value *= float64(int64(1) << (10 * (strings.IndexByte("KMGTP", unit[0]) + 1)))
	}

	return int64(value)
}

const lostColumn = "UnrecoverableNum"

// riskColumns leave out only relocating and redundant tablets, where every replica is there.
var riskColumns = []string{
	"ReplicaMissingNum", "VersionIncompleteNum", "ReplicaMissingInClusterNum", "ReplicaMissingForTagNum",
	"NeedFurtherRepairNum", lostColumn,
	// This is a missing or bad replica where no backend is spare, as with three backends and three replicas.
	"ForceRedundantNum",
	// These are how a colocated table reports a missing replica, and a bad one.
	"ColocateMismatchNum", "ColocateRedundantNum",
}

// parseHealth sums the databases itself, because older releases leave some counters out of their total.
func parseHealth(rows []row) (*Health, error) {
	health := &Health{}
	for _, r := range rows {
		if r["DbId"] == "Total" {
			continue
		}

		tablets, err := r.number("TabletNum")
		if err != nil {
			return nil, err
		}

		health.Tablets += tablets
		for _, column := range riskColumns {
			if _, shown := r[column]; shown {
				count, err := r.number(column)
				if err != nil {
					return nil, err
				}

				health.AtRisk += count
				if column == lostColumn {
					health.Lost += count
				}
			}
		}
	}

	return health, nil
}
