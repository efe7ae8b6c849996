package doris

// RecoveryAnnotation is a pod annotation that makes the entry point start its FE with --metadata_failure_recovery.
const RecoveryAnnotation = "selectdb.com.doris/recovery"

// EndRecovery removes RecoveryAnnotation from all pods once there is a master, whichever FE that is. If the
// annotation stayed, the FE would cut itself off from the other FEs at its next start.
func EndRecovery(cluster Cluster) Decision {
	if !cluster.Survey.Known() {
		return Decision{}
	}

	annotated := cluster.membersWhere(func(m member) bool { return m.isFE() && m.pod != nil && m.pod.Recovers })
	if len(annotated) == 0 {
		return Decision{}
	}

	step := Step{Verb: ForbidRecovery, Pods: podUIDs(annotated)}

	return take(step, "EndingRecovery",
		"there is a master, so the recovery annotation is removed from %s", names(annotated))
}
