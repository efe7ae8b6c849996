package quorum

import "github.com/quartet-operators/quartet/etcd-druid/internal/member"

// restoreSeed carries out a recovery's Plan: it starts the new cluster on the seed, and waits until that serves.
func (c Cluster) restoreSeed(recovery Recovery) Decision {
	plan := recovery.Plan
	seed := c.Slots[plan.Seed]

	if c.isHealthyAndReady(seed) {
		return c.finishRecovery(recovery)
	}

	isUnreachable := !seed.volumeIsKnown() && !seed.Claim.Lost
	isRestored := seed.volumeIs(member.VolumeData) && seed.clusterID() == c.Intent.ClusterID

	if isUnreachable || isRestored {
		return noStep(c.explain(seed))
	}

	if !seedIsAsPlanned(seed, recovery) {
		return c.restartRecovery(recovery, "the volume of "+seed.Name+" has changed")
	}

	if preparing := c.awaitStore(recovery, seed); !preparing.Done() {
		return preparing
	}

	restore := member.Order{
		Verb:      member.Restore,
		Recovery:  recovery.ID,
		Fetched:   plan.Fetch.ID,
		ClusterID: c.Intent.ClusterID,
		Revision:  plan.First,
	}

	decision := giveOrder(seed, restore, reasonRecovering, "starting the new cluster on %s", seed.Name)

	// A damaged volume always reports a problem, which says nothing about the restore.
	alreadyOrdered := decision.Step == nil
	isFailing := seed.Report.Problem != "" && !seed.volumeIs(member.VolumeDamaged)

	if alreadyOrdered && isFailing {
		return blocked("RestoreFailing",
			"pod %s: %s. The pod keeps retrying; remove the cause", seed.Pod.Name, seed.Report.Problem)
	}

	return decision
}

// seedIsAsPlanned reports whether the seed's volume is still the one that the Plan was made for.
func seedIsAsPlanned(seed Slot, recovery Recovery) bool {
	if !seed.volumeIsKnown() || seed.Report.Frozen != recovery.ID {
		return false
	}

	return recovery.Plan.usesBackup() || seed.Report.Revision == recovery.Plan.Kept
}

// storeHasChanged is why a recovery starts over if the store is not as the Plan expects.
const storeHasChanged = "the store has changed"

// awaitStore is done once the seed has the backup that the Plan needs, and has recorded the new cluster in the store.
func (c Cluster) awaitStore(recovery Recovery, seed Slot) Decision {
	plan := recovery.Plan

	if c.Store == nil {
		if plan.usesBackup() {
			return c.restartRecovery(recovery, "the Etcd no longer has a store")
		}

		return Decision{}
	}

	if !plan.usesBackup() && !plan.ClaimsStore {
		return Decision{}
	}

	if !c.reportsOnStore(seed) {
		return noStep(c.awaitBackupContainer(seed))
	}

	if plan.usesBackup() {
		answer := seed.Report.Backup.Fetch
		if !isFinalAnswer(answer, plan.Fetch) {
			return noStep(awaitFetch(seed, plan.Fetch))
		}

		if answer.Revision != plan.Kept {
			return c.restartRecovery(recovery, storeHasChanged)
		}
	}

	if plan.ClaimsStore {
		return c.awaitStoreClaim(recovery, seed)
	}

	return Decision{}
}

// awaitStoreClaim is done once the store names the new cluster as its owner, or the seed has failed to record that.
func (c Cluster) awaitStoreClaim(recovery Recovery, seed Slot) Decision {
	survey, reading := c.surveyOf(seed)
	if survey.Owner == c.Intent.ClusterID {
		return Decision{}
	}

	// A store that cannot be read or written must not keep the cluster down. The leader claims it later.
	backup := seed.Report.Backup
	if backup.SurveyProblem != "" || backup.ClaimProblem != "" {
		return Decision{}
	}

	mayClaim := c.wantedClaim(seed) != member.Claim{}
	if reading.Done() && !mayClaim {
		return c.restartRecovery(recovery, storeHasChanged)
	}

	return waiting(reasonRecovering, "recording the new cluster in %s", c.Store)
}

// restartRecovery gives up a Plan that cannot be carried out. The recovery gets a new ID, and with it a new cluster ID,
// because the cluster of the first attempt may have served.
func (c Cluster) restartRecovery(recovery Recovery, why string) Decision {
	recovery.ID = digest(recoveryIDLength, "again", recovery.ID)
	recovery.Plan = nil
	recovery.Restarted = true

	intent := c.Intent
	intent.Recovery = &recovery

	step := Step{Verb: Record, Intent: intent, WarningEvent: true}

	return takeStep(step, reasonRecovering, "starting the recovery over, because %s", why)
}

// finishRecovery records that the new cluster serves, and ends the recovery's task.
func (c Cluster) finishRecovery(recovery Recovery) Decision {
	intent := c.Intent
	intent.Recovery = nil
	intent.Recovered = &recovery

	step := Step{Verb: Record, Intent: intent, WarningEvent: true}
	if c.taskAskedFor(recovery) {
		step.Result = &Result{Verdict: Succeeded, Message: recovery.Summary(), Revision: recovery.Plan.Kept}
	}

	return takeStep(step, "Recovered", "%s", recovery.Summary())
}
