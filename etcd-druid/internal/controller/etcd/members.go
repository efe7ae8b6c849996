package etcd

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// nextStepAfter is the time to the next pass after a step. No watch announces most changes inside etcd.
const nextStepAfter = 500 * time.Millisecond

// guarded turns one of package quorum's decisions into an action. It takes a step only if both the cached state and
// a fresh one call for it. So a cluster at rest costs no request, and no step rests on a stale read or a brief fault.
func (c *controller) guarded(decide func(quorum.Cluster) quorum.Decision) component.Guarded[State, quorum.Step] {
	decideWithPatience := func(state State) quorum.Decision {
		decision := decide(state.Cluster)
		if decision.Step == nil {
			decision.Patience = state.Cluster.PatienceFor(decision.Reason)
		}

		return decision
	}

	return component.Guarded[State, quorum.Step]{
		Decide:  decideWithPatience,
		Refresh: c.refreshCluster,
		Act:     c.act,
	}
}

func (c *controller) rollOut(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if !state.statefulSetIsCurrent() {
		return outcome.Waiting("StatefulSetChanging",
			"waiting for StatefulSet %s to process its latest change", state.Desired.Name), nil
	}

	return c.guarded(quorum.Rollout).Run(ctx, pass, state)
}

// leaveJoinedCluster takes the members of a deleted Etcd out of the cluster that they joined, if there is one.
func (c *controller) leaveJoinedCluster(
	ctx context.Context, pass *component.Pass, state State,
) (outcome.Outcome, error) {
	// The last step only writes a record. A namespace that is being deleted would accept no new ConfigMap for it.
	step := quorum.Leave(state.Cluster).Step
	isLastStep := step != nil && step.Verb == quorum.Record

	if isLastStep && !state.HasRecordsConfigMap {
		return outcome.Done(), nil
	}

	return c.guarded(quorum.Leave).Run(ctx, pass, state)
}

// refreshCluster reads the workload from the API server, and then asks the agents of those very pods.
func (c *controller) refreshCluster(ctx context.Context, pass *component.Pass, state State) (State, error) {
	live, err := readWorkload(ctx, pass.Live, state.Desired)
	if err != nil {
		return State{}, err
	}

	state.Workload = live
	state.Reports = c.poller.Refresh(ctx, client.ObjectKeyFromObject(state.Etcd), live.pollTarget())
	state.Now = time.Now()
	state.Cluster = describeCluster(state)

	return state, nil
}

// act takes the decision's step, and reports how that went.
func (c *controller) act(
	ctx context.Context, pass *component.Pass, state State, decision quorum.Decision,
) (outcome.Outcome, error) {
	err := c.takeStep(ctx, pass, state, *decision.Step)

	switch {
	case errors.Is(err, quorum.ErrNotYet):
		return state.Cluster.ExplainRefusal(decision, err).After(nextStepAfter), nil
	case errors.Is(err, quorum.ErrDenied):
		return outcome.Blocked("AccessDenied",
			"%s: %v. Give the root role to the common name of the certificate in "+
				"spec.etcd.clientUrlTls.clientTLSSecretRef, or with spec.certificates to the user %s",
			decision.Message, err, memberCommonName), nil
	case err != nil:
		return outcome.Outcome{}, fmt.Errorf("%s: %w", decision.Message, err)
	}

	log.FromContext(ctx).Info("Took a step", "step", decision.Message)
	announceStep(pass, decision)

	return decision.After(nextStepAfter), nil
}

func announceStep(pass *component.Pass, decision quorum.Decision) {
	step := decision.Step
	isBookkeeping := step.Verb == quorum.Record || step.Verb == quorum.SendBackupRequests

	switch {
	case step.WarningEvent:
		pass.Eventf(corev1.EventTypeWarning, decision.Reason, "%s", decision.Message)
	case step.NormalEvent:
		pass.Eventf(corev1.EventTypeNormal, decision.Reason, "%s", decision.Message)
	case !isBookkeeping:
		pass.Eventf(corev1.EventTypeNormal, string(step.Verb), "%s", decision.Message)
	}
}

func (c *controller) takeStep(ctx context.Context, pass *component.Pass, state State, step quorum.Step) error {
	running := state.Workload

	switch step.Verb {
	case quorum.Record:
		return recordIntent(ctx, pass, state, step)
	case quorum.UpdateSidecar:
		return updateSidecar(ctx, pass, running.Pods[step.Ordinal], state.Cluster.BackupImage)
	case quorum.RevertSidecar:
		return revertSidecar(ctx, pass, running.Pods[step.Ordinal], state.Desired.Images.Agent)
	case quorum.RestartPod:
		return pass.Delete(ctx, running.Pods[step.Ordinal])
	case quorum.DeleteClaim:
		return pass.Delete(ctx, running.Claims[step.Ordinal])
	case quorum.GiveOrders:
		return sendToPods(ctx, pass, running, member.OrderAnnotation, step.Orders)
	case quorum.SendBackupRequests:
		return sendToPods(ctx, pass, running, member.BackupRequestAnnotation, step.Requests)
	default:
		return c.callEtcd(ctx, state, step)
	}
}

// recordIntent stores a task's result in the same write as the intent, so that no crash can separate the two.
func recordIntent(ctx context.Context, pass *component.Pass, state State, step quorum.Step) error {
	entries := intentEntries(state.Etcd, step.Intent, state.Intent.Restores)

	if step.Result != nil {
		finished := *state.Assignment
		finished.Result = step.Result

		maps.Copy(entries, assignmentRecord.entry(state.Etcd, finished))
	}

	return pass.WriteRecords(ctx, entries)
}

func (c *controller) callEtcd(ctx context.Context, state State, step quorum.Step) error {
	pod := state.Workload.Pods[step.Via]

	tlsConfig, err := state.Secrets.tlsConfigFor(pod)
	if err != nil {
		return err
	}

	server := quorum.Server{Address: addressOf(pod, clientPortName), TLS: tlsConfig}

	return c.members.Change(ctx, server, step)
}
