package integration_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/shared/pki"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func (s *site) clientOf(user *rest.Config) client.Client {
	api, err := client.New(user, client.Options{})
	s.Expect(err).NotTo(HaveOccurred())

	return api
}

// startWorkload gives the cluster shop a second API server, by way of the Secrets that Cluster API would write.
func (s *site) startWorkload() *rest.Config {
	workload := testenv.StartFor(s.t, testenv.Options{}).Config

	keyring := pki.Keyring{}
	policy := pki.Policy{Name: "workload", Validity: time.Hour, CAValidity: 24 * time.Hour}
	keyring, err := keyring.Take(keyring.Next(policy, time.Now(), true), policy, time.Now())
	s.Expect(err).NotTo(HaveOccurred())

	kubeconfig := access.Kubeconfig("shop", workload.Host, workload.CAData, pki.Pair{
		Cert: workload.CertData,
		Key:  workload.KeyData,
	})

	s.create(
		&corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Name: "shop-kubeconfig"},
			Data:       map[string][]byte{"value": kubeconfig},
		},
		&corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Name: "shop-ca"},
			Data:       map[string][]byte{"tls.crt": keyring.Signer.Cert, "tls.key": keyring.Signer.Key},
		},
	)

	return workload
}

func TestAccessEndsWithMembershipOrWhenAnAdministratorSaysSo(t *testing.T) {
	s := startSite(t, "")
	ctx := t.Context()
	s.create(atOnce())

	alice := s.clientOf(s.member("alice", "requester"))
	s.Eventually(func() error { return alice.Create(ctx, claimOf("{metadata: {namespace: default}}")) }).Should(Succeed())
	s.Eventually(s.stalled("shop")).Should(HavePrefix("True ClusterAPIMissing"))

	// This is the signing request alone, without the command's own look at the manager.
	shop := managerOf("{metadata: {namespace: default}, status: {controlPlaneEndpoint: 'https://shop.test'}}")
	ask := func() error {
		_, err := access.RequestKubeconfig(ctx, alice, shop, time.Hour)
		return err
	}

	annotate := func(api client.Client, value string) error {
		patch := `{"metadata": {"annotations": {"` + clusterv1.RevokeAnnotation + `": ` + value + `}}}`
		return api.Patch(ctx, shop.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(patch)))
	}

	workload := s.startWorkload()
	asAlice := rest.CopyConfig(workload)
	asAlice.Impersonate.UserName = "alice"
	inside := s.clientOf(asAlice)
	read := func() error { return inside.List(ctx, &corev1.SecretList{}, client.InNamespace("default")) }

	s.Expect(ask()).To(Succeed())
	s.Eventually(read).Should(Succeed())

	for _, spare := range []client.Object{
		testkit.FromYAML[rbacv1.ClusterRoleBinding](spareBinding),
		testkit.FromYAML[rbacv1.RoleBinding](spareBinding, "{metadata: {namespace: default}}"),
	} {
		s.Expect(inside.Create(ctx, spare)).To(Succeed())
	}

	s.Expect(annotate(s.api, `"true"`)).To(Succeed())
	s.Eventually(read, 30*time.Second).Should(MatchError(apierrors.IsForbidden, "IsForbidden"))
	s.Expect(ask()).To(MatchError(ContainSubstring("an administrator has revoked your access")))

	left := &rbacv1.ClusterRoleBinding{}
	s.Expect(s.clientOf(workload).Get(ctx, client.ObjectKey{Name: "spare"}, left)).To(Succeed())
	s.Expect(left.Subjects).To(ConsistOf(HaveField("Name", "carol")))

	s.Expect(annotate(s.api, "null")).To(Succeed())
	s.Expect(ask()).To(Succeed())
	s.Eventually(read).Should(Succeed())

	s.Expect(s.api.Delete(ctx, testkit.FromYAML[rbacv1.RoleBinding](
		"{metadata: {namespace: default, name: alice}}"))).To(Succeed())
	s.Eventually(ask).Should(MatchError(ContainSubstring("may no longer create ClusterClaims in namespace default")))
}

const spareBinding = `{metadata: {name: spare}, roleRef: {kind: ClusterRole, name: cluster-admin},
	subjects: [{kind: User, name: alice}, {kind: User, name: carol}]}`
