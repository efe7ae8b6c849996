package client_test

import (
	"context"
	"encoding/json"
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
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/webhook"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

// The classes of the client "shop".
const (
	blockClass = "shop-ceph-rbd"
	fileClass  = "shop-cephfs"

	// noClass leaves a PVC's storageClassName unset.
	noClass = "null"
)

// concurrentAttempts is how many requests a test makes at the same time.
const concurrentAttempts = 12

var beyondQuota = MatchError(ContainSubstring("would exceed the quota of StorageClient shop"))

// quotaCluster is a plain Kubernetes with the chart's webhooks. Its client "shop" has a quota of 10Gi.
type quotaCluster struct {
	*WithT
	ctx            context.Context
	api            client.Client
	release        *testenv.Release
	webhookAddress string
	provider       *odfprovider.Provider

	// team and otherTeam are two namespaces.
	team      string
	otherTeam string
}

func newQuotaCluster(t *testing.T) quotaCluster {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(time.Minute)
	g.SetDefaultEventuallyPollingInterval(200 * time.Millisecond)

	webhookAddress := testenv.FreeAddress(t)
	ownEnv := testenv.StartFor(t, testenv.Options{CRDs: []string{crdDir}})

	api, err := newUnthrottledClient(ownEnv.Config)
	g.Expect(err).NotTo(HaveOccurred())

	installed, err := ownEnv.InstallChartWebhooks(chart, webhookAddress)
	g.Expect(err).NotTo(HaveOccurred())

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = listener.Close() })

	// The operator connects to each monitor, so the provider names itself as the only one.
	endpoint := listener.Addr().String()
	provider := odfprovider.New(1, 18)
	provider.Monitors = []string{endpoint}
	provider.Quota = "10Gi"
	go provider.Serve(listener)

	cluster := quotaCluster{
		WithT:          g,
		ctx:            t.Context(),
		api:            api,
		release:        installed,
		webhookAddress: webhookAddress,
		provider:       provider,
		team:           ownEnv.Namespace(t),
		otherTeam:      ownEnv.Namespace(t),
	}

	cluster.create(externalDriversConfig(installed.Namespace))
	cluster.create(newClient("shop", withDefaultClaims, withEndpoint(endpoint)))

	return cluster
}

// runOperator runs the real program with the chart's arguments, until the given test ends.
func (c quotaCluster) runOperator(t *testing.T) {
	const source = "../../../cmd/storage-client-operator"

	program := filepath.Join(t.TempDir(), "operator")

	output, err := exec.CommandContext(c.ctx, "go", "build", "-ldflags=-s -w", "-o", program, source).CombinedOutput()
	c.Expect(err).NotTo(HaveOccurred(), string(output))

	isLeaderElection := func(arg string) bool { return strings.HasPrefix(arg, "--leader-elect") }

	args := slices.DeleteFunc(slices.Clone(c.release.Args), isLeaderElection)
	args = append(args,
		"--webhook-bind-address="+c.webhookAddress,
		"--metrics-bind-address=0",
		"--health-probe-bind-address=0",
	)

	testenv.Run(t, c.release.Account, program, args...)
}

func newPVC(namespace, name, class, size string, overlays ...string) *corev1.PersistentVolumeClaim {
	const manifest = `
metadata: {namespace: %s, name: %s}
spec:
  storageClassName: %s
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: %s}}`

	base := fmt.Sprintf(manifest, namespace, name, class, size)

	return testkit.FromYAML[corev1.PersistentVolumeClaim](append([]string{base}, overlays...)...)
}

// hugePVC returns a claim of the first team that is far beyond the quota.
func (c quotaCluster) hugePVC(class string, overlays ...string) *corev1.PersistentVolumeClaim {
	return newPVC(c.team, "huge", class, "100Gi", overlays...)
}

func (c quotaCluster) create(object client.Object) {
	c.ExpectWithOffset(1, c.api.Create(c.ctx, object)).To(Succeed())
}

func (c quotaCluster) dryRun(claim *corev1.PersistentVolumeClaim) error {
	return c.api.Create(c.ctx, claim.DeepCopy(), client.DryRunAll)
}

func (c quotaCluster) patch(claim *corev1.PersistentVolumeClaim, text string) error {
	return c.api.Patch(c.ctx, claim, mergePatch(text))
}

func (c quotaCluster) expand(claim *corev1.PersistentVolumeClaim, size string) error {
	return c.patch(claim, `{"spec": {"resources": {"requests": {"storage": "`+size+`"}}}}`)
}

// countConcurrentSuccesses makes all attempts at the same time, and returns how many have succeeded.
func countConcurrentSuccesses(attempt func(i int) bool) int {
	var (
		successes atomic.Int32
		attempts  sync.WaitGroup
	)

	for i := range concurrentAttempts {
		attempts.Go(func() {
			if attempt(i) {
				successes.Add(1)
			}
		})
	}

	attempts.Wait()

	return int(successes.Load())
}

// The parts of this test build on each other, because each leaves claims that count against the quota.
func TestAQuotaHoldsOnPlainKubernetes(t *testing.T) {
	cluster := newQuotaCluster(t)
	bound := newPVC(cluster.team, "first", blockClass, "2Gi", "{spec: {volumeName: pv-first}}")

	t.Run("while the operator runs", func(t *testing.T) {
		cluster.runOperator(t)

		t.Log("both classes are limited")
		cluster.expectBothClassesLimited()

		t.Log("the old annotation, a copy of the class, and a class that is set later are limited too")
		cluster.expectOtherWaysToAClassLimited()

		t.Log("an expansion counts")
		cluster.expectExpansionLimited(bound)

		t.Log("concurrent requests of two namespaces and two classes get what is left")
		cluster.expectConcurrentRequestsLimited()

		t.Log("an administrator can exempt a namespace")
		exempt := metav1.ObjectMeta{Name: "exempt", Labels: map[string]string{platform.QuotaExemptLabel: ""}}
		cluster.create(&corev1.Namespace{ObjectMeta: exempt})
		cluster.create(newPVC("exempt", "huge", blockClass, "100Gi"))
	})

	t.Log("without the operator, only requests for space in the limited classes fail")
	cluster.expectOtherRequestsAdmitted(bound)

	t.Log("concurrent replicas share their reservations")
	cluster.expectConcurrentReplicasLimited()

	t.Run("once the quota is withdrawn", func(t *testing.T) {
		cluster.provider.Change(func(p *odfprovider.Provider) { p.Quota = "" })
		cluster.runOperator(t)

		cluster.Eventually(cluster.dryRun).WithArguments(cluster.hugePVC(blockClass)).Should(Succeed())
	})
}

func (c quotaCluster) expectBothClassesLimited() {
	c.Eventually(c.dryRun).WithArguments(c.hugePVC(blockClass)).Should(beyondQuota)
	c.Eventually(c.dryRun).WithArguments(c.hugePVC(fileClass)).Should(beyondQuota)

	c.Expect(c.dryRun(newPVC(c.team, "all", blockClass, "10Gi"))).To(Succeed(), "a dry run, which reserves nothing")
}

func (c quotaCluster) expectOtherWaysToAClassLimited() {
	withOldAnnotation := "{metadata: {annotations: {" + corev1.BetaStorageClassAnnotation + ": " + blockClass + "}}}"
	c.Expect(c.dryRun(c.hugePVC(noClass, withOldAnnotation))).To(beyondQuota)

	c.create(&storagev1.StorageClass{
		ObjectMeta:  metav1.ObjectMeta{Name: "copy"},
		Provisioner: csi.RBDDriver,
		Parameters:  map[string]string{"clusterID": csi.ClusterID(blockClass)},
	})
	c.Eventually(c.dryRun).WithArguments(c.hugePVC("copy")).Should(beyondQuota)

	classless := newPVC(c.team, "classless", noClass, "100Gi")
	c.create(classless)
	c.Expect(c.patch(classless, `{"spec": {"storageClassName": "`+blockClass+`"}}`)).To(beyondQuota)
}

// expectExpansionLimited creates the claim, and leaves it with 4Gi.
func (c quotaCluster) expectExpansionLimited(claim *corev1.PersistentVolumeClaim) {
	c.create(claim)

	claim.Status = corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound, Capacity: claim.Spec.Resources.Requests}
	c.Expect(c.api.Status().Update(c.ctx, claim)).To(Succeed())

	c.Eventually(c.expand).WithArguments(claim, "11Gi").Should(beyondQuota)
	c.Expect(c.expand(claim, "4Gi")).To(Succeed())
}

// expectConcurrentRequestsLimited starts with 6Gi free, and fills them.
func (c quotaCluster) expectConcurrentRequestsLimited() {
	created := countConcurrentSuccesses(func(i int) bool {
		namespace := c.team
		if i%2 == 1 {
			namespace = c.otherTeam
		}

		class := blockClass
		if i >= concurrentAttempts/2 {
			class = fileClass
		}

		err := c.api.Create(c.ctx, newPVC(namespace, fmt.Sprint("racer-", i), class, "2Gi"))

		return err == nil
	})

	c.Expect(created).To(Equal(3))
}

// expectOtherRequestsAdmitted also deletes the given claim.
func (c quotaCluster) expectOtherRequestsAdmitted(existing *corev1.PersistentVolumeClaim) {
	small := newPVC(c.team, "small", blockClass, "1Mi")
	c.Expect(c.dryRun(small)).To(MatchError(ContainSubstring(webhook.QuotaName)))

	c.create(newPVC(c.team, "elsewhere", "local", "100Gi"))
	c.create(newPVC(c.team, "unclassed", noClass, "100Gi"))

	c.Expect(c.patch(existing, `{"metadata": {"labels": {"a": "b"}, "finalizers": null}}`)).To(Succeed())
	c.Expect(c.api.Delete(c.ctx, existing)).To(Succeed())
}

// expectConcurrentReplicasLimited starts with 4Gi free, once the earlier reservations have been deleted.
func (c quotaCluster) expectConcurrentReplicasLimited() {
	reservations := metav1.ObjectMeta{Namespace: c.release.Namespace, Name: webhook.ReservationsConfigMap}
	c.Expect(c.api.Delete(c.ctx, &corev1.ConfigMap{ObjectMeta: reservations})).To(Succeed())

	asOperator, err := newUnthrottledClient(c.release.Account)
	c.Expect(err).NotTo(HaveOccurred())

	requests := make([]admission.Request, concurrentAttempts)
	for i := range requests {
		requests[i].Object.Raw, err = json.Marshal(newPVC(c.otherTeam, fmt.Sprint("late-", i), blockClass, "2Gi"))
		c.Expect(err).NotTo(HaveOccurred())
	}

	admitted := countConcurrentSuccesses(func(i int) bool {
		replica := &webhook.Quota{Live: asOperator, Writer: asOperator, Namespace: c.release.Namespace}

		return replica.Handle(c.ctx, requests[i]).Allowed
	})

	c.Expect(admitted).To(Equal(2))
}
