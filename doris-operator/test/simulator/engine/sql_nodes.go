package engine

import (
	"cmp"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

var errUnsupportedInCloud = refuse("Unsupported operation in cloud mode")

// parseAddress reads the HOST:PORT of a statement.
// Source: SystemInfoService.java.
func parseAddress(address string) (string, int, error) {
	// If this fails, both parts are empty.
	host, digits, _ := net.SplitHostPort(address)

	port, err := strconv.ParseUint(digits, 10, 16)
	if err != nil || host == "" || port == 0 {
		return "", 0, refuse("Invalid host port: %s", address)
	}

	return host, int(port), nil
}

// addFrontend handles ALTER SYSTEM ADD FOLLOWER and ADD OBSERVER.
// Source: Env.java.
func addFrontend(call statementCall) error {
	role := strings.ToUpper(call.args.text(0))

	host, port, err := parseAddress(call.args.text(1))
	if err != nil {
		return err
	}

	if existing := call.cluster.frontendAt(host, port); existing != nil {
		return refuse("frontend already exists name: %s, role: %s, %s:%d", existing.name, existing.role(), host, port)
	}

	call.sim.addFrontend(call.cluster, role, host, port)

	return nil
}

// dropFrontend handles ALTER SYSTEM DROP FOLLOWER and DROP OBSERVER.
// Source: Env.java; CloudEnv.java, which leaves out the check of the quorum.
func dropFrontend(call statementCall) error {
	role := strings.ToUpper(call.args.text(0))

	host, port, err := parseAddress(call.args.text(1))
	if err != nil {
		return err
	}

	dropped := call.cluster.frontendAt(host, port)

	switch {
	case dropped == nil:
		return refuse("frontend does not exist[%s:%d]", host, port)
	case dropped == call.cluster.master.metadata.self:
		return refuse("can not drop current master node.")
	case dropped.role() != role:
		return refuse("%s does not exist[%s:%d]", role, host, port)
	}

	if call.cluster.mode == modeCloud {
		isOldEnough := call.sim.awaitSafeTime(dropped.addedAt)
		if !isOldEnough {
			return refuse(meta.UnsafeDrop)
		}

		return call.sim.dropAtMetaService(call.cluster, &dropped.node)
	}

	if dropped.follower && dropped.alive && !call.cluster.hasQuorumWithout(dropped) {
		return refuse("Unable to drop this alive follower, because the quorum requirements are not met after this drop")
	}

	call.sim.removeFrontend(call.cluster, dropped)

	return nil
}

// hasQuorumWithout reports whether most of the other followers are alive, as far as the master knows.
func (c *catalog) hasQuorumWithout(dropped *frontend) bool {
	others := filter(c.frontends, func(f *frontend) bool { return f.follower && f != dropped })
	alive := count(others, func(f *frontend) bool { return f.alive })

	return isMajority(alive, len(others))
}

// addBackends handles ALTER SYSTEM ADD BACKEND. It adds all the backends, or none.
// Source: SystemInfoService.java, CloudSystemInfoService.java.
func addBackends(call statementCall) error {
	addresses := call.args.texts(0)
	tags := call.args.properties(1)

	for _, address := range addresses {
		if _, _, err := parseAddress(address); err != nil {
			return err
		}

		if call.cluster.backendNamed(address) != nil {
			return refuse("Same backend already exists[%s]", address)
		}
	}

	for _, address := range addresses {
		host, port, _ := parseAddress(address)

		added := call.cluster.addBackend(host, port)
		added.location = cmp.Or(tags["tag.location"], defaultLocation)

		if call.cluster.mode == modeCloud {
			group := cmp.Or(tags["tag.compute_group_name"], "default_compute_group")
			added.groupID = call.cluster.computeGroupID(group)
			added.groupName = group
		}
	}

	return nil
}

// backendsNamed returns the backends that a statement names. If one does not exist, the error begins with
// missingMessage, because each statement has its own words for that.
func (c *catalog) backendsNamed(addresses []string, missingMessage string) ([]*backend, error) {
	var backends []*backend

	for _, address := range addresses {
		be := c.backendNamed(address)
		if be == nil {
			return nil, refuse("%s[%s]", missingMessage, address)
		}

		backends = append(backends, be)
	}

	return backends, nil
}

// dropBackends handles ALTER SYSTEM DROPP BACKEND. Doris checks neither the tablets nor the group-commit log.
// Source: SystemHandler.java, SystemInfoService.java, CloudSystemInfoService.java.
func dropBackends(call statementCall) error {
	verb := call.args.text(0)
	if !strings.EqualFold(verb, "DROPP") {
		return refuse("It is highly NOT RECOMMENDED to use DROP BACKEND stmt. If you insist, use DROPP instead of DROP")
	}

	backends, err := call.cluster.backendsNamed(call.args.texts(1), "backend does not exists")
	if err != nil {
		return err
	}

	for _, be := range backends {
		if err := call.sim.dropBackend(call.cluster, be); err != nil {
			return err
		}
	}

	return nil
}

// dropBackend drops one backend, and records the harm that this does.
func (s *Sim) dropBackend(cluster *catalog, be *backend) error {
	if rows := be.loggedRows(); rows > 0 {
		s.recordHarm(WritesLost, "backend %s was dropped with %d rows in its group-commit log", be.host, rows)
	}

	if cluster.mode == modeCloud {
		return s.dropAtMetaService(cluster, &be.node)
	}

	if replicas := replicasOn(be, cluster.tables); replicas > 0 {
		s.recordHarm(Undrained, "backend %s was dropped with %d replicas on it", be.host, replicas)
	}

	lostBefore := cluster.lostTablets()
	s.removeBackend(cluster, be)

	if lost := cluster.lostTablets() - lostBefore; lost > 0 {
		s.recordHarm(TabletLost, "dropping backend %s has cost %d tablets their last replica", be.host, lost)
	}

	return nil
}

// decommissionBackends handles ALTER SYSTEM DECOMMISSION BACKEND.
// Source: SystemHandler.java, CloudSystemInfoService.java.
func decommissionBackends(call statementCall) error {
	backends, err := call.cluster.backendsNamed(call.args.texts(0), "Backend does not exist")
	if err != nil {
		return err
	}

	if call.cluster.mode == modeCloud {
		for _, be := range backends {
			if !call.showsDecommissioned(be) && !be.isDroppedAtMetaService() {
				call.sim.storeStatus(&be.node, statusDecommissioning)
			}
		}

		return nil
	}

	anyIsNew := slices.ContainsFunc(backends, func(b *backend) bool { return !b.decommissioning })
	if anyIsNew && !call.sim.NoReplicaCheck {
		if err := call.cluster.checkEnoughBackendsStay(backends); err != nil {
			return err
		}
	}

	for _, be := range backends {
		be.decommissioning = true
	}

	return nil
}

// checkEnoughBackendsStay checks that a backend stays for each replica of every live table. Like Doris, it counts
// CNs too, and does not check the free space.
// Source: SystemHandler.java.
func (c *catalog) checkEnoughBackendsStay(leaving []*backend) error {
	staying := count(c.backends, func(be *backend) bool {
		isLeaving := be.decommissioning || slices.Contains(leaving, be)
		return be.alive && !isLeaving && be.location == defaultLocation
	})

	for _, table := range c.tables {
		if table.replicationNum > staying {
			return refuse(
				"After decommission, partition %s.%s's replication num %d > available backend num %d on tag default",
				table.database, table.name, table.replicationNum, staying)
		}
	}

	return nil
}

// cancelDecommission handles CANCEL DECOMMISSION BACKEND.
// Source: SystemHandler.java, DdlExecutor.java.
func cancelDecommission(call statementCall) error {
	if call.cluster.mode != modeClassic {
		return errUnsupportedInCloud
	}

	backends, err := call.cluster.backendsNamed(call.args.texts(0), "Backend does not exist")
	if err != nil {
		return err
	}

	for _, be := range backends {
		be.decommissioning = false
	}

	return nil
}

// addBrokers handles ALTER SYSTEM ADD BROKER. It adds all the brokers, or none.
// Source: BrokerMgr.java.
func addBrokers(call statementCall) error {
	group := call.args.text(0)
	addresses := call.args.texts(1)

	var added []*broker

	for _, address := range addresses {
		host, port, err := parseAddress(address)
		if err != nil {
			return err
		}

		if call.cluster.brokerNamed(group, address) != nil {
			return refuse("Broker(%s) has already in brokers.", address)
		}

		added = append(added, &broker{node: node{host: host, port: port}, name: group})
	}

	call.cluster.brokers = append(call.cluster.brokers, added...)

	return nil
}

// dropBrokers handles ALTER SYSTEM DROP BROKER. It drops all the brokers, or none.
// Source: BrokerMgr.java.
func dropBrokers(call statementCall) error {
	group := call.args.text(0)
	addresses := call.args.texts(1)

	groupExists := slices.ContainsFunc(call.cluster.brokers, func(b *broker) bool { return b.name == group })
	if !groupExists {
		return refuse("Unknown broker name(%s)", group)
	}

	remaining := call.cluster.brokers

	for _, address := range addresses {
		dropped := call.cluster.brokerNamed(group, address)
		if dropped == nil {
			return refuse("Broker(%s) has not in brokers.", address)
		}

		remaining = without(remaining, dropped)
	}

	call.cluster.brokers = remaining

	return nil
}
