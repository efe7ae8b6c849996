package disaggregated

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/metaclient"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/poll"
)

const (
	instanceDeadline = 10 * time.Second
	instancePeriod   = 30 * time.Second
)

// instanceTarget is an instance, and the meta service that is to have it.
type instanceTarget struct {
	endpoint, token string
	instance        metaclient.Instance
}

// instanceSample is what the meta service has said.
type instanceSample struct {
	// of is the question. A sample for another one says nothing.
	of              instanceTarget
	exists, matches bool
	problem         outcome.Outcome
}

// instances keeps each cluster's instance as its ConfigMap describes it. Nothing here drops one.
type instances struct {
	dial   Dial
	poller *poll.Poller[instanceTarget, instanceSample]
}

func newInstances(dial Dial) *instances {
	i := &instances{dial: dial}
	i.poller = poll.New(instanceDeadline, i.probe)

	return i
}

func (i *instances) client(target instanceTarget) metaclient.Client {
	return metaclient.Client{Endpoint: target.endpoint, Token: target.token, Dial: i.dial}
}

func (i *instances) probe(ctx context.Context, target instanceTarget) instanceSample {
	stored, err := i.client(target).GetInstance(ctx, target.instance.ID)
	sample := instanceSample{
		of:      target,
		exists:  stored != nil,
		matches: target.instance.Matches(stored),
		problem: refusal(err),
	}
	if err != nil && sample.problem.Done() {
		sample.problem = outcome.Waiting("MetaServiceUnreachable", "%v", err)
	}

	return sample
}

// refusal is done unless the error takes a person.
func refusal(err error) outcome.Outcome {
	if refused, is := errors.AsType[doris.Refusal](err); is {
		return outcome.Blocked("RefusedByMetaService", "spec.instanceConfigMap: %s", refused)
	}

	return outcome.Done()
}

func (i *instances) observe(
	ctx context.Context, view *component.View, resource *Resource,
) (common.Description[Extra], error) {
	d, err := resolver.Describe(ctx, view, resource)
	if err != nil || view.Mode != component.Reconciling {
		return d, err
	}

	key := client.ObjectKeyFromObject(resource)
	if d.Cluster.Mode != doris.Registered || !d.Obstacle.Done() || resource.DeletionTimestamp != nil {
		i.poller.Forget(key)
		return d, nil
	}

	sample := i.poller.Track(key, d.Extra.instanceTarget, instancePeriod)
	if sample == nil || !reflect.DeepEqual(sample.Result.of, d.Extra.instanceTarget) {
		return d, component.ErrNotObserved
	}

	d.Extra.seen = sample.Result

	return d, nil
}

func (i *instances) apply(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	target := s.Extra.instanceTarget

	seen := s.Extra.seen
	if s.Cluster.Mode != doris.Registered || seen.matches || !seen.problem.Done() {
		return seen.problem, nil
	}
	if !seen.exists && s.Extra.founded {
		return outcome.Blocked("InstanceMissing",
			"the meta service at %s does not show instance %s, which this cluster's FEs belong to, "+
				"and an empty one is not put in its place. Check spec.disMS, or restore FoundationDB",
			target.endpoint, target.instance.ID), nil
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	err := i.client(target).ApplyInstanceMeta(ctx, target.instance)
	if refused := refusal(err); !refused.Done() {
		return refused, nil
	}

	if err != nil {
		return outcome.Outcome{}, fmt.Errorf("applying instance %s: %w", target.instance.ID, err)
	}

	pass.Eventf(corev1.EventTypeNormal, "InstanceApplied",
		"instance %s is as spec.instanceConfigMap describes it", target.instance.ID)
	i.poller.Refresh(ctx, client.ObjectKeyFromObject(s.Resource), target)

	return outcome.Done(), nil
}

// awaitInstance holds back a new cluster's pods. Those of one that has been founded get their edits even while
// the meta service is down, or refuses new keys.
func awaitInstance(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	if s.Cluster.Mode != doris.Registered || s.Extra.founded || s.Extra.seen.matches {
		return outcome.Done(), nil
	}

	return outcome.Waiting("InstancePending",
		"the pods are created once the meta service has instance %s", s.Extra.instance.ID), nil
}
