package hosted

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// existing says which of the objects exist that a cluster cannot do without.
type existing struct {
	namespace              bool
	namespaceIsTerminating bool
	// keys is true if the keyring or its copy exists.
	keys bool
	etcd bool
}

func (e existing) isComplete() bool {
	return e.namespace && e.keys && e.etcd
}

func (s *State) observeExisting(ctx context.Context, view *component.View) error {
	var err error

	s.existing, err = s.readExisting(ctx, view)
	if err != nil {
		return err
	}

	if s.existing.isComplete() || !s.Stages.MayHoldData() {
		return nil
	}

	// The cache may only lag, so the API server is asked before anything is reported as lost.
	s.existing, err = s.readExisting(ctx, view.Live())

	return err
}

func (s State) readExisting(ctx context.Context, reader client.Reader) (existing, error) {
	namespace := &corev1.Namespace{}
	keyring := &corev1.Secret{}
	keyringCopy := &corev1.Secret{}
	etcd := Etcd.New()

	reads := []struct {
		key  client.ObjectKey
		into client.Object
	}{
		{key: client.ObjectKey{Name: s.ownNamespace}, into: namespace},
		{key: s.key(keyringSecret), into: keyring},
		{key: s.keyringCopyKey(), into: keyringCopy},
		{key: s.key(etcdName), into: etcd},
	}

	for _, read := range reads {
		if err := reader.Get(ctx, read.key, read.into); client.IgnoreNotFound(err) != nil {
			return existing{}, fmt.Errorf("looking for %s: %w", read.key.Name, err)
		}
	}

	return existing{
		namespace:              namespace.Name != "",
		namespaceIsTerminating: namespace.DeletionTimestamp != nil,
		keys:                   keyring.Name != "" || keyringCopy.Name != "",
		etcd:                   etcd.GetName() != "",
	}, nil
}

// Loss implements provider.Provider. A cluster that has a backup store and its keys is restored without help.
func (s State) Loss() outcome.Outcome {
	if !s.Stages.MayHoldData() {
		return outcome.Done()
	}

	namespaceIsGone := !s.existing.namespace || s.existing.namespaceIsTerminating

	switch {
	case namespaceIsGone && !s.hasBackupStore():
		return outcome.Blocked("ClusterLost",
			"namespace %s has been deleted with the cluster's data, and there is no backup store. "+
				"An administrator has to restore that namespace", s.ownNamespace)
	case !s.existing.etcd && !s.hasBackupStore():
		// A new Etcd could create empty volumes before a restore has brought the old ones back.
		return outcome.Blocked("ClusterLost",
			"Etcd %s has been deleted, and there is no backup store. "+
				"An administrator has to restore it after its volumes", s.key(etcdName))
	case s.existing.namespaceIsTerminating:
		return outcome.Waiting("NamespaceDeleting",
			"namespace %s is being deleted. The cluster then comes back from its backup", s.ownNamespace)
	case !s.existing.keys:
		return outcome.Blocked("KeysLost",
			"the cluster's keys are gone, and new ones would lock out its workers and service accounts. "+
				"An administrator has to restore Secret %s", s.keyringCopyKey())
	case s.hasStartedEmpty():
		return outcome.Blocked("DataLost",
			"the cluster has lost its objects, and has started empty. "+
				"An administrator has to restore Etcd %s", s.key(etcdName))
	}

	return outcome.Done()
}

// hasStartedEmpty reports whether the namespace kube-system is another one than the cluster had before.
func (s State) hasStartedEmpty() bool {
	if s.survey == nil || s.survey.UID == "" {
		return false
	}

	recorded := s.Stages.Identity.UID

	return recorded != "" && recorded != s.survey.UID
}
