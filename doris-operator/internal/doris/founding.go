package doris

const reasonFounding = "Founding"

// Founding allows fe-0 to found a new cluster while the Intent says so, and withdraws the permission afterwards.
// The permission is an annotation on the pod, so a later pod of the same name does not inherit it.
func Founding(cluster Cluster) Decision {
	for _, frontend := range cluster.membersWhere(member.isFE) {
		if frontend.ordinal != 0 || !frontend.hasActivePod() {
			continue
		}

		pod := frontend.pod

		// A pod that is about to be restarted still has the old cluster's metadata. Its successor founds the new one.
		if cluster.Intent.Founding && !pod.MayFound && !cluster.isRestarting(frontend) {
			step := Step{Verb: AllowFounding, Pods: []string{pod.UID}}
			return take(step, reasonFounding, "allowing %s to create a new cluster", frontend.name())
		}

		if !cluster.Intent.Founding && pod.MayFound && pod.Ready {
			step := Step{Verb: ForbidFounding, Pods: []string{pod.UID}}
			return take(step, reasonFounding, "the cluster exists, so %s may not create another", frontend.name())
		}
	}

	return Decision{}
}

// isFoundingAllowed returns the next value of Intent.Founding.
func (c Cluster) isFoundingAllowed() bool {
	nothingRecorded := c.Intent.Sizes == nil && c.Intent.ClusterID == ""
	if c.Guarded && c.NeverHadVolumes && nothingRecorded {
		return true
	}

	if !c.Intent.Founding {
		return false
	}

	founded := c.anyMember(func(m member) bool { return m.isFE() && m.ready() && !c.isRestarting(m) })

	return !founded
}
