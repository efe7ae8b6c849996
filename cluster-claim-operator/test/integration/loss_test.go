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

func (w world) keyring(home string) *corev1.Secret {
	keyring := &corev1.Secret{}
	w.Must(w.Client.Get(w.ctx, client.ObjectKey{Namespace: home, Name: "keyring"}, keyring))

	return keyring
}

func (w world) lose(objects ...client.Object) {
	for _, object := range objects {
		w.Must(w.Client.Delete(w.ctx, object))
	}

	w.Must(w.Settle())
}

func (w world) expectStallUntilAccepted(reason string) {
	w.Expect(w.condition(component.ConditionStalled)).To(And(HavePrefix("True "+reason), ContainSubstring(clusterv1.AcceptLossAnnotation)))
	w.Expect(w.manager().Status.Ready).To(BeFalse())

	w.order(clusterv1.AcceptLossAnnotation)
	w.Expect(w.manager().Status.Ready).To(BeTrue(), "%v", w.manager().Status.PendingSteps)
	w.Expect(w.manager().Annotations).NotTo(HaveKey(clusterv1.AcceptLossAnnotation))
}

func TestAHostedClusterThatIsLostWithoutABackupStalls(t *testing.T) {
	w, _ := running(t, asHosted)
	home := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.home(t)}}
	w.Expect(w.condition(clusterv1.ConditionBackedUp)).To(HavePrefix("False NoBackupStore"))

	w.lose(home)
	w.Expect(w.Client.Get(w.ctx, client.ObjectKeyFromObject(home), home)).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
	w.expectStallUntilAccepted("ClusterLost")

	w.Model.hosted.report(addons.Survey{UID: "another"})
	w.Must(w.Settle())
	w.expectStallUntilAccepted("DataLost")
}

func TestAHostedClusterWithABackupComesBackWithItsKeysAndItsAddress(t *testing.T) {
	w := newWorld(t, atOnce())
	w.reconfigure(func(h *config.Hosted) {
		h.ServiceType = corev1.ServiceTypeNodePort
		h.NodeAddress = "nodes.test"
		h.Etcd = foreignkind.Fields{"backup": foreignkind.Fields{"store": foreignkind.Fields{"container": "backups"}}}
	})

	w.ask(claimOf(asHosted))

	home := w.home(t)
	before := w.keyring(home)
	endpoint := w.manager().Status.ControlPlaneEndpoint

	w.lose(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: home}})
	w.Expect(w.manager().Status).To(And(HaveField("Ready", true), HaveField("ControlPlaneEndpoint", endpoint)))
	w.Expect(w.keyring(home)).To(And(HaveField("UID", Not(Equal(before.UID))), HaveField("Data", before.Data)))

	keyCopy := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: settings.Namespace, Name: home + "-keyring"}}
	w.lose(w.keyring(home), keyCopy)
	w.expectStallUntilAccepted("KeysLost")

	w.lose(w.manager())
	w.Expect(w.Client.Get(w.ctx, client.ObjectKeyFromObject(keyCopy), keyCopy)).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

func TestAClusterOfMachinesThatIsLostIsNotBuiltAgain(t *testing.T) {
	w, _ := running(t)

	for kind, name := range map[foreignkind.Kind]string{
		capi.Cluster:      "shop",
		capi.AWSCluster:   "shop",
		capi.ControlPlane: "shop-control-plane",
	} {
		w.lose(w.part(kind, name))

		w.Expect(kind.List(w.ctx, w.Client)).To(BeEmpty())
		w.expectStallUntilAccepted("ClusterLost")
	}
}
