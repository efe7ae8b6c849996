package etcd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const retryStepAfter = 500 * time.Millisecond

func (o *operator) changeMembership(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	return o.decideTwice(ctx, pass, s, quorum.Membership)
}

func (o *operator) directBackups(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	return o.decideTwice(ctx, pass, s, quorum.Backups)
}

func (o *operator) keepUp(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	return o.decideTwice(ctx, pass, s, quorum.Upkeep)
}

func (o *operator) leave(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	// A namespace that is being deleted takes no new ConfigMap.
	if step := quorum.Leave(s.Cluster).Step; step != nil && step.Verb == quorum.Record && !s.HasRecords {
		return outcome.Done(), nil
	}

	return o.decideTwice(ctx, pass, s, quorum.Leave)
}

func (o *operator) rollOut(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if !s.statefulSetIsCurrent() {
		return outcome.Waiting("StatefulSetChanging",
			"waiting for StatefulSet %s to take in its change", s.Design.Name), nil
	}

	return o.decideTwice(ctx, pass, s, quorum.Rollout)
}

// statefulSetIsCurrent reports whether the pods were compared with the accepted spec, not an earlier one.
func (s State) statefulSetIsCurrent() bool {
	set := s.Workload.StatefulSet
	return s.Accepted != nil && s.Workload.revision() != "" && set.Annotations[acceptedAnnotation] == s.acceptedCopy() &&
		set.Spec.Template.Annotations[trustChecksumAnnotation] == s.Design.TrustChecksum && set.Annotations[heldAnnotation] == s.heldImage()
}

// decideTwice takes a step only if the cached state and then a fresh look both call for it. So a cluster
// at rest costs no request, and no step rests on a stale read or on one moment's hiccup.
func (o *operator) decideTwice(
	ctx context.Context, pass *component.Pass, s State, decide func(quorum.Cluster) quorum.Decision,
) (outcome.Outcome, error) {
	decision := decide(s.Cluster)
	if decision.Step == nil {
		return decision.Within(s.Cluster.PatienceWith(decision.Reason)), nil
	}

	w, err := readWorkload(ctx, pass.Live, s.Design)
	if err != nil {
		return outcome.Outcome{}, err
	}

	reports := o.poller.Refresh(ctx, client.ObjectKeyFromObject(s.Etcd), w.pollTarget())
	fresh := decide(s.describeCluster(w, reports, time.Now()))
	if !reflect.DeepEqual(fresh.Step, decision.Step) {
		return decision.After(retryStepAfter), nil
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	switch err := o.take(ctx, pass, s, w, *decision.Step); {
	case errors.Is(err, quorum.ErrNotYet):
		return s.Cluster.Refused(decision, err).After(retryStepAfter), nil
	case errors.Is(err, quorum.ErrDenied):
		return outcome.Blocked("AccessDenied", "%s: %v. Give the root role to the common name of the certificate in spec.etcd.clientUrlTls.clientTLSSecretRef, or with spec.certificates to the user "+memberUser, decision.Message, err), nil
	case err != nil:
		return outcome.Outcome{}, fmt.Errorf("%s: %w", decision.Message, err)
	}

	log.FromContext(ctx).Info("Took a step", "step", decision.Message)

	if verb := decision.Step.Verb; decision.Step.Notable {
		pass.Eventf(corev1.EventTypeWarning, decision.Reason, "%s", decision.Message)
	} else if decision.Step.Announced {
		pass.Eventf(corev1.EventTypeNormal, decision.Reason, "%s", decision.Message)
	} else if verb != quorum.Record && verb != quorum.Ask {
		pass.Eventf(corev1.EventTypeNormal, string(verb), "%s", decision.Message)
	}

	return decision.After(retryStepAfter), nil
}

func (o *operator) take(ctx context.Context, pass *component.Pass, s State, w workload, step quorum.Step) error {
	switch step.Verb { //nolint:exhaustive // The others call etcd.
	case quorum.Record:
		values := encodeIntent(s.Etcd, step.Intent, s.Intent.Restores)
		if step.Result != nil {
			ended := *s.Task
			ended.Result = step.Result
			values[taskRecord] = encodeRecord(s.Etcd, ended)
		}

		return pass.WriteRecords(ctx, values)
	case quorum.UpdateSidecar:
		return updateSidecar(ctx, pass, w.Pods[step.Ordinal], s.Cluster.BackupImage)
	case quorum.RevertSidecar:
		return revertSidecar(ctx, pass, w.Pods[step.Ordinal], s.Design.Images.Agent)
	case quorum.RestartPod:
		return pass.Delete(ctx, w.Pods[step.Ordinal])
	case quorum.DeleteClaim:
		return pass.Delete(ctx, w.Claims[step.Ordinal])
	case quorum.GiveOrders:
		return tellPods(ctx, pass, w, member.OrderAnnotation, step.Orders)
	case quorum.Ask:
		return tellPods(ctx, pass, w, member.BackupRequestAnnotation, step.Requests)
	}

	pod := w.Pods[step.Via]
	address, _ := addressOf(pod, clientPort)

	tls, err := s.Secrets.tlsConfigFor(pod)
	if err != nil {
		return err
	}

	return o.members.Change(ctx, quorum.Server{Address: address, TLS: tls}, step)
}

// tellPods holds for these very pods: a patch cannot change a UID, so it fails on a successor.
func tellPods[T any](
	ctx context.Context, pass *component.Pass, w workload, annotation string, messages map[int]T,
) error {
	for _, ordinal := range slices.Sorted(maps.Keys(messages)) {
		text, err := json.Marshal(messages[ordinal])
		if err != nil {
			return err
		}

		before := w.Pods[ordinal].DeepCopy()
		after := w.Pods[ordinal].DeepCopy()
		before.UID = ""
		metav1.SetMetaDataAnnotation(&after.ObjectMeta, annotation, string(text))

		after.Annotations[member.ToldAnnotation] = strconv.FormatInt(time.Now().Unix(), 10)
		if err := pass.Client.Patch(ctx, after, client.MergeFrom(before)); err != nil {
			return err
		}
	}

	return nil
}
