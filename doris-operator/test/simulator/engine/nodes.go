package engine

import (
	"cmp"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

const defaultLocation = "default"

// onNodes is for statements that a disaggregated FE passes on to its meta service.
// Source: CloudSystemInfoService.java.
func onNodes(change func(call) error) func(call) error {
	return func(x call) error {
		switch x.c.mode {
		case registered:
			return refuse("Unsupported operation in cloud mode")
		case cloud:
			if _, err := x.metaServiceOf(x.master()); err != nil {
				return refuse("failed to alter cluster: %v", err)
			}
		}

		return change(x)
	}
}

// hostAndPort follows SystemInfoService.java.
func hostAndPort(address string) (string, int, error) {
	host, digits, _ := net.SplitHostPort(address)
	port, err := strconv.ParseUint(digits, 10, 16)
	if err != nil || host == "" || port == 0 {
		return "", 0, refuse("Invalid host port: %s", address)
	}

	return host, int(port), nil
}

// addFrontend follows Env.java.
func addFrontend(x call) error {
	host, port, err := hostAndPort(x.text(1))
	if err != nil {
		return err
	}

	present := find(x.c.frontends, func(f *frontend) bool { return f.is(host, port) })
	if present != nil {
		return refuse("frontend already exists name: %s, role: %s, %s:%d", present.name, present.role(), host, port)
	}

	x.addFrontend(x.c, host, port, strings.EqualFold(x.text(0), "FOLLOWER"))

	return nil
}

// dropFrontend follows Env.java and CloudEnv.java, which leaves out the check of the quorum.
func dropFrontend(x call) error {
	host, port, err := hostAndPort(x.text(1))
	if err != nil {
		return err
	}

	role := strings.ToUpper(x.text(0))
	gone := find(x.c.frontends, func(f *frontend) bool { return f.is(host, port) })
	switch {
	case gone == nil:
		return refuse("frontend does not exist[%s:%d]", host, port)
	case gone == x.master().metadata.member:
		return refuse("can not drop current master node.")
	case gone.role() != role:
		return refuse("%s does not exist[%s:%d]", role, host, port)
	case x.c.mode == cloud && !x.mayDropFE(gone.added):
		return refuse(meta.UnsafeDrop)
	case x.c.mode == cloud:
		return x.dropAtMetaService(x.c, &gone.node)
	}

	followers := where(x.c.frontends, func(f *frontend) bool { return f.follower && f != gone })
	alive := where(followers, func(f *frontend) bool { return f.alive })
	if gone.follower && gone.alive && 2*len(alive) <= len(followers) {
		return refuse("Unable to drop this alive follower, because the quorum requirements are not met after this drop")
	}

	x.removeFrontend(x.c, gone)

	return nil
}

func (s *Sim) removeFrontend(c *cluster, gone *frontend) {
	c.frontends = where(c.frontends, func(f *frontend) bool { return f != gone })
	s.busy = true

	if up, all := s.voters(c); 2*len(up) <= all && !slices.Contains(c.master.launch, recoveryFlag) {
		s.harm(FEQuorum, "dropping %s leaves %d of %d followers", gone.host, len(up), all)
	}
}

func (s *Sim) addBackend(c *cluster, host string, port int) *backend {
	c.lastID++
	b := &backend{node: node{host: host, port: port}, id: 10000 + c.lastID, location: defaultLocation}
	c.backends = append(c.backends, b)

	return b
}

// addBackends follows SystemInfoService.java and CloudSystemInfoService.java.
func addBackends(x call) error {
	for _, address := range x.texts(0) {
		if _, _, err := hostAndPort(address); err != nil {
			return err
		}

		if x.c.backend(address) != nil {
			return refuse("Same backend already exists[%s]", address)
		}
	}

	for _, address := range x.texts(0) {
		host, port, _ := hostAndPort(address)
		b := x.addBackend(x.c, host, port)
		tags := x.properties(1)
		b.location = cmp.Or(tags["tag.location"], defaultLocation)
		if x.c.mode == cloud {
			name := cmp.Or(tags["tag.compute_group_name"], "default_compute_group")
			b.groupID = x.c.computeGroupID(name)
			b.groupName = name
		}
	}

	return nil
}

func (c *cluster) backend(addressOrID string) *backend {
	host, port, _ := hostAndPort(addressOrID)
	return find(c.backends, func(b *backend) bool { return b.is(host, port) || strconv.Itoa(b.id) == addressOrID })
}

// named are the backends in an argument. Each statement has its own words for one that is missing.
func (x call) named(argument int, missing string) (backends []*backend, err error) {
	for _, address := range x.texts(argument) {
		backends = append(backends, x.c.backend(address))
		if slices.Contains(backends, nil) {
			return nil, refuse("%s[%s]", missing, address)
		}
	}

	return backends, nil
}

// dropBackends checks neither tablets nor the group-commit log.
// Source: SystemHandler.java, SystemInfoService.java, CloudSystemInfoService.java.
func dropBackends(x call) error {
	if !strings.EqualFold(x.text(0), "DROPP") {
		return refuse("It is highly NOT RECOMMENDED to use DROP BACKEND stmt. If you insist, use DROPP instead of DROP")
	}

	backends, err := x.named(1, "backend does not exists")
	if err != nil {
		return err
	}

	for _, b := range backends {
		if rows := b.loggedRows(); rows > 0 {
			x.harm(WritesLost, "backend %s was dropped with %d rows in its group-commit log", b.host, rows)
		}

		if x.c.mode != cloud {
			x.dropWithReplicas(b)
			continue
		}

		if err := x.dropAtMetaService(x.c, &b.node); err != nil {
			return err
		}
	}

	return nil
}

func (x call) dropWithReplicas(b *backend) {
	if held := replicasOn(b, x.c.tables); held > 0 {
		x.harm(Undrained, "backend %s was dropped with %d replicas on it", b.host, held)
	}

	before := x.c.lost()
	x.removeBackend(x.c, b)

	if lost := x.c.lost() - before; lost > 0 {
		x.harm(TabletLost, "dropping backend %s has cost %d tablets their last replica", b.host, lost)
	}
}

// decommission checks the replicas of live tables, and no free space.
// Source: SystemHandler.java, CloudSystemInfoService.java.
func decommission(x call) error {
	backends, err := x.named(0, "Backend does not exist")
	if err != nil {
		return err
	}

	if x.c.mode == cloud {
		for _, b := range backends {
			if !x.showsDecommissioned(b) && b.stored.status != statusDropped {
				x.storeStatus(&b.node, statusDecommissioning)
			}
		}

		return nil
	}

	left := where(x.c.backends, func(b *backend) bool {
		return b.alive && !b.decommissioning && b.location == defaultLocation && !slices.Contains(backends, b)
	})
	short := find(x.c.tables, func(t *table) bool { return t.replicas > len(left) })
	begins := slices.ContainsFunc(backends, func(b *backend) bool { return !b.decommissioning })
	if short != nil && begins && !x.NoReplicaCheck {
		return refuse(
			"After decommission, partition %s.%s's replication num %d > available backend num %d on tag default",
			short.db, short.name, short.replicas, len(left))
	}

	for _, b := range backends {
		b.decommissioning = true
	}

	return nil
}

// cancelDecommission follows SystemHandler.java and DdlExecutor.java.
func cancelDecommission(x call) error {
	if x.c.mode != classic {
		return refuse("Unsupported operation in cloud mode")
	}

	backends, err := x.named(0, "Backend does not exist")
	for _, b := range backends {
		b.decommissioning = false
	}

	return err
}

func (c *cluster) broker(name, address string) *broker {
	host, port, _ := hostAndPort(address)
	return find(c.brokers, func(b *broker) bool { return b.name == name && b.is(host, port) })
}

// addBrokers follows BrokerMgr.java.
func addBrokers(x call) error {
	var added []*broker
	for _, address := range x.texts(1) {
		host, port, err := hostAndPort(address)
		if err != nil {
			return err
		}

		if x.c.broker(x.text(0), address) != nil {
			return refuse("Broker(%s) has already in brokers.", address)
		}

		added = append(added, &broker{node{host: host, port: port}, x.text(0)})
	}

	x.c.brokers = append(x.c.brokers, added...)

	return nil
}

// dropBrokers follows BrokerMgr.java.
func dropBrokers(x call) error {
	if !slices.ContainsFunc(x.c.brokers, func(b *broker) bool { return b.name == x.text(0) }) {
		return refuse("Unknown broker name(%s)", x.text(0))
	}

	var gone []*broker
	for _, address := range x.texts(1) {
		gone = append(gone, x.c.broker(x.text(0), address))
		if slices.Contains(gone, nil) {
			return refuse("Broker(%s) has not in brokers.", address)
		}
	}

	x.c.brokers = where(x.c.brokers, func(b *broker) bool { return !slices.Contains(gone, b) })

	return nil
}
