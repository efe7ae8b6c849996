package engine

const (
	connectionRefused = "java.net.ConnectException: Connection refused"

	// toleratedMisses is how many heartbeats in a row a node may miss, and still count as alive.
	// Source: Backend.java.
	toleratedMisses = 1
)

// sendHeartbeats sends one heartbeat from the master to every node that it lists.
// Source: HeartbeatMgr.java, heartbeat_server.cpp.
func (s *Sim) sendHeartbeats(cluster *catalog) {
	for _, fe := range cluster.frontends {
		s.sendFrontendHeartbeat(fe)
	}

	for _, broker := range cluster.brokers {
		s.sendBrokerHeartbeat(broker)
	}

	for _, be := range cluster.backends {
		s.sendBackendHeartbeat(cluster, be)
	}
}

func (s *Sim) sendFrontendHeartbeat(fe *frontend) {
	proc := s.processListeningFor(&fe.node, editLogPortKey)

	switch {
	case proc == nil:
		s.heartbeatMissed(&fe.node, connectionRefused)
	case proc.metadata.self != fe:
		s.heartbeatMissed(&fe.node, "invalid cluster id")
	default:
		s.heartbeatAnswered(&fe.node, proc)
	}
}

func (s *Sim) sendBrokerHeartbeat(broker *broker) {
	proc := s.processListeningFor(&broker.node, brokerPortKey)
	if proc == nil {
		s.heartbeatMissed(&broker.node, connectionRefused)
		return
	}

	s.heartbeatAnswered(&broker.node, proc)
}

func (s *Sim) sendBackendHeartbeat(cluster *catalog, be *backend) {
	proc := s.processListeningFor(&be.node, heartbeatPortKey)
	if proc == nil {
		s.heartbeatMissed(&be.node, connectionRefused)
		return
	}

	belongsToOtherCluster := proc.disk.clusterID != "" && proc.disk.clusterID != cluster.id
	if cluster.mode == modeClassic && belongsToOtherCluster {
		s.heartbeatMissed(&be.node, "invalid cluster id. ignore.")
		return
	}

	s.heartbeatAnswered(&be.node, proc)

	proc.disk.clusterID = cluster.id
	be.computation = proc.Conf("be_node_role") == "computation"
}

// processListeningFor returns the process that has the port with that key open at the node's address, or nil.
func (s *Sim) processListeningFor(target *node, portKey string) *process {
	return find(s.processes, func(p *process) bool { return p.serving && target.isAt(p.host, p.ports[portKey]) })
}

func (s *Sim) heartbeatAnswered(target *node, proc *process) {
	if !target.alive || target.process != proc {
		target.changedAt = s.clock
		s.busy = true
	}

	target.process = proc
	target.alive = true
	target.lastHeartbeatAt = s.clock
	target.missedHeartbeats = 0
	target.problem = ""
}

// heartbeatMissed marks a node as dead only after several misses. So a node that has gone is shown as alive for a
// while.
// Source: Backend.java.
func (s *Sim) heartbeatMissed(target *node, problem string) {
	target.missedHeartbeats++

	if target.alive {
		s.busy = true

		if target.missedHeartbeats <= toleratedMisses {
			return
		}

		target.alive = false
		target.changedAt = s.clock
	}

	target.problem = problem
}
