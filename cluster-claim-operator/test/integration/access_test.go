package integration_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/shared/pki"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// spareBinding is a binding that the owner adds inside the cluster, for themselves and for another user.
const spareBinding = `
metadata: {name: spare}
roleRef: {kind: ClusterRole, name: cluster-admin}
subjects: [{kind: User, name: alice}, {kind: User, name: carol}]
`

// startWorkload starts a second API server as the cluster "shop", and writes the Secrets that Cluster API would.
func (s *site) startWorkload() *rest.Config {
	workload := testenv.StartFor(s.t, testenv.Options{}).Config

	policy := pki.Policy{Name: "workload", Validity: time.Hour, CAValidity: 24 * time.Hour}
	keyring, err := pki.Keyring{}.Take(pki.Found, policy, time.Now())
	s.Expect(err).NotTo(HaveOccurred())

	ca := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: "shop-ca"},
		Data:       map[string][]byte{"tls.crt": keyring.Signer.Cert, "tls.key": keyring.Signer.Key},
	}

	s.create(kubeconfigSecret(workload), ca)

	return workload
}

func TestAccessEndsWithMembershipOrWhenAnAdministratorSaysSo(t *testing.T) {
	s := startSite(t, "")
	ctx := t.Context()
	s.create(autoApprovalPolicy())

	alice := s.clientOf(s.newUser("alice", "requester"))
	createClaim := func() error { return alice.Create(ctx, claimOf("{metadata: {namespace: default}}")) }
	s.Eventually(createClaim).Should(Succeed())
	s.Eventually(s.stalled).WithArguments("shop").Should(HavePrefix("True ClusterAPIMissing"))

	// This makes only the signing request. The command would first read the endpoint from the real ClusterManager.
	shop := managerOf("{metadata: {namespace: default}, status: {controlPlaneEndpoint: 'https://shop.test'}}")
	requestKubeconfig := func() error {
		_, err := access.RequestKubeconfig(ctx, alice, shop, time.Hour)

		return err
	}

	setRevokeAnnotation := func(jsonValue string) error {
		patch := fmt.Sprintf(`{"metadata": {"annotations": {%q: %s}}}`, clusterv1.RevokeAnnotation, jsonValue)

		return s.api.Patch(ctx, shop.DeepCopy(), mergePatch(patch))
	}

	workload := s.startWorkload()
	asAlice := rest.CopyConfig(workload)
	asAlice.Impersonate.UserName = "alice"
	aliceInWorkload := s.clientOf(asAlice)

	readSecrets := func() error {
		return aliceInWorkload.List(ctx, &corev1.SecretList{}, client.InNamespace("default"))
	}

	// The owner gets access, and adds bindings of her own.
	s.Expect(requestKubeconfig()).To(Succeed())
	s.Eventually(readSecrets).Should(Succeed())

	for _, binding := range []client.Object{
		testkit.FromYAML[rbacv1.ClusterRoleBinding](spareBinding),
		testkit.FromYAML[rbacv1.RoleBinding](spareBinding, "{metadata: {namespace: default}}"),
	} {
		s.Expect(aliceInWorkload.Create(ctx, binding)).To(Succeed())
	}

	// A revocation takes her out of those too, and leaves other users in them.
	s.Expect(setRevokeAnnotation(`"true"`)).To(Succeed())
	s.Eventually(readSecrets, 30*time.Second).Should(MatchError(apierrors.IsForbidden, "IsForbidden"))
	s.Expect(requestKubeconfig()).To(beRefusedWith("an administrator has revoked your access"))

	remaining := &rbacv1.ClusterRoleBinding{}
	s.Expect(s.clientOf(workload).Get(ctx, client.ObjectKey{Name: "spare"}, remaining)).To(Succeed())
	s.Expect(remaining.Subjects).To(ConsistOf(HaveField("Name", "carol")))

	// The administrator gives access back.
	s.Expect(setRevokeAnnotation("null")).To(Succeed())
	s.Expect(requestKubeconfig()).To(Succeed())
	s.Eventually(readSecrets).Should(Succeed())

	// She leaves the team.
	membership := testkit.FromYAML[rbacv1.RoleBinding]("{metadata: {namespace: default, name: alice}}")
	s.Expect(s.api.Delete(ctx, membership)).To(Succeed())
	s.Eventually(requestKubeconfig).Should(beRefusedWith("may no longer create ClusterClaims in namespace default"))
}
