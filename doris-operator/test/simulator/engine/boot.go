package engine

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"strconv"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

// boot lets a launched process open its data. An FE that cannot do so yet tries again at the next tick.
func (s *Sim) boot(proc *process) {
	switch proc.Role() {
	case FE:
		if err := s.bootFE(proc); err != nil {
			proc.note = err.Error()
			return
		}
	case BE:
		s.bootBE(proc)
	case MetaService:
		proc.store = s.ensureStore(proc.foundationDB())
	}

	proc.stage = stageRunning
	s.busy = true

	// An FE serves only once there is a master.
	proc.serving = proc.Role() != FE
}

func (s *Sim) bootBE(proc *process) {
	diskKey := proc.dataKey()
	if s.disks[diskKey] == nil {
		s.disks[diskKey] = &disk{}
	}

	logKey := proc.storageKey(proc.LogDirs()...)
	if s.commitLogs[logKey] == nil {
		s.commitLogs[logKey] = &commitLog{}
	}

	proc.disk = s.disks[diskKey]
	proc.commitLog = s.commitLogs[logKey]
}

// bootFE opens an FE's metadata. An empty FE first joins a cluster, or founds one.
// Source: Env.java, CloudEnv.java.
func (s *Sim) bootFE(proc *process) error {
	var instance *meta.Instance

	if proc.mode() != modeClassic {
		var err error

		instance, err = s.openInstance(proc)
		if err != nil {
			return err
		}
	}

	key := proc.dataKey()

	if s.metadata[key] == nil {
		created, err := s.createMetadata(proc, instance)
		if err != nil {
			return err
		}

		s.metadata[key] = created
	}

	proc.metadata = s.metadata[key]
	proc.metadata.self.joined = true

	if proc.isRecovering() {
		s.makeOnlyVoter(proc)
	}

	proc.settings = map[string]string{}
	for name, defaultValue := range defaultSettings {
		proc.settings[name] = cmp.Or(proc.Conf(name), defaultValue)
	}

	proc.note = "it waits for a master that knows it by this name and address"

	return nil
}

// createMetadata returns the first metadata of an empty FE. instance is nil in a classic cluster.
// Source: Env.java, CloudEnv.java.
func (s *Sim) createMetadata(proc *process, instance *meta.Instance) (*metadata, error) {
	cluster, err := s.clusterToJoin(proc, instance)
	if err != nil {
		return nil, err
	}

	if cluster == nil {
		cluster = s.foundCluster(proc, instance)
	} else if cluster.master == nil {
		return nil, errNoMaster
	}

	self := cluster.frontendAt(proc.host, proc.ports[editLogPortKey])
	if self == nil || self.isDroppedAtMetaService() {
		return nil, fmt.Errorf("current node %s is not added to the cluster", proc.host)
	}

	return &metadata{cluster: cluster, self: self}, nil
}

// clusterToJoin returns the cluster that an empty FE joins, or nil if the FE founds one.
func (s *Sim) clusterToJoin(proc *process, instance *meta.Instance) (*catalog, error) {
	switch proc.mode() {
	case modeCloud:
		return s.cloudClusterToJoin(proc, instance)
	case modeRegistered:
		return s.registeredClusterToJoin(proc, instance)
	default:
		return proc.joins, nil
	}
}

// makeOnlyVoter makes a recovering FE the only voter of its cluster, whichever other FEs run.
// Source: BDBEnvironment.java.
func (s *Sim) makeOnlyVoter(recovering *process) {
	cluster := recovering.metadata.cluster

	serving := find(s.members(cluster), func(p *process) bool { return p.serving })
	if serving != nil {
		s.recordHarm(SecondCluster, "%s has recovered by itself, while %s serves", recovering.Pod, serving.Pod)
	}

	for _, fe := range cluster.frontends {
		fe.joined = fe == recovering.metadata.self
	}
}

// foundCluster creates a cluster whose only node is the FE.
// Source: Env.java, Auth.java.
func (s *Sim) foundCluster(founder *process, instance *meta.Instance) *catalog {
	name := founder.Namespace + "/" + founder.Group()

	earlier := filter(s.clusters, func(c *catalog) bool { return c.name == name })
	if find(earlier, s.isOnAnyVolume) != nil {
		s.recordHarm(SecondCluster, "%s has founded a second cluster", founder.Pod)
	}

	cluster := &catalog{
		name:       name,
		id:         newClusterID(name, len(earlier)),
		mode:       founder.mode(),
		instance:   instance,
		timesAdded: map[string]int{},
		users: map[string]*user{
			rootUser:  {passwordHash: founder.Conf("initial_root_password"), nodePriv: true, adminPriv: true},
			adminUser: {adminPriv: true},
		},
		databases:        []string{internalDatabase},
		colocationGroups: map[string][]*bucket{},
	}

	// Such a cluster is told its ID. So a second cluster has the same ID as the first, and cannot be told from it.
	if cluster.mode == modeCloud {
		cluster.id = instance.ID
	}

	s.addFrontend(cluster, "FOLLOWER", founder.host, founder.ports[editLogPortKey])
	s.clusters = append(s.clusters, cluster)

	return cluster
}

// newClusterID returns an ID that looks random, as in Doris, but is the same in every run.
func newClusterID(name string, earlierClusters int) string {
	checksum := crc32.ChecksumIEEE(fmt.Append(nil, name, earlierClusters))

	// Doris's IDs are positive 32-bit numbers.
	return strconv.Itoa(int(checksum >> 1))
}

// isOnAnyVolume reports whether any volume still holds metadata or tablets of the cluster.
func (s *Sim) isOnAnyVolume(cluster *catalog) bool {
	for _, stored := range s.metadata {
		if stored.cluster == cluster {
			return true
		}
	}

	if cluster.mode != modeClassic {
		return false
	}

	for _, disk := range s.disks {
		if disk.clusterID == cluster.id {
			return true
		}
	}

	return false
}
