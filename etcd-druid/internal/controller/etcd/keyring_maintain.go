package etcd

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pki"
)

// keyringEvents has the event for each step. Its argument is the name of the CA.
var keyringEvents = map[pki.Step]string{
	pki.Found:     "made a CA for %s traffic, and issued its certificates",
	pki.Renew:     "renewed the certificates for %s traffic",
	pki.Introduce: "rotating the CA for %s traffic, stage 1 of 3: the new one is trusted beside the old",
	pki.Switch:    "rotating the CA for %s traffic, stage 2 of 3: all certificates are from the new one",
	pki.Retire:    "rotating the CA for %s traffic, stage 3 of 3: the old one is no longer trusted",
}

// maintainKeyring creates, renews and rotates the issued certificates. After a write it returns Waiting, which
// holds the children back until the next pass has read what was written.
func maintainKeyring(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	current := state.Keyring
	if !current.Problem.Done() {
		return current.Problem, nil
	}

	if current.Secret != nil && len(current.Rings) == 0 {
		if err := pass.Delete(ctx, current.Secret); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	}

	steps := dueKeyringSteps(state)
	if len(steps) == 0 && !current.needsCleanup() {
		return outcome.Done(), nil
	}

	next, err := nextKeyringSecret(state, steps)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	issuing := outcome.Waiting("IssuingCertificates", "writing Secret %s", next.Name).After(nextStepAfter)

	err = writeKeyringSecret(ctx, pass.Client, current.Secret, next)
	if apierrors.IsAlreadyExists(err) || apierrors.IsConflict(err) {
		// The cache was behind. The next pass decides again.
		return issuing, nil
	}

	if err != nil {
		return outcome.Outcome{}, fmt.Errorf("writing Secret %s: %w", next.Name, err)
	}

	announceKeyringSteps(pass, state, steps)

	return issuing, nil
}

// dueKeyringSteps returns the next step of each CA that has one due.
func dueKeyringSteps(state State) map[string]pki.Step {
	steps := map[string]pki.Step{}

	for ca, ring := range state.Keyring.Rings {
		if !state.Desired.issues(ca) {
			continue
		}

		if step := ring.Next(state.issuingPolicy(ca), state.Now, state.membersUseCurrentCAs()); step != pki.None {
			steps[ca] = step
		}
	}

	return steps
}

// membersUseCurrentCAs reports whether every pod has started with the current CAs, and all members serve together.
func (s State) membersUseCurrentCAs() bool {
	for _, pod := range s.Workload.Pods {
		if pod.Annotations[trustChecksumAnnotation] != s.Desired.TrustChecksum {
			return false
		}
	}

	return s.statefulSetIsCurrent() && quorum.Membership(s.Cluster).Done()
}

// nextKeyringSecret returns the keyring's Secret as it is after the steps.
func nextKeyringSecret(state State, steps map[string]pki.Step) (*corev1.Secret, error) {
	next := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: state.Desired.Namespace, Name: state.Desired.keyringName()},
		Type:       keyringSecretType,
	}

	if state.Keyring.Secret != nil {
		next = state.Keyring.Secret.DeepCopy()
	}

	next.OwnerReferences = nil
	next.Data = map[string][]byte{}

	for ca, ring := range state.Keyring.Rings {
		if step, isDue := steps[ca]; isDue {
			advanced, err := ring.Take(step, state.issuingPolicy(ca), state.Now)
			if err != nil {
				return nil, fmt.Errorf(
					"key %s of Secret %s: %w; delete the Secret, and a new CA is rotated in", ca, next.Name, err)
			}

			ring = advanced
		}

		encoded, err := json.Marshal(ring)
		if err != nil {
			return nil, fmt.Errorf("encoding key %s of Secret %s: %w", ca, next.Name, err)
		}

		next.Data[ca] = encoded
	}

	return next, nil
}

// writeKeyringSecret fails if the Secret is no longer as it was observed. observed is nil if there was none.
func writeKeyringSecret(ctx context.Context, writer client.Writer, observed, next *corev1.Secret) error {
	if observed == nil {
		return writer.Create(ctx, next)
	}

	return writer.Patch(ctx, next, client.MergeFromWithOptions(observed, client.MergeFromWithOptimisticLock{}))
}

func announceKeyringSteps(pass *component.Pass, state State, steps map[string]pki.Step) {
	for _, ca := range slices.Sorted(maps.Keys(steps)) {
		pass.Eventf(corev1.EventTypeNormal, "CertificatesIssued", keyringEvents[steps[ca]], ca)
	}

	// pki.Found creates a CA without a rotation, so the members that are running do not trust it.
	membersUsePeerTLS := state.Intent.Size > 1 && ptr.Deref(state.Etcd.Status.PeerURLTLSEnabled, false)

	if membersUsePeerTLS && steps[peerCA] == pki.Found {
		pass.Eventf(corev1.EventTypeWarning, "CALost",
			"the members' CA has expired or been lost, and a restarted member trusts only the new one. "+
				"Delete all pods that have not restarted, which costs a short outage")
	}
}
