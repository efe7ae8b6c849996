package doris

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// showFrontends connects to an FE and runs SHOW FRONTENDS. If the account has neither NODE_PRIV nor ADMIN_PRIV, it
// returns an error for which isPrivilegeDenied is true.
func (c MySQLClient) showFrontends(
	ctx context.Context, address string, account Account, files *TLSFiles,
) ([]row, error) {
	frontend, err := c.connect(ctx, address, account, files)
	if err != nil {
		return nil, err
	}
	defer frontend.close()

	rows, err := frontend.query(ctx, "SHOW FRONTENDS")
	if err != nil {
		return rows, err
	}

	if account.User != Root {
		if err := frontend.checkPrivileges(ctx); err != nil {
			return nil, err
		}
	}

	return rows, nil
}

// checkPrivileges returns Doris's denial if the account has neither NODE_PRIV nor ADMIN_PRIV. Listing the nodes does
// not prove either, because Doris 4.0 lets every account do that.
//
// No single statement tells in all releases. SHOW PROC needed ADMIN_PRIV until the end of March 2024, and a
// disaggregated cluster may not support SHOW BROKER. So the account fails only if both are refused.
func (s *session) checkPrivileges(ctx context.Context) error {
	_, procErr := s.query(ctx, "SHOW PROC '/'")
	if !isPrivilegeDenied(procErr) {
		return nil
	}

	_, brokerErr := s.query(ctx, "SHOW BROKER")
	if !isRefusal(brokerErr) {
		return nil
	}

	return procErr
}

// queryNodes returns all FEs, backends and brokers, sorted by list and then by host.
func (s *session) queryNodes(ctx context.Context) ([]Node, error) {
	var nodes []Node

	for _, list := range []NodeList{Frontends, Backends, Brokers} {
		rows, err := s.query(ctx, "SHOW "+string(list))
		if list == Brokers && isRefusal(err) {
			// Brokers hold no data, and some releases list them only for an administrator.
			continue
		}

		if err != nil {
			return nil, err
		}

		for _, listed := range rows {
			node, err := parseNode(list, listed)
			if err != nil {
				return nil, fmt.Errorf("%w: SHOW %s: %w", errUnreadable, list, err)
			}

			nodes = append(nodes, node)
		}
	}

	slices.SortFunc(nodes, compareNodes)

	return nodes, nil
}

func compareNodes(a, b Node) int {
	if a.List != b.List {
		return cmp.Compare(a.List, b.List)
	}

	return cmp.Compare(a.Host, b.Host)
}

// portColumns names the column of each list that holds Node.Port.
var portColumns = map[NodeList]string{
	Frontends: "EditLogPort",
	Backends:  "HeartbeatPort",
	Brokers:   "Port",
}

// parseNode reads one row of a list of nodes.
func parseNode(list NodeList, listed row) (Node, error) {
	node := Node{
		List:    list,
		Name:    listed["Name"],
		Host:    cmp.Or(listed["Host"], listed["IP"]),
		Port:    listed[portColumns[list]],
		Alive:   listed.isTrue("Alive"),
		Started: listed["LastStartTime"],
		Error:   listed["ErrMsg"],
	}

	if node.Host == "" || node.Port == "" {
		return Node{}, errors.New("a row has no host or port")
	}

	switch list {
	case Frontends:
		return withFrontendColumns(node, listed), nil
	case Backends:
		return withBackendColumns(node, listed)
	default:
		return node, nil
	}
}

func withFrontendColumns(node Node, listed row) Node {
	node.ID = node.Name
	node.Follower = listed["Role"] != "OBSERVER"
	node.Master = listed.isTrue("IsMaster")

	return node
}

func withBackendColumns(node Node, listed row) (Node, error) {
	// A backend whose tablets cannot be counted must not be mistaken for an empty one.
	tablets, err := listed.number("TabletNum")
	if err != nil {
		return Node{}, err
	}

	var tags struct {
		Location       string `json:"location"`
		ComputeGroupID string `json:"compute_group_id"`
		// CloudClusterID is the name of ComputeGroupID in the releases of mid-2024.
		CloudClusterID string `json:"cloud_cluster_id"`
	}

	// Tags that cannot be read count as none.
	_ = json.Unmarshal([]byte(listed["Tag"]), &tags)

	node.ID = listed["BackendId"]
	node.Decommissioning = listed.isTrue("SystemDecommissioned")
	node.Computation = listed["NodeRole"] == "computation"
	node.Tablets = tablets
	node.Used = parseSize(listed["DataUsedCapacity"])
	node.Free = parseSize(listed["AvailCapacity"])
	node.Total = parseSize(listed["TotalCapacity"])
	node.Location = tags.Location
	node.ComputeGroupID = cmp.Or(tags.ComputeGroupID, tags.CloudClusterID)

	return node, nil
}
