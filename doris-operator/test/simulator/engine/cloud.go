package engine

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

func (s *Sim) store(foundationDB string) *meta.Store {
	if s.stores[foundationDB] == nil {
		s.stores[foundationDB] = &meta.Store{
			Instances: map[string]*meta.Instance{},
			Now:       func() int64 { return timeAt(s.clock).Unix() },
			MayDrop:   func(added int64) bool { return s.mayDropFE(int(added - timeAt(0).Unix())) },
		}
	}

	return s.stores[foundationDB]
}

// mayDropFE keeps the simulator busy after a refusal, since waiting will help.
// Source: resource_manager.cpp.
func (s *Sim) mayDropFE(added int) bool {
	may := s.clock-added >= s.SafeTime
	s.busy = s.busy || !may

	return may
}

func (p *process) token() string { return cmp.Or(p.Conf("http_token"), meta.DefaultToken) }

func (s *Sim) metaServiceOf(p *process) (*process, error) {
	_, address := p.Peers()
	service, err := s.reach(p, address, "brpc_listen_port")
	if err != nil {
		return nil, fmt.Errorf("the meta service at MS_ENDPOINT: %w", err)
	}
	if service.argument() == "recycler" {
		return nil, errors.New("MS_ENDPOINT is a recycler's")
	}

	return service, nil
}

// instanceOf has today's first FE create the instance.
// Source: CloudEnv.java.
func (s *Sim) instanceOf(p *process) (*meta.Instance, error) {
	service, err := s.metaServiceOf(p)
	if err != nil {
		return nil, err
	}

	id := p.Env["INSTANCE_ID"]
	if p.mode() == cloud {
		id = cmp.Or(p.Env["CLUSTER_ID"], "10000001")
		if s.metadata[p.place(p.DataDirs()...)] == nil {
			service.store.Call("create_instance", meta.Request{InstanceID: id})
		}
	}

	if instance := service.store.Instances[id]; instance != nil && instance.Status != meta.Deleted {
		return instance, nil
	}

	return nil, fmt.Errorf("the meta service has no instance %s", id)
}

func (c Container) nodeType() string {
	if masters, _ := strconv.Atoi(cmp.Or(c.Env["ELECT_NUMBER"], "1")); c.Ordinal() < masters {
		return "FE_MASTER"
	}

	return "FE_OBSERVER"
}

// registerAtMetaService is the entry point of mid-2024.
// Source: fe_disaggregated_entrypoint.sh and be_disaggregated_entrypoint.sh, as of August 2024.
func (s *Sim) registerAtMetaService(p *process) error {
	service, err := s.metaServiceOf(p)
	if err != nil {
		return err
	}
	if cmp.Or(p.Env["MS_TOKEN"], meta.DefaultToken) != service.token() {
		return errors.New("the meta service refuses MS_TOKEN")
	}

	id := p.Env["INSTANCE_ID"]
	self := meta.Node{
		CloudUniqueID: cmp.Or(p.Env["CLOUD_UNIQUE_ID_PRE"], "1:"+id) + ":" + p.Pod,
		IP:            p.host(),
		Host:          p.host(),
	}

	group := meta.Cluster{ID: meta.SQLClusterID, Name: meta.SQLClusterName, Type: "SQL"}
	if set := p.Env["STATEFULSET_NAME"]; p.Role() == FE {
		self.EditLogPort = p.Port("edit_log_port")
		self.Type = p.nodeType()
	} else {
		self.HeartbeatPort = p.Port("heartbeat_service_port")

		group = meta.Cluster{
			ID:   strings.ReplaceAll(cmp.Or(p.Env["CLUSTER_ID"], p.Namespace+"_"+set), "-", "_"),
			Name: cmp.Or(p.Env["CLUSTER_NAME"], strings.TrimPrefix(set, p.Env["INSTANCE_NAME"]+"-")),
			Type: "COMPUTE",
		}
	}

	group.Nodes = []meta.Node{self}
	operation := "add_cluster"

	present, exists := service.store.Call("get_cluster", meta.Request{
		CloudUniqueID: self.CloudUniqueID,
		ClusterID:     group.ID,
	}).Result.(*meta.Cluster)

	if exists {
		operation = "add_node"

		if slices.ContainsFunc(present.Nodes, func(n meta.Node) bool { return n.Address() == self.Host }) {
			return nil
		}
	}

	reply := service.store.Call(operation, meta.Request{InstanceID: id, Cluster: group})
	if !reply.OK() {
		return errors.New(reply.Message)
	}

	s.busy = true

	return nil
}

// followMetaService makes the master's lists those of a mid-2024 instance, and today's instance like the lists.
// Source: CloudClusterChecker.java.
func (s *Sim) followMetaService(c *cluster) {
	if c.mode == cloud {
		s.checkCluster(c)
		c.publish()
	}

	if c.mode != registered {
		return
	}

	var frontends []*frontend
	var backends []*backend
	for _, group := range c.instance.Clusters {
		for _, n := range group.Nodes {
			isFrontend := func(f *frontend) bool { return f.is(n.Address(), n.EditLogPort) }
			if group.Type == "SQL" {
				if !slices.ContainsFunc(c.frontends, isFrontend) {
					s.addFrontend(c, n.Address(), n.EditLogPort, n.Type != "FE_OBSERVER")
				}

				frontends = append(frontends, find(c.frontends, isFrontend))
				continue
			}

			b := find(c.backends, func(b *backend) bool { return b.is(n.Address(), n.HeartbeatPort) })
			if b == nil {
				b = s.addBackend(c, n.Address(), n.HeartbeatPort)
			}

			b.groupID = group.ID
			b.groupName = group.Name
			b.decommissioning = n.Status == meta.Decommissioning
			backends = append(backends, b)
		}
	}

	s.busy = s.busy || len(frontends) != len(c.frontends) || len(backends) != len(c.backends)
	c.frontends = frontends
	c.backends = backends
}

func (c *cluster) publish() {
	c.instance.Clusters = []*meta.Cluster{{
		ID:     meta.SQLClusterID,
		Name:   meta.SQLClusterName,
		Type:   "SQL",
		Status: "NORMAL",
	}}

	add := func(group *meta.Cluster, n meta.Node) {
		n.CloudUniqueID = "1:" + c.instance.ID + ":" + n.Host
		n.IP = n.Host
		group.Nodes = append(group.Nodes, n)
	}

	for _, f := range where(c.frontends, func(f *frontend) bool { return f.stored.status != statusDropped }) {
		add(c.instance.Clusters[0], meta.Node{Host: f.host, EditLogPort: f.port, Type: "FE_" + f.role()})
	}

	for _, b := range where(c.backends, func(b *backend) bool { return b.stored.status != statusDropped }) {
		if c.instance.Cluster(b.groupID) == nil {
			c.instance.Clusters = append(c.instance.Clusters, &meta.Cluster{
				ID:     b.groupID,
				Name:   b.groupName,
				Type:   "COMPUTE",
				Status: "NORMAL",
			})
		}

		add(c.instance.Cluster(b.groupID), meta.Node{Host: b.host, HeartbeatPort: b.port})
	}
}

func (c *cluster) computeGroupID(name string) string {
	if peer := find(c.backends, func(b *backend) bool { return b.groupName == name }); peer != nil {
		return peer.groupID
	}

	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(c.id+name)))
}

// keepCaches shares every tablet out within each group. Nodes that leave keep theirs if nobody stays.
// Source: CloudTabletRebalancer.java.
func (s *Sim) keepCaches(c *cluster) {
	for _, b := range c.backends {
		stayers := where(c.backends, func(peer *backend) bool { return peer.groupID == b.groupID && !peer.decommissioning })
		share := b.cached
		if !b.decommissioning {
			share = (c.tabletCount() + len(stayers) - 1 - slices.Index(stayers, b)) / len(stayers)
		} else if len(stayers) > 0 {
			share = max(b.cached-s.Moves, 0)
		}

		s.busy = s.busy || share != b.cached
		b.cached = share
	}
}

func (c *cluster) tabletCount() (count int) {
	for _, table := range c.tables {
		count += len(table.tablets)
	}

	return count
}
