package storageclient

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/webhook"
)

// madeForAnnotation marks a default claim. An owner reference would let the garbage collector delete it after a restore.
const madeForAnnotation = "storage.quartet.dev/default-claim-of"

// defaultClaims are their types, by name.
func defaultClaims(c *ocs.StorageClient) map[string]string {
	return map[string]string{c.Name + "-ceph-rbd": ocs.Block, c.Name + "-cephfs": ocs.SharedFile}
}

func makeDefaultClaims(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if s.client.Annotations[ocs.ClaimsMadeAnnotation] == "true" {
		return outcome.Done(), nil
	}

	claims := defaultClaims(s.client)
	for _, name := range slices.Sorted(maps.Keys(claims)) {
		if err := pass.Confirm(ctx); err != nil {
			return outcome.Outcome{}, err
		}

		if err := pass.Client.Create(ctx, &ocs.StorageClaim{
			ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{madeForAnnotation: s.client.Name}},
			Spec:       ocs.StorageClaimSpec{Type: claims[name], StorageClient: s.client.Name},
		}); client.IgnoreAlreadyExists(err) != nil {
			return outcome.Outcome{}, fmt.Errorf("creating StorageClaim %s: %w", name, err)
		}
	}

	if err := pass.Record(ctx, map[string]string{ocs.ClaimsMadeAnnotation: "true"}); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

// awaitClaims deletes the default claims, and leaves the others to their owners.
func awaitClaims(ctx context.Context, pass *component.Pass, s State) (result outcome.Outcome, _ error) {
	var all ocs.StorageClaimList
	if err := pass.Live.List(ctx, &all); err != nil {
		return result, err
	}

	var staying []string
	for i := range all.Items {
		claim := &all.Items[i]

		// One of Red Hat's operator that has not been bound yet may be this client's.
		bound := identity.ClientNameOf(claim)
		if bound != s.client.Name && (bound != "" || claim.Status.Phase != ocs.ClaimReady) {
			continue
		}

		stalled := meta.FindStatusCondition(claim.Status.Conditions, component.ConditionStalled)
		switch {
		case claim.DeletionTimestamp != nil && stalled != nil && stalled.Status == metav1.ConditionTrue:
			result = outcome.Worst(result, outcome.Blocked("ClaimsRemain", "StorageClaim %s cannot go yet: %s", claim.Name, stalled.Message))
		case claim.DeletionTimestamp == nil && claim.Annotations[madeForAnnotation] != s.client.Name && !metav1.IsControlledBy(claim, s.client):
			staying = append(staying, claim.Name)
		case claim.DeletionTimestamp == nil:
			if err := pass.Delete(ctx, claim); err != nil {
				return result, err
			}

			fallthrough
		default:
			result = outcome.Worst(result, identity.SuggestAbandoning(outcome.Waiting("ClaimsRemain", "waiting for StorageClaim %s to go", claim.Name)))
		}
	}

	if len(staying) > 0 {
		return outcome.Blocked("ClaimsRemain",
			"these claims use the client: %s. Delete them first", csi.JoinNames(staying)), nil
	}

	return result, nil
}

func annotate(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	changes := map[string]string{}
	present := s.client.Annotations
	channel := s.standing.Channel
	if s.standing.HeartbeatOutcome.Done() && channel != present[ocs.ChannelAnnotation] {
		changes[ocs.ChannelAnnotation] = channel
	}

	if s.alone && present[ocs.DefaultAnnotation] == "" {
		changes[ocs.DefaultAnnotation] = "true"
	}

	if len(changes) == 0 {
		return outcome.Done(), nil
	}

	if err := pass.Record(ctx, changes); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

func renderQuota(s State) ([]runtime.ApplyConfiguration, error) {
	if !s.servesQuota || s.standing == nil || s.standing.QuotaSpec == nil {
		return nil, nil
	}

	// The provider exempts namespaces by a label that is the consumer's credential, which any project's users could read.
	text, err := json.Marshal(s.standing.QuotaSpec)
	spec := json.RawMessage(bytes.ReplaceAll(text, []byte(s.identity.ConsumerID), []byte(webhook.ExemptLabel)))
	name := "storage-client-" + csi.Hash(s.client.Name) + "-resourceqouta"

	return []runtime.ApplyConfiguration{platform.ClusterQuota.Render(metav1.ObjectMeta{Name: name}, foreignkind.Fields{"spec": spec})}, err
}
