package hosted

import (
	"crypto/tls"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/keyutil"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider"
	"github.com/quartet-operators/quartet/shared/golden"
)

const released = "../../../testdata/v1/"

func TestAReleasedClusterFindsItsKeys(t *testing.T) {
	g := NewWithT(t)
	manager := golden.Sample[clusterv1.ClusterManager](t, released+"manager-hosted.yaml")
	secret := golden.Sample[corev1.Secret](t, released+"hosted-keyring.yaml")
	api := fake.NewClientBuilder().WithObjects(secret).Build()

	namespace := NamespaceFor(provider.ClusterID(manager, seal.UnverifiedGrant(manager)))
	g.Expect(namespace).To(Equal(secret.Namespace))

	stored, _, err := readKeys(t.Context(), api, namespace)
	g.Expect(err).NotTo(HaveOccurred())
	golden.Whole(t, secret.Data[keysFile], stored)

	operator := stored.Cluster.Leaves[adminLeaf]
	g.Expect(tls.X509KeyPair(operator.Cert, operator.Key)).Error().NotTo(HaveOccurred())
	g.Expect(keyutil.ParsePrivateKeyPEM(stored.Tokens)).Error().NotTo(HaveOccurred())
}
