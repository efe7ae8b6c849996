package disaggregated

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/metaclient"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// An instance is the meta service's record of one cluster and its object store.

const (
	instanceDeadline   = 10 * time.Second
	instancePollPeriod = 30 * time.Second
)

// instanceTarget is an instance as the spec describes it, and the meta service that should have it.
type instanceTarget struct {
	endpoint string
	token    string
	instance metaclient.Instance
}

// instanceSample is the meta service's answer about an instanceTarget.
type instanceSample struct {
	// target makes the answers to different targets differ. The poller starts a pass only when an answer changes.
	target instanceTarget
	// problem is done if the meta service has answered.
	problem outcome.Outcome
	exists  bool
	// isUpToDate is true if the instance exists, and is as the target describes it.
	isUpToDate bool
}

func (d details) instanceTarget() instanceTarget {
	return instanceTarget{endpoint: d.metaServiceEndpoint, token: d.metaServiceToken, instance: d.instance}
}

func (c *controller) metaClient(target instanceTarget) metaclient.Client {
	return metaclient.Client{Endpoint: target.endpoint, Token: target.token, Dial: c.dial}
}

func (c *controller) probeInstance(ctx context.Context, target instanceTarget) instanceSample {
	stored, err := c.metaClient(target).GetInstance(ctx, target.instance.ID)
	if refusal, isRefusal := errors.AsType[doris.Refusal](err); isRefusal {
		return instanceSample{target: target, problem: explainRefusal(refusal)}
	}

	if err != nil {
		return instanceSample{target: target, problem: outcome.Waiting("MetaServiceUnreachable", "%v", err)}
	}

	return instanceSample{target: target, exists: stored != nil, isUpToDate: target.instance.Matches(stored)}
}

func explainRefusal(refusal doris.Refusal) outcome.Outcome {
	return outcome.Blocked("RefusedByMetaService", "spec.instanceConfigMap: %s", refusal)
}

// applyInstance creates or updates the instance, so that it is as spec.instanceConfigMap describes it.
func (c *controller) applyInstance(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	sample := state.instanceSample
	if !state.usesSharedMetaService() || sample.isUpToDate {
		return outcome.Done(), nil
	}

	if !sample.problem.Done() {
		return sample.problem, nil
	}

	target := state.instanceTarget()

	if state.isFounded && !sample.exists {
		return outcome.Blocked("InstanceMissing",
			"the meta service at %s does not show instance %s, which this cluster's FEs belong to, "+
				"and the operator does not replace it with an empty one. Check spec.disMS, or restore FoundationDB",
			target.endpoint, target.instance.ID), nil
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	err := c.metaClient(target).ApplyInstanceMeta(ctx, target.instance)
	if refusal, isRefusal := errors.AsType[doris.Refusal](err); isRefusal {
		return explainRefusal(refusal), nil
	}

	if err != nil {
		return outcome.Outcome{}, fmt.Errorf("applying instance %s: %w", target.instance.ID, err)
	}

	pass.Eventf(corev1.EventTypeNormal, "InstanceApplied",
		"instance %s is as spec.instanceConfigMap describes it", target.instance.ID)

	// Without a new sample, the next pass would apply the instance again.
	c.instancePoller.Refresh(ctx, client.ObjectKeyFromObject(state.Resource), target)

	return outcome.Done(), nil
}

// awaitInstance holds back the pods of a new cluster until its instance exists. A cluster that has been founded is
// not held back, so its pods get their edits even while the meta service is down or refuses new keys.
func awaitInstance(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	if !state.usesSharedMetaService() || state.isFounded {
		return outcome.Done(), nil
	}

	if !state.instanceSample.isUpToDate {
		return outcome.Waiting("InstancePending",
			"the pods are created once the meta service has instance %s", state.instance.ID), nil
	}

	return outcome.Done(), nil
}
