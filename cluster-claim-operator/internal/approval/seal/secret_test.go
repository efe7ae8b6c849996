package seal_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/shared/golden"
)

func clusterWith(t *testing.T, objects ...client.Object) client.Client {
	t.Helper()

	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(corev1.AddToScheme, claimv1.AddToScheme, clusterv1.AddToScheme)
	NewWithT(t).Expect(builder.AddToScheme(scheme)).To(Succeed())

	return fake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...).Build()
}

func TestANewInstallationGetsAKeyAndKeepsIt(t *testing.T) {
	g := NewWithT(t)
	unsealed := golden.Sample[claimv1.ClusterClaim](t, released+"claim-approved.yaml")
	unsealed.Annotations = nil
	api := clusterWith(t, unsealed)

	key, err := seal.LoadKey(t.Context(), api, api, "operator")
	g.Expect(key, err).NotTo(BeEmpty())
	g.Expect(seal.LoadKey(t.Context(), api, api, "operator")).To(Equal(key))
}

func TestALostKeyIsNotReplacedAndPuttingItBackIsEnough(t *testing.T) {
	for name, record := range map[string]client.Object{
		"a manager": golden.Sample[clusterv1.ClusterManager](t, released+"manager-aws.yaml"),
		"a claim":   golden.Sample[claimv1.ClusterClaim](t, released+"claim-approved.yaml"),
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			secret := golden.Sample[corev1.Secret](t, released+"seal-key.yaml")
			api := clusterWith(t, record)

			g.Expect(seal.LoadKey(t.Context(), api, api, secret.Namespace)).To(BeEmpty())

			keeper := seal.Keeper{Live: api, Writer: api, Namespace: secret.Namespace}
			g.Expect(keeper.Check(t.Context())).To(Succeed())

			g.Expect(api.Create(t.Context(), secret)).To(Succeed(), "nothing has taken its place")
			g.Expect(keeper.Check(t.Context())).To(MatchError(seal.ErrKeyReplaced))
			g.Expect(seal.LoadKey(t.Context(), api, api, secret.Namespace)).To(Equal(releasedKey(t)))
		})
	}
}

func TestARunningOperatorPutsADeletedKeyBack(t *testing.T) {
	g := NewWithT(t)
	api := clusterWith(t)
	keeper := seal.Keeper{Key: seal.Key("in memory"), Live: api, Writer: api, Namespace: "operator"}

	g.Expect(keeper.Check(t.Context())).To(Succeed())

	g.Expect(seal.LoadKey(t.Context(), api, api, "operator")).To(Equal(keeper.Key))
	g.Expect(keeper.Check(t.Context())).To(Succeed())
}
