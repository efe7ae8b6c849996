package client_test

import (
	"context"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/driverset"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/webhook"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

var beyondQuota = MatchError(ContainSubstring("would exceed the quota of StorageClient shop"))

// limitedCluster is a plain Kubernetes with the chart's webhooks, whose client "shop" has a quota of 10Gi.
type limitedCluster struct {
	*WithT
	ctx      context.Context
	env      *testenv.Env
	api      client.Client
	release  *testenv.Release
	address  string
	provider *odfprovider.Provider
}

func newLimitedCluster(t *testing.T) limitedCluster {
	c := limitedCluster{
		WithT:    NewWithT(t),
		ctx:      t.Context(),
		address:  testenv.FreeAddress(t),
		provider: odfprovider.New(1, 18),
	}

	c.SetDefaultEventuallyTimeout(time.Minute)
	c.SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	c.env = testenv.StartFor(t, testenv.Options{CRDs: []string{"../../../api/crds"}})
	c.api = c.clientFor(c.env.Config)

	var err error
	c.release, err = c.env.InstallChartWebhooks(chart, c.address)
	c.Expect(err).NotTo(HaveOccurred())

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	c.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = listener.Close() })

	endpoint := listener.Addr().String()
	c.provider.Monitors = []string{endpoint}
	c.provider.Quota = "10Gi"
	go c.provider.Serve(listener)

	c.create(&corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: c.release.Namespace, Name: driverset.Name},
		Data:       map[string]string{"DEPLOY_CSI": "false"},
	})

	c.create(clientOf("shop", withClaims, "{spec: {storageProviderEndpoint: '"+endpoint+"'}}"))

	return c
}

func (c limitedCluster) clientFor(config *rest.Config) client.Client {
	unlimited := rest.CopyConfig(config)
	unlimited.QPS = -1
	api, err := client.New(unlimited, client.Options{})
	c.Expect(err).NotTo(HaveOccurred())

	return api
}

func (c limitedCluster) create(object client.Object) {
	c.ExpectWithOffset(1, c.api.Create(c.ctx, object)).To(Succeed())
}

// runOperator runs the real program with the chart's arguments, until the test ends.
func (c limitedCluster) runOperator(t *testing.T) {
	program := filepath.Join(t.TempDir(), "operator")
	output, err := exec.CommandContext(c.ctx, "go", "build", "-ldflags=-s -w", "-o", program, "../../../cmd/storage-client-operator").CombinedOutput()
	c.Expect(err).NotTo(HaveOccurred(), string(output))

	args := slices.DeleteFunc(slices.Clone(c.release.Args), func(arg string) bool { return strings.HasPrefix(arg, "--leader-elect") })
	args = append(args, "--webhook-bind-address="+c.address, "--metrics-bind-address=0", "--health-probe-bind-address=0")
	testenv.Run(t, c.release.Account, program, args...)
}

func pvcOf(namespace, name, class, size string, texts ...string) *corev1.PersistentVolumeClaim {
	const base = `{metadata: {namespace: %s, name: %s}, spec: {storageClassName: %s, accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}}}`

	return testkit.FromYAML[corev1.PersistentVolumeClaim](append([]string{fmt.Sprintf(base, namespace, name, class, size)}, texts...)...)
}

func (c limitedCluster) try(claim *corev1.PersistentVolumeClaim) error {
	return c.api.Create(c.ctx, claim.DeepCopy(), client.DryRunAll)
}

func (c limitedCluster) patch(claim *corev1.PersistentVolumeClaim, text string) error {
	return c.api.Patch(c.ctx, claim, client.RawPatch(types.MergePatchType, []byte(text)))
}

func (c limitedCluster) expand(claim *corev1.PersistentVolumeClaim, size string) error {
	return c.patch(claim, `{"spec": {"resources": {"requests": {"storage": "`+size+`"}}}}`)
}

// race makes twelve attempts at once, and returns how many have succeeded.
func race(attempt func(i int) bool) int {
	var succeeded atomic.Int32
	var group sync.WaitGroup
	for i := range 12 {
		group.Go(func() {
			if attempt(i) {
				succeeded.Add(1)
			}
		})
	}

	group.Wait()

	return int(succeeded.Load())
}

func TestAQuotaHoldsOnPlainKubernetes(t *testing.T) {
	const (
		block = "shop-ceph-rbd"
		files = "shop-cephfs"
	)

	c := newLimitedCluster(t)
	teams := []string{c.env.Namespace(t), c.env.Namespace(t)}
	first := pvcOf(teams[0], "first", block, "2Gi", "{spec: {volumeName: pv-first}}")

	t.Run("while the operator runs", func(t *testing.T) {
		c.runOperator(t)
		c.Eventually(c.try).WithArguments(pvcOf(teams[0], "huge", block, "100Gi")).Should(beyondQuota)
		c.Eventually(c.try).WithArguments(pvcOf(teams[0], "huge", files, "100Gi")).Should(beyondQuota)
		c.Expect(c.try(pvcOf(teams[0], "all", block, "10Gi"))).To(Succeed(), "a dry run, which reserves nothing")

		t.Log("neither the old annotation nor a copy of the class is a way round")
		annotated := "{metadata: {annotations: {" + corev1.BetaStorageClassAnnotation + ": " + block + "}}}"
		c.Expect(c.try(pvcOf(teams[0], "huge", "null", "100Gi", annotated))).To(beyondQuota)

		c.create(testkit.FromYAML[storagev1.StorageClass](
			fmt.Sprintf(
				"{metadata: {name: copy}, provisioner: %s, parameters: {clusterID: %s}}",
				csi.RBDDriver, csi.Hash(block))))

		c.Eventually(c.try).WithArguments(pvcOf(teams[0], "huge", "copy", "100Gi")).Should(beyondQuota)

		t.Log("nor is a class that is given later")
		classless := pvcOf(teams[0], "classless", "null", "100Gi")
		c.create(classless)
		c.Expect(c.patch(classless, `{"spec": {"storageClassName": "`+block+`"}}`)).To(beyondQuota)

		t.Log("an expansion counts")
		c.create(first)

		first.Status = corev1.PersistentVolumeClaimStatus{
			Phase:    corev1.ClaimBound,
			Capacity: first.Spec.Resources.Requests,
		}

		c.Expect(c.api.Status().Update(c.ctx, first)).To(Succeed())
		c.Eventually(c.expand).WithArguments(first, "11Gi").Should(beyondQuota)
		c.Expect(c.expand(first, "4Gi")).To(Succeed())

		t.Log("racing requests of two namespaces and two classes get what is left")
		c.Expect(race(func(i int) bool {
			return c.api.Create(c.ctx, pvcOf(teams[i%2], fmt.Sprint("racer-", i), []string{block, files}[i/6], "2Gi")) == nil
		})).To(Equal(3))

		t.Log("an administrator can exempt a namespace")

		c.create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
			Name:   "exempt",
			Labels: map[string]string{webhook.ExemptLabel: ""},
		}})

		c.create(pvcOf("exempt", "huge", block, "100Gi"))
	})

	t.Log("without the operator, only requests for space in the limited classes fail")
	c.Expect(c.try(pvcOf(teams[0], "small", block, "1Mi"))).To(MatchError(ContainSubstring(webhook.QuotaName)))
	c.create(pvcOf(teams[0], "elsewhere", "local", "100Gi"))
	c.create(pvcOf(teams[0], "unclassed", "null", "100Gi"))
	c.Expect(c.patch(first, `{"metadata": {"labels": {"a": "b"}, "finalizers": null}}`)).To(Succeed())
	c.Expect(c.api.Delete(c.ctx, first)).To(Succeed())

	t.Log("replicas that race share one ledger")

	c.Expect(c.api.Delete(c.ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: c.release.Namespace,
		Name:      webhook.ReservationsConfigMap,
	}})).To(Succeed())

	operator := c.clientFor(c.release.Account)
	c.Expect(race(func(i int) bool {
		var request admissionv1.AdmissionRequest
		request.Object.Raw, _ = json.Marshal(pvcOf(teams[1], fmt.Sprint("late-", i), block, "2Gi"))
		replica := &webhook.Quota{Live: operator, Writer: operator, Namespace: c.release.Namespace}

		return replica.Handle(c.ctx, admission.Request{AdmissionRequest: request}).Allowed
	})).To(Equal(2))

	t.Run("once the quota is withdrawn", func(t *testing.T) {
		c.provider.Change(func(p *odfprovider.Provider) { p.Quota = "" })
		c.runOperator(t)
		c.Eventually(c.try).WithArguments(pvcOf(teams[0], "huge", block, "100Gi")).Should(Succeed())
	})
}
