package storageclaim

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/driverset"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

const (
	pollAtRest       = 30 * time.Second
	pollWhileWaiting = 2 * time.Second
)

// State is all that a pass knows about one StorageClaim.
type State struct {
	claim     *ocs.StorageClaim
	namespace string
	// clientName is the client that it has, or is about to be bound to. client is nil if that does not exist.
	clientName string
	client     *ocs.StorageClient
	identity   identity.Identity
	// grant is nil until the client is onboarded.
	grant  *remote.Grant
	config csi.Config
	// drivers is nil until the DriverSet exists.
	drivers         *storage.DriverSet
	servesSnapshots bool
	// encryption is done unless the claim names a KMS that the driver does not know.
	encryption outcome.Outcome
}

func (o *operator) observe(ctx context.Context, view *component.View, claim *ocs.StorageClaim) (s State, err error) {
	s = State{claim: claim, namespace: o.Namespace, clientName: identity.ClientNameOf(claim)}
	if s.clientName == "" {
		var all ocs.StorageClientList
		if err := view.List(ctx, &all); err != nil {
			return s, err
		}

		s.clientName = choose(all.Items)
	}

	if s.clientName != "" {
		found := &ocs.StorageClient{}
		if err = view.Reference(ctx, client.ObjectKey{Name: s.clientName}, found); err == nil {
			s.client = found
			s.identity, err = identity.Observe(ctx, view, o.Namespace, s.clientName)
		}
	}

	if err = client.IgnoreNotFound(err); err == nil {
		s.config, err = o.observeConfig(ctx, view, claim)
	}

	if err == nil {
		s.drivers, err = o.observeDrivers(ctx, view)
	}

	// Drivers that something else runs have their settings elsewhere.
	if err == nil && s.drivers != nil && !s.drivers.Spec.External {
		s.encryption, err = driverset.CheckKMS(ctx, view, o.Namespace, claim.Spec.EncryptionMethod)
	}

	if err == nil {
		s.servesSnapshots, err = view.Serves(platform.SnapshotClass.New())
	}

	key := client.ObjectKeyFromObject(claim)
	period := pollAtRest
	switch {
	case err != nil || view.Mode == component.Rendering:
		return s, err
	case !s.identity.Acknowledged || claim.DeletionTimestamp != nil || view.Mode == component.Planning:
		o.poller.Forget(key)
		return s, nil
	case claim.Status.Location == nil:
		period = pollWhileWaiting
	}

	sample := o.poller.Track(key, s.request(), period)
	if sample == nil || sample.Target != s.request() {
		return s, component.ErrNotObserved
	}

	s.grant = &sample.Result

	return s, nil
}

func (o *operator) observeDrivers(ctx context.Context, view *component.View) (*storage.DriverSet, error) {
	set := &storage.DriverSet{}
	if err := view.Reference(ctx, client.ObjectKey{Namespace: o.Namespace, Name: driverset.Name}, set); err != nil {
		return nil, client.IgnoreNotFound(err)
	}

	return set, nil
}

// observeConfig has only a claim that awaits its entry woken by the config, which changes with every other claim.
func (o *operator) observeConfig(
	ctx context.Context, view *component.View, claim *ocs.StorageClaim,
) (csi.Config, error) {
	key := client.ObjectKey{Namespace: o.Namespace, Name: csi.ConfigMapName}
	file := &corev1.ConfigMap{}
	if err := view.Reference(ctx, key, file); client.IgnoreNotFound(err) != nil {
		return nil, err
	}

	config := o.parser.Parse(file.Data[csi.ConfigKey])
	if at := claim.Status.Location; at == nil || config.Has(claim, *at, o.Namespace) {
		return config, view.Mute(key, file)
	}

	return config, nil
}

// choose returns the only client, or else the only default one.
func choose(clients []ocs.StorageClient) string {
	if len(clients) > 1 {
		clients = slices.DeleteFunc(clients, func(c ocs.StorageClient) bool { return c.Annotations[ocs.DefaultAnnotation] != "true" })
	}

	if len(clients) != 1 {
		return ""
	}

	return clients[0].Name
}

func (s State) request() remote.Claim {
	spec := s.claim.Spec
	return remote.Claim{
		Session:          s.identity.Session(s.client.Spec),
		Name:             s.claim.Name,
		Block:            spec.IsBlock(),
		Profile:          spec.StorageProfile,
		EncryptionMethod: spec.EncryptionMethod,
	}
}

func (s State) location() ocs.Location {
	g := s.grant
	return ocs.Location{
		Monitors:           g.Monitors,
		RadosNamespace:     g.RadosNamespace,
		SubvolumeGroup:     g.SubvolumeGroup,
		KernelMountOptions: g.KernelMountOptions,
		SecretName:         g.Class.Parameters["csi.storage.k8s.io/provisioner-secret-name"],
		NodeSecretName:     g.Class.Parameters["csi.storage.k8s.io/node-stage-secret-name"],
	}
}

func review(State) ([]string, error) {
	return []string{"a claim's Secrets and classes come from its provider, and are not shown"}, nil
}

func plan(s State) []string {
	if s.claim.Status.Location != nil {
		return nil
	}

	return []string{fmt.Sprintf(
		"asks the provider of client %q for storage, and makes StorageClass %s with the cluster ID %s",
		s.clientName, s.claim.Name, csi.Hash(s.claim.Name))}
}

func status(claim *ocs.StorageClaim, s State, report component.Report) []metav1.Condition {
	if !report.Deleting && report.Step(stepSecrets).Done() {
		claim.Status.Location = new(s.location())
	}

	// Volumes go on being made while the provider is away, but not without a class or a driver.
	stillWorks := !report.Step(stepClasses).Outcome.Blocked() && s.drivers != nil && s.driverReadiness().Done()

	phase := &claim.Status.Phase
	switch {
	case report.Deleting:
		*phase = ocs.ClaimDeleting
	case report.Outcome().Done(), *phase == ocs.ClaimReady && stillWorks:
		*phase = ocs.ClaimReady
	case report.Outcome().Blocked():
		*phase = ocs.ClaimFailed
	case report.Step(stepClient).Done():
		*phase = ocs.ClaimConfiguring
	default:
		*phase = ocs.ClaimInitializing
	}

	return nil
}
