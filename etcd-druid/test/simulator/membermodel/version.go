package membermodel

import "github.com/quartet-operators/quartet/etcd-druid/internal/member"

// DefaultVersion is the etcd version of a Pod that names none.
const DefaultVersion = "3.6.20"

func (p *podState) minor() int {
	return member.ParseVersion(p.Version).Minor
}

// canOpen reports whether the pod's etcd can run on the cluster's data. It can upgrade that data by one minor version.
func (p *podState) canOpen(cluster *clusterState) bool {
	if cluster.minor == 0 || p.minor() == cluster.minor {
		return true
	}

	return p.minor() == cluster.minor+1 && !p.KeepVersion
}

// agreeOnVersion raises the cluster's version to that of its oldest member. Except for the first version, that happens
// only while all members run.
func (m *Model) agreeOnVersion(cluster *clusterState) bool {
	running := m.runningPods(cluster)
	if cluster.minor != 0 && len(running) != len(cluster.entries) {
		return false
	}

	oldest := 0

	for _, pod := range running {
		if oldest == 0 || pod.minor() < oldest {
			oldest = pod.minor()
		}
	}

	if oldest <= cluster.minor {
		return false
	}

	cluster.minor = oldest

	return true
}

// version returns the cluster's version as etcd reports it.
func (c *clusterState) version() string {
	return member.Version{Minor: c.minor}.String()
}
