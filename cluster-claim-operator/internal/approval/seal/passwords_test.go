package seal_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
)

var testKey = seal.Key("a key for tests")

func claimWithPassword(password string) *claimv1.ClusterClaim {
	return &claimv1.ClusterClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "new-shop", UID: "1", Generation: 1},
		Spec: claimv1.ClaimSpec{
			ClusterName: "shop",
			VSphere:     clusterv1.VSphere{Password: password, LoginPassword: password},
		},
	}
}

func TestAnyPasswordComesBackAsItWasWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		written := claimWithPassword(rapid.StringN(1, -1, 256).Draw(t, "password"))

		stored := written.DeepCopy()
		testKey.EncryptPasswords(stored)
		g.Expect(seal.IsEncrypted(stored.Spec.VSphere.Password)).To(BeTrue())
		g.Expect(seal.IsEncrypted(stored.Spec.VSphere.LoginPassword)).To(BeTrue())

		for _, again := range []*claimv1.ClusterClaim{written.DeepCopy(), stored.DeepCopy()} {
			testKey.EncryptPasswords(again)
			g.Expect(again).To(Equal(stored))
		}

		testKey.DecryptPasswords(stored)
		g.Expect(stored).To(Equal(written))
	})
}

// Users have such values stored, so every later release must open this one.
func TestAStoredPasswordOpens(t *testing.T) {
	stored := claimWithPassword("quartet-encrypted:WP6/jnWMnt+ioO4xwiCwnGNRgltuGTcHehMoeN5brU76XFg")

	testKey.DecryptPasswords(stored)

	NewWithT(t).Expect(stored.Spec.VSphere.Password).To(Equal("hunter2"))
}

func TestAPasswordOpensOnlyForItsClusterAndKey(t *testing.T) {
	stored := claimWithPassword("hunter2")
	testKey.EncryptPasswords(stored)

	for name, change := range map[string]func(*claimv1.ClusterClaim) seal.Key{
		"another namespace": func(c *claimv1.ClusterClaim) seal.Key {
			c.Namespace = "other"
			return testKey
		},
		"another cluster": func(c *claimv1.ClusterClaim) seal.Key {
			c.Spec.ClusterName = "other"
			return testKey
		},
		"another key": func(*claimv1.ClusterClaim) seal.Key { return seal.Key("other") },
	} {
		copied := stored.DeepCopy()
		key := change(copied)

		key.DecryptPasswords(copied)

		NewWithT(t).Expect(copied.Spec.VSphere).To(Equal(stored.Spec.VSphere), name)
	}
}

func TestKubectlsCopyOfTheManifestLosesThePassword(t *testing.T) {
	claim := claimWithPassword("hunter2")
	claim.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: asjson.Text(claim)}

	testKey.EncryptPasswords(claim)

	g := NewWithT(t)
	g.Expect(asjson.Text(claim)).NotTo(ContainSubstring("hunter2"))
	g.Expect(asjson.Text(claim)).To(ContainSubstring(`vmPassword\":\"(hidden)`))
}

func TestEncryptingAPasswordVoidsNoApprovalButAnEditDoes(t *testing.T) {
	g := NewWithT(t)
	claim := claimWithPassword("hunter2")
	testKey.SignRequest(seal.ClaimOf(claim), seal.Request{Authors: []string{"alice"}})
	testKey.SignDecision(seal.ClaimOf(claim), claimv1.Decision{Phase: claimv1.Approved, By: "bob"})

	// Both an edit and the encryption make the next generation.
	claim.Generation++

	edited := claim.DeepCopy()
	edited.Spec.VSphere.Password = "another"
	g.Expect(testKey.ValidDecision(seal.ClaimOf(edited))).To(BeNil())

	testKey.EncryptPasswords(claim)
	g.Expect(testKey.ValidDecision(seal.ClaimOf(claim))).To(HaveField("By", "bob"))

	claim.Generation++
	g.Expect(testKey.ValidDecision(seal.ClaimOf(claim))).To(BeNil(), "an edit that was taken back")
}
