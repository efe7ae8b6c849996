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

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pki"
)

// keyringType marks the Secret that holds the CAs and all that they have issued, a pki.Keyring for each
// ring. One write changes it all, and the Secrets that others read are rendered from it. Like the volumes, it has
// no owner and outlives the Etcd, so that clients stay trusted.
const keyringType corev1.SecretType = "etcd.quartet.dev/keyring"

type keyring struct {
	// Secret is nil if there is none.
	Secret *corev1.Secret
	Rings  map[string]pki.Keyring
	// Obstacle is why the Secret cannot be used.
	Obstacle outcome.Outcome
}

func (d design) keyringSecret() string { return d.Name + "-keyring" }

func readKeyring(ctx context.Context, view *component.View, s State) (keyring, error) {
	d := s.Design
	found := keyring{Secret: &corev1.Secret{}, Rings: map[string]pki.Keyring{}}
	err := view.Reference(ctx, client.ObjectKey{Namespace: d.Namespace, Name: d.keyringSecret()}, found.Secret)
	if client.IgnoreNotFound(err) != nil {
		return found, fmt.Errorf("reading Secret %s: %w", d.keyringSecret(), err)
	}

	if err != nil || found.Secret.Type != keyringType {
		if err == nil && len(s.ringsInUse()) > 0 {
			found.Obstacle = outcome.Blocked("NameTaken",
				"the certificates that the operator issues need the name of Secret %s, which is somebody else's. "+
					"Rename that", d.keyringSecret())
		}

		found.Secret = nil
	}

	for _, name := range s.ringsInUse() {
		var ring pki.Keyring
		var err error
		if found.Secret == nil || found.Secret.Data[name] == nil {
			ring, err = salvage(ctx, view, d, name)
		} else if json.Unmarshal(found.Secret.Data[name], &ring) != nil {
			found.Obstacle = outcome.Blocked("KeyringDamaged",
				"key %s of Secret %s has been damaged. Delete the Secret, and a new CA is rotated in",
				name, d.keyringSecret())
			ring, err = salvage(ctx, view, d, name)
		}

		if err != nil {
			return found, err
		}

		found.Rings[name] = ring
	}

	return found, nil
}

// salvage keeps members and clients trusting each other after the keyring has been lost.
func salvage(ctx context.Context, children client.Reader, d design, ring string) (pki.Keyring, error) {
	var bundle []byte
	leaves := map[string]pki.Pair{}
	for _, leaf := range leavesOf[ring] {
		secret := &corev1.Secret{}
		err := children.Get(ctx, client.ObjectKey{Namespace: d.Namespace, Name: d.issuedSecret(leaf)}, secret)
		if client.IgnoreNotFound(err) != nil {
			return pki.Keyring{}, err
		}

		if err == nil && secret.Labels[partOfLabel] == d.Name {
			bundle = secret.Data[caFile]
			leaves[leaf] = pki.Pair{Cert: secret.Data[corev1.TLSCertKey], Key: secret.Data[corev1.TLSPrivateKeyKey]}
		}
	}

	return pki.Salvage(bundle, leaves), nil
}

// dueSteps are by ring.
func (s State) dueSteps() map[string]pki.Step {
	steps := map[string]pki.Step{}
	for name, ring := range s.Keyring.Rings {
		if !s.Design.issues(name) {
			continue
		}

		if step := ring.Next(s.policy(name), s.Now, s.membersUseKeyring()); step != pki.None {
			steps[name] = step
		}
	}

	return steps
}

func (s State) policy(ring string) pki.Policy {
	return s.Design.policy(ring, s.Etcd.Annotations[v1alpha1.RotateCAAnnotation])
}

// membersUseKeyring is true once every pod has started with the present CAs, and they serve together.
func (s State) membersUseKeyring() bool {
	for _, pod := range s.Workload.Pods {
		if pod.Annotations[trustChecksumAnnotation] != s.Design.TrustChecksum {
			return false
		}
	}

	return s.statefulSetIsCurrent() && quorum.Membership(s.Cluster).Done()
}

var announcements = map[pki.Step]string{
	pki.Found:     "made a CA for %s traffic, and issued its certificates",
	pki.Renew:     "renewed the certificates for %s traffic",
	pki.Introduce: "rotating the CA for %s traffic, stage 1 of 3: the new one is trusted beside the old",
	pki.Switch:    "rotating the CA for %s traffic, stage 2 of 3: all certificates are from the new one",
	pki.Retire:    "rotating the CA for %s traffic, stage 3 of 3: the old one is no longer trusted",
}

// maintainKeyring holds the children back after a write, until the next pass has read what it wrote.
func maintainKeyring(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	steps := s.dueSteps()
	stored := s.Keyring.Secret
	switch {
	case !s.Keyring.Obstacle.Done():
		return s.Keyring.Obstacle, nil
	case stored != nil && len(s.Keyring.Rings) == 0:
		if err := pass.Delete(ctx, stored); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	case len(steps) == 0 && (stored == nil || len(stored.Data) == len(s.Keyring.Rings) && len(stored.OwnerReferences) == 0):
		return outcome.Done(), nil
	}

	next, err := s.nextKeyring(steps)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	if stored == nil {
		err = pass.Client.Create(ctx, next)
	} else {
		err = pass.Client.Patch(ctx, next, client.MergeFromWithOptions(stored, client.MergeFromWithOptimisticLock{}))
	}

	issuing := outcome.Waiting("IssuingCertificates", "writing Secret %s", next.Name).After(retryStepAfter)
	if apierrors.IsAlreadyExists(err) || apierrors.IsConflict(err) {
		return issuing, nil
	}

	if err != nil {
		return outcome.Outcome{}, fmt.Errorf("writing Secret %s: %w", next.Name, err)
	}

	for _, ring := range slices.Sorted(maps.Keys(steps)) {
		pass.Eventf(corev1.EventTypeNormal, "CertificatesIssued", announcements[steps[ring]], ring)

		if steps[ring] == pki.Found && ring == peerRing && s.Intent.Size > 1 && ptr.Deref(s.Etcd.Status.PeerURLTLSEnabled, false) {
			pass.Eventf(corev1.EventTypeWarning, "CALost",
				"the members' CA has expired or been lost, and a restarted member trusts only the new one. "+
					"Delete all pods that have not restarted, which costs a short outage")
		}
	}

	return issuing, nil
}

func (s State) nextKeyring(steps map[string]pki.Step) (*corev1.Secret, error) {
	next := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Design.Namespace, Name: s.Design.keyringSecret()},
		Type:       keyringType,
	}

	if s.Keyring.Secret != nil {
		next = s.Keyring.Secret.DeepCopy()
	}

	next.OwnerReferences = nil
	next.Data = map[string][]byte{}

	for name, ring := range s.Keyring.Rings {
		var err error
		if step, due := steps[name]; due {
			ring, err = ring.Take(step, s.policy(name), s.Now)
			if err != nil {
				return nil, fmt.Errorf(
					"key %s of Secret %s: %w; delete the Secret, and a new CA is rotated in", name, next.Name, err)
			}
		}

		next.Data[name], err = json.Marshal(ring)
		if err != nil {
			return nil, err
		}
	}

	return next, nil
}
