package storageclaim

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/driverset"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

// bind records the choice of a client, so that a second client cannot change it.
func bind(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	switch {
	case s.clientName == "":
		return outcome.Blocked("NoClient",
			"spec.storageClient is empty, and there is no single StorageClient to take. "+
				"Create one, or annotate one with %s=true", ocs.DefaultAnnotation).After(5 * time.Second), nil
	case s.client == nil:
		return outcome.Blocked("NoClient",
			"spec.storageClient: StorageClient %s does not exist. Create it, or make a claim that names another",
			s.clientName), nil
	case identity.ClientNameOf(s.claim) == "":
		if err := pass.Record(ctx, map[string]string{identity.ClientAnnotation: s.clientName}); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	case s.grant == nil:
		return outcome.Waiting("ClientNotConnected", "waiting for StorageClient %s to be onboarded", s.clientName), nil
	}

	return outcome.Done(), nil
}

func (o *operator) fulfill(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if s.grant.Done() {
		return requireSamePlace(ctx, pass, s)
	}

	if s.grant.Reason != remote.ReasonClaimUnknown {
		return s.grant.Outcome, nil
	}

	if s.client.DeletionTimestamp != nil {
		return outcome.Blocked("NoClient",
			"StorageClient %s is being deleted, and takes no new claims. Delete this one", s.clientName), nil
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	if o.poller.Refresh(ctx, client.ObjectKeyFromObject(s.claim), s.request()).Reason == remote.ReasonClaimUnknown {
		if result := o.Remote.Fulfill(ctx, s.request()); !result.Done() {
			return result, nil
		}
	}

	return s.grant.Outcome, nil
}

// requireDriverSet holds the class back, since a volume that is made with the wrong mounter keeps it.
func requireDriverSet(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	if s.drivers == nil {
		return outcome.Waiting("DriversNotConfigured", "waiting for DriverSet %s to be created", driverset.Name), nil
	}

	return outcome.Done(), nil
}

func awaitDrivers(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	if !s.config.Has(s.claim, s.location(), s.namespace) {
		return outcome.Waiting("DriversNotConfigured",
			"waiting for ConfigMap %s to have the claim. If that lasts, see the DriverSet's status",
			csi.ConfigMapName), nil
	}

	return s.driverReadiness(), nil
}

// driverReadiness is done if a PVC of the claim's class can become a volume, and be mounted.
func (s State) driverReadiness() outcome.Outcome {
	name := driverset.ConditionCephFSReady
	if s.claim.Spec.IsBlock() {
		name = driverset.ConditionRBDReady
	}

	driver := meta.FindStatusCondition(s.drivers.Status.Conditions, name)
	switch {
	case driver == nil:
		return outcome.Waiting("DriverNotReady", "waiting for DriverSet %s to report on the driver", driverset.Name)
	case driver.Reason == driverset.ReasonDisabled:
		return outcome.Blocked(driver.Reason, "%s. Unset it, or delete this claim", driver.Message)
	case driver.Status != metav1.ConditionTrue:
		return s.awaitDriver(driver.Message)
	}

	return s.encryption
}

// awaitDriver passes on why the drivers are stuck, since a claim's owner may have no right to see their namespace.
func (s State) awaitDriver(lack string) outcome.Outcome {
	stalled := meta.FindStatusCondition(s.drivers.Status.Conditions, component.ConditionStalled)
	if stalled == nil || stalled.Status != metav1.ConditionTrue {
		return outcome.Waiting("DriverNotReady", "%s", lack)
	}

	return outcome.Blocked("DriverNotReady", "%s. DriverSet %s is stalled: %s", lack, driverset.Name, stalled.Message)
}
