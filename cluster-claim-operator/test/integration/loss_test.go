package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

func (w world) keyring(namespace string) *corev1.Secret {
	keyring := &corev1.Secret{}
	w.Must(w.Client.Get(w.ctx, client.ObjectKey{Namespace: namespace, Name: "keyring"}, keyring))

	return keyring
}

// deleteAndSettle deletes the objects as an administrator.
func (w world) deleteAndSettle(objects ...client.Object) {
	for _, object := range objects {
		w.Must(w.Client.Delete(w.ctx, object))
	}

	w.Must(w.Settle())
}

func (w world) expectStallUntilAccepted(reason string) {
	w.Expect(w.condition(component.ConditionStalled)).To(And(
		HavePrefix("True "+reason),
		ContainSubstring(clusterv1.AcceptLossAnnotation),
	))
	w.Expect(w.manager().Status.Ready).To(BeFalse())

	w.annotate(clusterv1.AcceptLossAnnotation)

	w.expectReady()
	w.Expect(w.manager().Annotations).NotTo(HaveKey(clusterv1.AcceptLossAnnotation))
}

func TestAHostedClusterThatIsLostWithoutABackupStalls(t *testing.T) {
	w, _ := newRunningWorld(t, asHosted)
	namespace := namespaceNamed(w.hostedNamespace())
	w.Expect(w.condition(clusterv1.ConditionBackedUp)).To(HavePrefix("False NoBackupStore"))

	w.deleteAndSettle(namespace)
	w.Expect(w.reread(namespace)).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
	w.expectStallUntilAccepted("ClusterLost")

	w.Model.Workloads.Report(addons.Survey{UID: "another"})
	w.Must(w.Settle())
	w.expectStallUntilAccepted("DataLost")
}

func TestAHostedClusterWithABackupComesBackWithItsKeysAndItsAddress(t *testing.T) {
	w := newWorld(t, autoApprovalPolicy())
	w.restartWith(func(c *config.Config) {
		useNodePorts(c)

		store := foreignkind.Fields{"container": "backups"}
		c.Hosted.Etcd = foreignkind.Fields{"backup": foreignkind.Fields{"store": store}}
	})

	w.ask(claimOf(asHosted))

	namespace := w.hostedNamespace()
	before := w.keyring(namespace)
	endpoint := w.manager().Status.ControlPlaneEndpoint

	w.deleteAndSettle(namespaceNamed(namespace))
	w.Expect(w.manager().Status).To(And(HaveField("Ready", true), HaveField("ControlPlaneEndpoint", endpoint)))
	w.Expect(w.keyring(namespace)).To(And(HaveField("UID", Not(Equal(before.UID))), HaveField("Data", before.Data)))

	keyringCopy := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: settings.Namespace, Name: namespace + "-keyring"},
	}

	w.deleteAndSettle(w.keyring(namespace), keyringCopy)
	w.expectStallUntilAccepted("KeysLost")

	w.deleteAndSettle(w.manager())
	w.Expect(w.reread(keyringCopy)).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

func TestAClusterOfMachinesThatIsLostIsNotBuiltAgain(t *testing.T) {
	w, _ := newRunningWorld(t)

	for kind, name := range map[foreignkind.Kind]string{
		capi.Cluster:      "shop",
		capi.AWSCluster:   "shop",
		capi.ControlPlane: "shop-control-plane",
	} {
		w.deleteAndSettle(w.object(kind, name))

		w.Expect(kind.List(w.ctx, w.Client)).To(BeEmpty())
		w.expectStallUntilAccepted("ClusterLost")
	}
}
