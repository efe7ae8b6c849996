package hosted

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// remains are what is left of a cluster to bring it back from.
type remains struct {
	home, homeGoing bool
	keys, etcd      bool
}

// readRemains asks the API server before it reports anything missing, since a cache may only lag.
func (s *State) readRemains(ctx context.Context, view *component.View) error {
	found, err := s.findRemains(ctx, view)
	if err == nil && s.Stages.MayHoldData() && (!found.home || !found.keys || !found.etcd) {
		found, err = s.findRemains(ctx, view.Live())
	}

	s.remains = found

	return err
}

func (s State) findRemains(ctx context.Context, reader client.Reader) (remains, error) {
	home := &corev1.Namespace{}
	keyring := &corev1.Secret{}
	keyCopy := &corev1.Secret{}
	etcd := Etcd.New()

	wanted := map[client.ObjectKey]client.Object{
		{Name: s.Home}:    home,
		s.key(keysSecret): keyring,
		s.keyCopy():       keyCopy,
		s.key(etcdName):   etcd,
	}

	for key, object := range wanted {
		if err := reader.Get(ctx, key, object); client.IgnoreNotFound(err) != nil {
			return remains{}, fmt.Errorf("looking for %s: %w", key.Name, err)
		}
	}

	return remains{
		home:      home.Name != "",
		homeGoing: home.DeletionTimestamp != nil,
		keys:      keyring.Name != "" || keyCopy.Name != "",
		etcd:      etcd.GetName() != "",
	}, nil
}

// Loss is done unless going on would put an empty cluster, or one with other keys, in this one's place.
func (s State) Loss() outcome.Outcome {
	gone := !s.remains.home || s.remains.homeGoing
	isAnother := s.survey != nil && s.survey.UID != "" && s.Stages.Identity.UID != "" && s.survey.UID != s.Stages.Identity.UID

	switch {
	case !s.Stages.MayHoldData():
		return outcome.Done()
	case gone && !s.hasStore():
		return outcome.Blocked("ClusterLost", "namespace %s has been deleted with the cluster's data, and there is no backup store. "+
			"An administrator has to restore that namespace", s.Home)
	case !s.remains.etcd && !s.hasStore():
		// A new one could make empty volumes before a restore has brought the old ones back.
		return outcome.Blocked("ClusterLost", "Etcd %s has been deleted, and there is no backup store. "+
			"An administrator has to restore it after its volumes", s.key(etcdName))
	case s.remains.homeGoing:
		return outcome.Waiting("NamespaceDeleting",
			"namespace %s is being deleted. The cluster then comes back from its backup", s.Home)
	case !s.remains.keys:
		return outcome.Blocked("KeysLost", "the cluster's keys are gone, and new ones would lock out its workers and service accounts. "+
			"An administrator has to restore Secret %s", s.keyCopy())
	case isAnother:
		return outcome.Blocked("DataLost", "the cluster has lost its objects, and has started empty. "+
			"An administrator has to restore Etcd %s", s.key(etcdName))
	}

	return outcome.Done()
}

func (s State) hasStore() bool {
	_, found, _ := unstructured.NestedMap(s.settings.Etcd, "backup", "store")

	return found
}

func (s State) identity() rollout.Identity {
	var identity rollout.Identity
	if s.survey != nil {
		identity.UID = s.survey.UID
	}

	if s.service.Spec.Type == corev1.ServiceTypeNodePort {
		identity.NodePorts = map[string]int32{}
		for _, port := range s.service.Spec.Ports {
			identity.NodePorts[port.Name] = port.NodePort
		}
	}

	return identity
}

func (s State) backedUp() metav1.Condition {
	if !s.hasStore() {
		return component.Condition(clusterv1.ConditionBackedUp, false, "NoBackupStore",
			"the cluster's objects exist only on its volumes. An administrator can set hosted.etcd.backup.store")
	}

	backup := foreignkind.Condition(s.etcd, "BackupReady")
	if backup.Status != metav1.ConditionTrue {
		return component.Condition(clusterv1.ConditionBackedUp, false, "BackupNotReady",
			fmt.Sprintf("the backup of Etcd %s is not ready: %s", s.key(etcdName), backup.Message))
	}

	return component.Condition(clusterv1.ConditionBackedUp, true, "BackupReady",
		"the cluster's objects reach the backup store")
}

// keyCopy is in the operator's namespace, so that the keys outlive the cluster's own.
func (s State) keyCopy() client.ObjectKey {
	return client.ObjectKey{Namespace: s.operatorNamespace, Name: s.Home + "-" + keysSecret}
}

func (s State) renderKeyCopy() []runtime.ApplyConfiguration {
	if s.keys.Tokens == nil {
		return nil
	}

	at := s.keyCopy()

	return []runtime.ApplyConfiguration{corev1ac.Secret(at.Name, at.Namespace).WithData(map[string][]byte{keysFile: []byte(seal.Text(s.keys))})}
}

// restoreKeys fills in a keyring that does not exist from its copy, and returns false if there is none.
func (s State) restoreKeys(ctx context.Context, pass *component.Pass, keyring *corev1.Secret) (bool, error) {
	kept := &corev1.Secret{}
	if err := pass.Live.Get(ctx, s.keyCopy(), kept); err != nil {
		return false, client.IgnoreNotFound(err)
	}

	if err := storeKeys(ctx, pass.Client, keyring, kept.Data[keysFile]); err != nil {
		return false, err
	}

	pass.Eventf(corev1.EventTypeWarning, "KeysRestored",
		"the cluster's keys were gone, and have been put back from Secret %s", s.keyCopy())

	return true, nil
}

func (s State) removeKeyCopy(ctx context.Context, pass *component.Pass) error {
	kept := &corev1.Secret{}
	if err := pass.Live.Get(ctx, s.keyCopy(), kept); err != nil {
		return client.IgnoreNotFound(err)
	}

	return pass.Delete(ctx, kept)
}
