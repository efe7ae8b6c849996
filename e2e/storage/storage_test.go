package storage_test

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

const (
	operator = kind.Storage
	home     = string(operator)
	greeting = "a tenant's own data"
)

var api client.WithWatch

func TestStorage(t *testing.T) { kind.RunSuite(t, "storage", 3*time.Minute, time.Second) }

var _ = BeforeSuite(func() { api = kind.Connect() })

var denied = MatchError(MatchRegexp(`(?i)not permitted|permission denied|handle_auth_bad_method`))

var _ = Describe("A storage client", func() {
	It("turns a block PVC and a file PVC into volumes in Ceph", Label("job", "smoke"), func(ctx SpecContext) {
		remove := kind.JoinStorage(ctx, api).Provision(ctx)

		By("deleting them")
		remove(ctx)
	})

	It("gets block storage of its own from one ticket, and leaves its data behind", Label("smoke"), func(ctx SpecContext) {
		first, second := kind.JoinStorage(ctx, api), kind.JoinStorage(ctx, api)
		own := first.Access(ctx, first.BlockClass, "provisioner")
		other := second.Access(ctx, second.BlockClass, "provisioner")

		image := own.Image("disk")
		export := []string{"rbd", "export", "--no-progress", image, "-"}
		Expect(own.Feed(ctx, greeting, "rbd", "import", "--no-progress", "-", image)).Error().NotTo(HaveOccurred())
		Expect(own.Try(ctx, export...)).To(Equal(greeting))

		By("trying the second tenant's keys")
		Expect(other.Try(ctx, export...)).Error().To(denied)
		Expect(other.Try(ctx, "rbd", "rm", image)).Error().To(denied)
		Expect(other.Try(ctx, "rbd", "resize", "--size=9M", image)).Error().To(denied)

		By("offboarding the first")
		kind.Run(ctx, "kubectl", "delete", "storageclient", first.GetName(), "--timeout=3m")
		Eventually(ctx, func() error { _, err := own.Try(ctx, export...); return err }).Should(denied)

		var administrator kind.CephAccess
		Expect(administrator.Try(ctx, export...)).To(Equal(greeting))
	})

	It("has its drivers' pods admitted, and keeps the drivers through an uninstall", Serial, func(ctx SpecContext) {
		t := kind.JoinStorage(ctx, api)
		kubectl := func(args ...string) string { return kind.Run(ctx, "kubectl", append([]string{"-n", home}, args...)...) }
		Expect(strings.Fields(kubectl("get", "pods", "-l", "app=csi-rbdplugin-provisioner", "-o", "name"))).To(HaveLen(2))
		lasting := func() string {
			return kubectl("get", "daemonset/csi-rbdplugin", "deployment/csi-cephfsplugin-provisioner", "serviceaccount/ocs-client-operator-csi-rbd-plugin-sa",
				"clusterrolebinding/ocs-client-operator-csi-rbd-provisioner-sa", "configmap/ceph-csi-configs", "storageclass/"+t.GetName()+"-cephfs", "-o", "jsonpath={.items[*].metadata.uid}")
		}
		before, reinstall := lasting(), operator.Uninstall(ctx)
		Consistently(ctx, lasting).WithTimeout(10 * time.Second).Should(Equal(before))
		reinstall(ctx)
		Expect(t.Patch(ctx, "{spec: {onboardingTicket: null}}")).To(Succeed())
		t.Settles(ctx)
		Expect(lasting()).To(Equal(before))
	})
})
