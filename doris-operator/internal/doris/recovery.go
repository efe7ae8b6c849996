package doris

// RecoveryAnnotation, on a pod, has the entry point start its FE with --metadata_failure_recovery.
const RecoveryAnnotation = "selectdb.com.doris/recovery"

// EndRecovery takes RecoveryAnnotation back once there is a master, whichever FE that is. Left on, it would have
// the FE cut itself off from the others at its next start.
func EndRecovery(c Cluster) Decision {
	marked := c.where(func(m member) bool { return m.group.Role == FE && m.pod != nil && m.pod.Recovers })
	if len(marked) == 0 || !c.Survey.Known() {
		return Decision{}
	}

	step := Step{Verb: ForbidRecovery}
	for _, m := range marked {
		step.Pods = append(step.Pods, m.pod.UID)
	}

	return take(step, "EndingRecovery", "there is a master, so %s may not recover again", names(marked))
}
