// Package storage_test runs the storage client operator and its provider on kind, against a real Ceph.
package storage_test

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

const (
	operator          = kind.Storage
	operatorNamespace = string(operator)
	greeting          = "a tenant's own data"
)

var api client.WithWatch

func TestStorage(t *testing.T) { kind.RunSuite(t, "storage", 3*time.Minute, time.Second) }

var _ = BeforeSuite(func() { api = kind.Connect() })

var beDenied = MatchError(MatchRegexp(`(?i)not permitted|permission denied|handle_auth_bad_method`))

var _ = Describe("A storage client", func() {
	It("turns a block PVC and a file PVC into volumes in Ceph", Label("job", "smoke"), func(ctx SpecContext) {
		tenant := kind.JoinStorage(ctx, api)
		remove := tenant.Provision(ctx)

		By("deleting them")
		remove(ctx)
	})

	It("refuses a PVC beyond its quota", Label("smoke"), func(ctx SpecContext) {
		tenant := kind.JoinStorage(ctx, api)
		namespace := kind.CreateNamespace(ctx, api)

		for _, class := range []string{tenant.BlockClass, tenant.FileClass} {
			claim := &corev1.PersistentVolumeClaim{
				ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "huge"},
				Spec: corev1.PersistentVolumeClaimSpec{
					StorageClassName: &class,
					AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
					Resources: corev1.VolumeResourceRequirements{
						Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("100Gi")},
					},
				},
			}

			Eventually(ctx, func() error { return api.Create(ctx, claim.DeepCopy(), client.DryRunAll) }).
				Should(MatchError(ContainSubstring("would exceed the quota of StorageClient " + tenant.GetName())))
		}
	})

	It(
		"gets block storage of its own from one ticket, and leaves its data behind",
		Label("smoke"), func(ctx SpecContext) {
			first := kind.JoinStorage(ctx, api)
			second := kind.JoinStorage(ctx, api)
			own := first.Access(ctx, first.BlockClass, "provisioner")
			other := second.Access(ctx, second.BlockClass, "provisioner")

			image := own.Image("disk")
			export := []string{"rbd", "export", "--no-progress", image, "-"}
			Expect(own.TryWithInput(ctx, greeting, "rbd", "import", "--no-progress", "-", image)).Error().
				NotTo(HaveOccurred())
			Expect(own.Try(ctx, export...)).To(Equal(greeting))

			By("trying the second tenant's keys")
			Expect(other.Try(ctx, export...)).Error().To(beDenied)
			Expect(other.Try(ctx, "rbd", "rm", image)).Error().To(beDenied)
			Expect(other.Try(ctx, "rbd", "resize", "--size=9M", image)).Error().To(beDenied)
			Expect(other.Try(ctx, "ceph", "osd", "blocklist", "range", "add", "203.0.113.0/24")).
				Error().To(MatchError(ContainSubstring("access denied")))

			By("offboarding the first")
			kind.Run(ctx, "kubectl", "delete", "storageclient", first.GetName(), "--timeout=3m")

			Eventually(ctx, func() error {
				_, err := own.Try(ctx, export...)
				return err
			}).Should(beDenied)

			kind.Run(ctx, "kubectl", "wait", "-n", operatorNamespace, "storageshare/"+own.NamespaceOrGroup,
				"--for=condition=Accessible=False", "--timeout=3m")

			var administrator kind.CephAccess
			Expect(administrator.Try(ctx, export...)).To(Equal(greeting))
		})

	It("has its drivers' pods admitted, and keeps the drivers through an uninstall", Serial, func(ctx SpecContext) {
		tenant := kind.JoinStorage(ctx, api)

		pods := kind.Kubectl(ctx, operatorNamespace, "get", "pods", "-l", "app=csi-rbdplugin-provisioner", "-o", "name")
		Expect(strings.Fields(pods)).To(HaveLen(2))

		driverUIDs := func() string {
			return kind.Kubectl(ctx, operatorNamespace, "get",
				"daemonset/csi-rbdplugin", "deployment/csi-cephfsplugin-provisioner",
				"serviceaccount/ocs-client-operator-csi-rbd-plugin-sa",
				"clusterrolebinding/ocs-client-operator-csi-rbd-provisioner-sa",
				"configmap/ceph-csi-configs", "storageclass/"+tenant.GetName()+"-cephfs",
				"-o", "jsonpath={.items[*].metadata.uid}")
		}

		before := driverUIDs()
		reinstall := operator.Uninstall(ctx)
		Consistently(ctx, driverUIDs).WithTimeout(10 * time.Second).Should(Equal(before))

		reinstall(ctx)
		Expect(tenant.Patch(ctx, "{spec: {onboardingTicket: null}}")).To(Succeed())
		tenant.AwaitSettled(ctx)
		Expect(driverUIDs()).To(Equal(before))
	})
})
